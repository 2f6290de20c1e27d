#include "core/orbits/given_approaches.h"

#include "core/base/task.h"
#include "core/orbits/frames.h"
#include "core/orbits/solar_system.h"

#include <glm/geometric.hpp>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace tellurion {

namespace {

bool isClosing(const State &relative)
{
    return glm::dot(relative.position, relative.velocity) < 0;
}

/// So short that the body turns by a tenth of a radian at most about any massive one.
double scanStepDays(const GivenState &body, const std::vector<State> &massive)
{
    constexpr double lostDays = 1.0 / 96;
    if (isLost(body.status))
        return lostDays;
    double days = 1;
    for (const State &other : massive) {
        const State relative = body.state - other;
        days =
            std::min(days, 0.1 * glm::length(relative.position) / glm::length(relative.velocity));
    }
    return std::max(days, 10 / Time::secondsPerDay);
}

/// Follows the range rate of one body to each target.
std::vector<Approach> scanRanges(const SolarSystem &system, std::size_t small,
                                 const ApproachSearch &search, const TimeSpan &span,
                                 const Task &task)
{
    std::vector<Approach> found;
    const auto addLeastDistance = [&](std::size_t target, TimeSpan about) {
        State relative;
        Time time;
        for (int halving = 0; halving < 36; ++halving) {
            time = about.first.plusDays(about.last.daysSince(about.first) / 2);
            const GivenState body = system.givenAt(small, time);
            if (isLost(body.status))
                return;
            relative = body.state - system.ephemeris().state(target, time);
            (isClosing(relative) ? about.first : about.last) = time;
        }
        if (const double distance = glm::length(relative.position); distance <= search.withinAu)
            found.push_back({BodyIndex::ofSmall(small), BodyIndex::ofMassive(target), time,
                             distance, glm::length(relative.velocity), false, relative});
    };

    std::vector<bool> wereClosing(search.with.size());
    for (Time before = span.first, time = before;;) {
        task.throwIfCancelled();
        const GivenState body = system.givenAt(small, time);
        const std::vector<State> massive = system.ephemeris().states(time);
        for (std::size_t i = 0; i < wereClosing.size(); ++i) {
            const bool closes = isClosing(body.state - massive[search.with[i]]);
            if (wereClosing[i] && !closes && !isLost(body.status))
                addLeastDistance(search.with[i], {before, time});
            wereClosing[i] = closes && !isLost(body.status);
        }
        if (time == span.last)
            return found;
        before = time;
        time = std::min(time.plusDays(scanStepDays(body, massive)), span.last);
    }
}

} // namespace

std::vector<Approach> findGivenApproaches(const SolarSystem &system, const ApproachSearch &search,
                                          Task &task)
{
    const std::vector<std::uint32_t> &bodies = system.givenBodies();
    if (bodies.empty())
        return {};
    const TimeSpan wanted{std::min(search.from, search.to), std::max(search.from, search.to)};
    system.ephemeris().prepare(wanted.first, task);
    system.ephemeris().prepare(wanted.last, task);
    std::vector<std::vector<Approach>> byBody(bodies.size());
    tbb::parallel_for(std::size_t(0), bodies.size(), [&](std::size_t i) {
        const TimeSpan own = system.motionOf(bodies[i])->span().value_or(wanted);
        const TimeSpan span{std::max(own.first, wanted.first), std::min(own.last, wanted.last)};
        if (span.first < span.last)
            byBody[i] = scanRanges(system, bodies[i], search, span, task);
    });

    std::vector<Approach> found;
    for (const std::vector<Approach> &some : byBody)
        found.insert(found.end(), some.begin(), some.end());
    const auto statusOf = [&](const Approach &one) {
        return system.givenAt(one.body.small(), one.time).status;
    };
    const auto isDoubtful = [&](const Approach &one) { return statusOf(one) != BodyStatus::Ok; };
    if (const auto first = std::ranges::find_if(found, isDoubtful); first != found.end())
        task.warn(QString("%1 of the approaches cannot be trusted, such as that of %2 at %3: %4")
                      .arg(QString::number(std::ranges::count_if(found, isDoubtful)),
                           system.nameOf(first->body), first->time.toUtcText(),
                           textOf(statusOf(*first))));
    return found;
}

} // namespace tellurion
