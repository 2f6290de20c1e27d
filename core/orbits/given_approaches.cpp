#include "core/orbits/given_approaches.h"

#include "core/base/task.h"
#include "core/orbits/frames.h"
#include "core/orbits/solar_system.h"

#include <glm/geometric.hpp>
#include <tbb/parallel_for.h>

#include <algorithm>

namespace tellurion {

namespace {

/// Follows the range rate of one body to each target.
class RangeScan {
public:
    RangeScan(const SolarSystem &system, std::size_t small, const ApproachSearch &search)
        : m_system(system), m_small(small), m_search(search)
    {
    }

    std::vector<Approach> over(const TimeSpan &span, const Task &task) const
    {
        std::vector<Approach> found;
        std::vector<bool> areClosing(m_search.with.size());
        for (Time before = span.first, time = before;;) {
            task.throwIfCancelled();
            const GivenState body = m_system.givenAt(m_small, time);
            const std::vector<State> massive = m_system.ephemeris().states(time);
            for (std::size_t i = 0; i < areClosing.size(); ++i) {
                const bool isClosing = closes(body.state - massive[m_search.with[i]]);
                if (areClosing[i] && !isClosing && !isLost(body.status))
                    addLeastDistance(m_search.with[i], {before, time}, found);
                areClosing[i] = isClosing && !isLost(body.status);
            }
            if (time == span.last)
                return found;
            before = time;
            time = std::min(time.plusDays(stepDays(body, massive)), span.last);
        }
    }

private:
    static bool closes(const State &relative)
    {
        return glm::dot(relative.position, relative.velocity) < 0;
    }

    /// So short that the body turns by a tenth of a radian at most about any massive one.
    static double stepDays(const GivenState &body, const std::vector<State> &massive)
    {
        constexpr double lostDays = 1.0 / 96;
        if (isLost(body.status))
            return lostDays;
        double days = 1;
        for (const State &other : massive) {
            const State relative = body.state - other;
            days = std::min(days,
                            0.1 * glm::length(relative.position) / glm::length(relative.velocity));
        }
        return std::max(days, 10 / Time::secondsPerDay);
    }

    void addLeastDistance(std::size_t target, TimeSpan about, std::vector<Approach> &found) const
    {
        State relative;
        Time time;
        for (int halving = 0; halving < 36; ++halving) {
            time = about.first.plusDays(about.last.daysSince(about.first) / 2);
            const GivenState body = m_system.givenAt(m_small, time);
            if (isLost(body.status))
                return;
            relative = body.state - m_system.ephemeris().state(target, time);
            (closes(relative) ? about.first : about.last) = time;
        }
        if (const double distance = glm::length(relative.position); distance <= m_search.withinAu)
            found.push_back({BodyIndex::ofSmall(m_small), BodyIndex::ofMassive(target), time,
                             distance, glm::length(relative.velocity), false, relative});
    }

    const SolarSystem &m_system;
    std::size_t m_small;
    const ApproachSearch &m_search;
};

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
            byBody[i] = RangeScan(system, bodies[i], search).over(span, task);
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
