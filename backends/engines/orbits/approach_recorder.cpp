#include "backends/engines/orbits/approach_recorder.h"

#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace tellurion {
namespace {

/// One step can hold a record for each of its parts and each target.
std::size_t firstCapacity(std::size_t bodies, std::size_t targets)
{
    return bodies / 8 + 2 * targets * NodeCount;
}

} // namespace

ApproachRecorder::ApproachRecorder(Device &device, Queue &queue, const Ephemeris &ephemeris,
                                   const StateBuffer &states, const ApproachSearch &search,
                                   Drain drain)
    : m_device(device), m_queue(queue), m_ephemeris(ephemeris), m_search(search),
      m_drain(std::move(drain)), m_scouts(device, states.count(), states.epoch()),
      m_targets(device.allocate(search.with.size() * sizeof(Target))),
      m_records(device.allocate(firstCapacity(states.count(), search.with.size())
                                * sizeof(ApproachRecord)))
{
}

Approach ApproachRecorder::approachOf(const ApproachRecord &record) const
{
    const State relative{glm::make_vec3(record.position), glm::make_vec3(record.velocity)};
    return {BodyIndex::ofSmall(record.body),
            BodyIndex::ofMassive(m_search.with[record.target]),
            m_scouts.epoch().plusDays(record.clock),
            glm::length(relative.position),
            glm::length(relative.velocity),
            record.isImpact != 0,
            relative};
}

void ApproachRecorder::aim(const PerturberTables &tables)
{
    const std::pair leg(tables.perturbers().direction, tables.perturbers().tableStart);
    if (m_aimedLeg == leg)
        return;
    const double legDays = tables.legDays();
    std::vector<Target> targets;
    for (const std::size_t body : m_search.with) {
        double fastest = 0;
        for (int days = 0; days <= legDays; days += PlainStepDays) {
            const Time time = std::clamp(m_scouts.epoch().plusDays(leg.first * (leg.second + days)),
                                         m_ephemeris.earliest(), m_ephemeris.latest());
            fastest = std::max(fastest, glm::length(m_ephemeris.state(body, time).velocity));
        }
        // A tenth more, for what lies between the samples.
        targets.push_back({1.1 * fastest * tables.perturbers().quietDays, tables.rankOf(body), 0});
    }
    m_queue.write(*m_targets, targets);
    m_aimedLeg = leg;
    const auto progressOf = [&](Time time) { return leg.first * time.daysSince(m_scouts.epoch()); };
    const bool isOnTheWay =
        leg.second + legDays < std::min(progressOf(m_search.from), progressOf(m_search.to));
    m_withinAu = isOnTheWay ? 0 : m_search.withinAu;
}

SearchLimits ApproachRecorder::limits() const
{
    return {m_withinAu, int(m_search.with.size()),
            unsigned(m_records->bytes() / sizeof(ApproachRecord))};
}

void ApproachRecorder::collect(std::uint32_t wanted)
{
    const std::uint32_t capacity = limits().capacity;
    m_drain(*m_records, std::min(wanted, capacity));
    // With room for each body's pass of each target, some body always gets on.
    const std::size_t enough = std::min(
        {m_scouts.count() * std::max<std::size_t>(m_search.with.size(), 2),
         m_device.info().largestBufferBytes / sizeof(ApproachRecord), 4 * std::size_t(wanted)});
    if (wanted > capacity && enough > capacity) {
        m_queue.finish();
        m_records = m_device.allocate(enough * sizeof(ApproachRecord));
    }
}

} // namespace tellurion
