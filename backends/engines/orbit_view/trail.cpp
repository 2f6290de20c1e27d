#include "backends/engines/orbit_view/trail.h"

#include "backends/device_list.h"
#include "core/base/task.h"
#include "core/orbits/frames.h"

#include <glm/geometric.hpp>

namespace tellurion {
namespace {

constexpr std::size_t mostTrailPoints = 6000;
constexpr int mostTrailHalvings = 14;

/// Whether a cubic through both ends, with their velocities, may miss the path between them.
bool isBent(const TrailPoint &from, const TrailPoint &to)
{
    constexpr double cosineOfLargestTurn = 0.985;
    const auto turns = [](const glm::dvec3 &a, const glm::dvec3 &b) {
        return glm::dot(a, b) < cosineOfLargestTurn * glm::length(a) * glm::length(b);
    };
    return turns(from.offset.velocity, to.offset.velocity)
           || turns(from.offset.position, to.offset.position);
}

State inTurningFrame(const State &offset, const State &planet)
{
    const glm::dmat3 axes = turningAxes(planet);
    const glm::dvec3 spin =
        glm::cross(planet.position, planet.velocity) / glm::dot(planet.position, planet.position);
    return {offset.position * axes, (offset.velocity - glm::cross(spin, offset.position)) * axes};
}

} // namespace

TrailSpan TrailSpan::covering(Time from, Time to)
{
    constexpr double fewestSteps = 128;
    const double stepDays = std::exp2(std::floor(std::log2(to.daysSince(from) / fewestSteps)));
    return {stepDays, std::llround(std::floor(from.days() / stepDays)),
            std::llround(std::ceil(to.days() / stepDays))};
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
}

std::optional<TrailPoint> TrailTracer::integrateTo(Time time, Task &task)
{
    const Ephemeris &ephemeris = m_subject.system->ephemeris();
    if (!ephemeris.serves(time))
        return {};
    ephemeris.prepare(time, task);
    std::vector<BodyState> small;
    if (m_propagator)
        small = m_propagator->statesAt(time, task);
    if (std::any_of(small.begin(), small.end(), std::mem_fn(&BodyState::hasEnded)))
        return {};

    return trailPoint(m_subject, time, [&](BodyIndex body) {
        if (body.isMassive())
            return ephemeris.state(body.massive(), time);
        return small[body.small() == m_smallBodies.front() ? 0 : 1].state;
    });
}

std::optional<TrailPoint> TrailTracer::pointAt(Time time, Task &task)
{
    if (!m_points.contains(time)) {
        task.throwIfCancelled();
        const auto earlier = m_earlierPoints.find(time);
        m_points[time] =
            earlier == m_earlierPoints.end() ? integrateTo(time, task) : earlier->second;
    }
    return m_points[time];
}

void TrailTracer::bend(std::vector<TrailPoint> &path, const TrailPoint &to, int halvings,
                       Task &task)
{
    if (!path.empty() && halvings < mostTrailHalvings && path.size() < mostTrailPoints
        && isBent(path.back(), to)) {
        const Time halfway = to.time.plusDays(path.back().time.daysSince(to.time) / 2);
        if (const std::optional<TrailPoint> middle = pointAt(halfway, task)) {
            bend(path, *middle, halvings + 1, task);
            bend(path, to, halvings + 1, task);
            return;
        }
    }
    path.push_back(to);
}

std::vector<TrailPoint> TrailTracer::trace(const TrailSpan &span, Task &task)
{
    if (!m_propagator && !m_smallBodies.empty())
        startPropagator(task);
    m_earlierPoints = std::exchange(m_points, {});

    std::vector<TrailPoint> path;
    for (std::int64_t step = span.first; step <= span.last; ++step) {
        const Time time = Time::fromDays(static_cast<double>(step) * span.stepDays);
        if (const std::optional<TrailPoint> point = pointAt(time, task))
            bend(path, *point, 0, task);
    }
    return path;
}

} // namespace tellurion
