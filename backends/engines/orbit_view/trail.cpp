#include "backends/engines/orbit_view/trail.h"

#include "backends/device_list.h"
#include "backends/engines/orbits/hopper.h"
#include "core/base/task.h"
#include "core/orbits/frames.h"

#include <glm/geometric.hpp>

namespace tellurion {
namespace {

/// Each way from the start. A revolution takes about 60.
constexpr std::size_t mostTrailPoints = 250'000;
constexpr double shortestTrailStepDays = 1e-5;

/// Whether a cubic through both ends, with their velocities, may miss the path between them.
bool isBent(const TrailPoint &from, const TrailPoint &to)
{
    constexpr double cosineOfLargestTurn = 0.985;
    const auto turns = [](const glm::dvec3 &a, const glm::dvec3 &b) {
        return glm::dot(a, b) < cosineOfLargestTurn * glm::length(a) * glm::length(b);
    };
    // After whole revolutions the ends look alike, but the chord is not the way that was gone.
    constexpr double largestShortfall = 0.02;
    const glm::dvec3 way =
        (from.offset.velocity + to.offset.velocity) * (to.time.daysSince(from.time) / 2);
    return turns(from.offset.velocity, to.offset.velocity)
           || turns(from.offset.position, to.offset.position)
           || glm::distance(to.offset.position - from.offset.position, way)
                  > largestShortfall * glm::length(way);
}

/// Whether no motion covers any date from one to the other.
bool areIntegratedBetween(const SolarSystem &system, Time a, Time b)
{
    return std::ranges::none_of(system.givenBodies(), [&](std::uint32_t small) {
        const Motion &motion = *system.motionOf(small);
        const std::optional<TimeSpan> span = motion.span();
        return !span || motion.covers(std::clamp(span->first, std::min(a, b), std::max(a, b)));
    });
}

State inTurningFrame(const State &offset, const State &planet)
{
    const glm::dmat3 axes = turningAxes(planet);
    const glm::dvec3 spin =
        glm::cross(planet.position, planet.velocity) / glm::dot(planet.position, planet.position);
    return {offset.position * axes, (offset.velocity - glm::cross(spin, offset.position)) * axes};
}

} // namespace

TrailSpan TrailSpan::covering(Time from, Time to, Time present)
{
    constexpr double fewestSteps = 128;
    const double stepDays = std::exp2(std::floor(std::log2(to.daysSince(from) / fewestSteps)));
    const double startStepDays = stepDays / 16;
    return {stepDays, std::llround(std::floor(from.days() / stepDays)),
            std::llround(std::ceil(to.days() / stepDays)),
            Time::fromDays(std::round(std::clamp(present, from, to).days() / startStepDays)
                           * startStepDays)};
}

glm::dmat3 turningAxes(const State &heliocentric)
{
    const glm::dvec3 x = glm::normalize(heliocentric.position);
    const glm::dvec3 z = glm::normalize(glm::cross(x, heliocentric.velocity));
    return {x, glm::cross(z, x), z};
}

TrailPoint trailPoint(const TrailSubject &subject, Time time,
                      const std::function<State(BodyIndex)> &stateOf)
{
    const State centre = stateOf(subject.centre);
    State offset = stateOf(subject.body) - centre;
    if (subject.turnsWith)
        offset =
            inTurningFrame(offset, stateOf(BodyIndex::ofMassive(*subject.turnsWith)) - stateOf({}));
    return {time, offset, centre};
}

TrailPoint interpolate(const TrailPoint &from, const TrailPoint &to, Time time)
{
    const double days = to.time.daysSince(from.time);
    const double t = time.daysSince(from.time) / days;
    const auto between = [&](const State &a, const State &b) {
        const glm::dvec3 chord = (b.position - a.position) / days;
        const glm::dvec3 second = 3.0 * chord - 2.0 * a.velocity - b.velocity;
        const glm::dvec3 third = a.velocity + b.velocity - 2.0 * chord;
        return State{a.position + days * t * (a.velocity + t * (second + t * third)),
                     a.velocity + t * (2.0 * second + 3 * t * third)};
    };
    return {time, between(from.offset, to.offset), between(from.centre, to.centre)};
}

TrailTracer::TrailTracer(TrailSubject subject) : m_subject(std::move(subject))
{
    for (const BodyIndex body : {m_subject.body, m_subject.centre}) {
        if (!body.isMassive())
            m_smallBodies.push_back(body.small());
    }
}

TrailTracer::~TrailTracer() = default;

void TrailTracer::startPropagator(Task &task)
{
    m_device = openDevice("cpu", Precision::Fp64, task);
    m_queue = m_device->createQueue();
    m_propagator = std::make_unique<Propagator>(
        *m_device, *m_queue,
        std::make_shared<SolarSystem>(m_subject.system->withSmallBodies(m_smallBodies)),
        m_subject.integration, task);
    if (const Integration::Method method = m_subject.integration.method;
        method == Integration::Method::Auto || method == Integration::Method::Adaptive)
        m_hopper = std::make_unique<Hopper>(*m_device, *m_queue, m_propagator->system(),
                                            m_subject.integration.tolerance, task);
}

std::optional<TrailTracer::Knot> TrailTracer::integrateTo(Time time, const Knot *near, Task &task)
{
    const Ephemeris &ephemeris = m_subject.system->ephemeris();
    if (!ephemeris.serves(time))
        return {};
    ephemeris.prepare(time, task);
    std::vector<BodyState> small;
    if (m_hopper && near && std::abs(time.daysSince(near->point.time)) <= Hopper::mostDays
        && std::ranges::none_of(near->small, &BodyState::hasEnded)
        && areIntegratedBetween(m_propagator->system(), near->point.time, time))
        small = m_hopper->hop(near->small, time, task);
    else if (m_propagator)
        small = m_propagator->statesAt(time, task);
    // In place of a date beyond an impact, the point is that of the impact.
    for (std::size_t i = 0; i < small.size(); ++i) {
        if (!small[i].hasEnded())
            continue;
        const BodyState fallen = small[i];
        if (!fallen.struckBody() || !ephemeris.serves(fallen.time))
            return {};
        time = fallen.time;
        if (small.size() > 1)
            small = m_propagator->statesAt(time, task);
        small[i] = fallen;
    }

    const TrailPoint point = trailPoint(m_subject, time, [&](BodyIndex body) {
        if (body.isMassive())
            return ephemeris.state(body.massive(), time);
        return small[body.small() == m_smallBodies.front() ? 0 : 1].state;
    });
    return Knot{point, std::move(small)};
}

const std::optional<TrailTracer::Knot> &TrailTracer::knotAt(Time time, const Knot *near, Task &task)
{
    if (const auto known = m_knots.find(time); known != m_knots.end())
        return known->second;
    task.throwIfCancelled();
    if (auto earlier = m_earlierKnots.extract(time))
        return m_knots.insert(std::move(earlier)).position->second;
    return m_knots.emplace(time, integrateTo(time, near, task)).first->second;
}

void TrailTracer::bend(std::vector<TrailPoint> &path, const Knot &from, const Knot &to, Task &task)
{
    if (path.size() == mostTrailPoints)
        return;
    const double days = to.point.time.daysSince(from.point.time);
    if (std::abs(days) > shortestTrailStepDays && isBent(from.point, to.point)) {
        const Time halfway = from.point.time.plusDays(days / 2);
        if (const std::optional<Knot> &middle = knotAt(halfway, &from, task);
            middle && middle->point.time == halfway) {
            bend(path, from, *middle, task);
            bend(path, *middle, to, task);
            return;
        }
    }
    path.push_back(to.point);
}

std::vector<TrailPoint> TrailTracer::traceOutward(const TrailSpan &span, int direction, Task &task)
{
    std::vector<TrailPoint> path;
    const Knot *last = nullptr;
    const auto reach = [&](Time time) {
        const std::optional<Knot> &knot = knotAt(time, nullptr, task);
        if (!knot || (last && direction * knot->point.time.daysSince(last->point.time) <= 0))
            return;
        last ? bend(path, *last, *knot, task) : path.push_back(knot->point);
        last = &*knot;
    };
    reach(span.start);
    for (std::int64_t step = std::llround(span.start.days() / span.stepDays);
         step >= span.first && step <= span.last && path.size() < mostTrailPoints;
         step += direction)
        reach(Time::fromDays(static_cast<double>(step) * span.stepDays));
    return path;
}

std::vector<TrailPoint> TrailTracer::trace(const TrailSpan &span, Task &task)
{
    if (!m_propagator && !m_smallBodies.empty())
        startPropagator(task);
    m_earlierKnots = std::exchange(m_knots, {});

    std::vector<TrailPoint> path = traceOutward(span, -1, task);
    std::ranges::reverse(path);
    for (const TrailPoint &point : traceOutward(span, 1, task)) {
        if (path.empty() || point.time > path.back().time)
            path.push_back(point);
    }
    return path;
}

} // namespace tellurion
