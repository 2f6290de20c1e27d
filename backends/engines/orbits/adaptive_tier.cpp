#include "backends/engines/orbits/adaptive_tier.h"

#include "core/base/task.h"

#include <cmath>

namespace tellurion {
namespace {

constexpr int adaptiveLanes = 32;
/// One body's tries run one after another, so this bounds even the smallest launch.
constexpr unsigned mostTriesInALaunch = 128;
constexpr std::uint32_t recordCapacity = 1 << 16;

/// A bound on how far a massive body gets from where it is at `start`.
double farthestTravelAu(const SolarSystem &system, std::size_t body, double start, double end)
{
    constexpr int parts = 16;
    const double days = (end - start) / parts;
    const CentralBody first = centralBody(system, body, start);
    double farthest = 0;
    for (int part = 0; part <= parts; ++part) {
        const auto [x, v, gm] = centralBody(system, body, start + part * days);
        farthest = std::max(farthest, std::hypot(x[0] - first.position[0], x[1] - first.position[1],
                                                 x[2] - first.position[2])
                                          + std::abs(days) * std::hypot(v[0], v[1], v[2]));
    }
    return farthest;
}

} // namespace

AdaptiveTier::AdaptiveTier(Device &device, Queue &queue, const SolarSystem &system,
                           double tolerance)
    : m_device(device), m_queue(queue), m_system(system), m_tolerance(tolerance),
      m_bodyQueue(device.allocate((system.smallCount() + 1) * sizeof(std::uint32_t))),
      m_counters(device.allocate(2 * sizeof(std::uint32_t)))
{
    std::vector<MarsdenForce> rows;
    for (const auto &[body, f] : system.nonGravitational())
        rows.push_back(
            {f.a1, f.a2, f.a3, f.alpha, f.r0Au, f.m, f.n, f.k, f.delayDays, unsigned(body), 0});
    rows.resize(std::max<std::size_t>(rows.size(), 1));
    m_forces = device.allocate(rows.size() * sizeof(MarsdenForce));
    queue.write(*m_forces, rows);
}

void AdaptiveTier::whileAnyIsLate(StateBuffer &states, double direction, double end,
                                  const std::function<void(int, std::uint32_t)> &launch)
{
    for (bool isFirst = true;; isFirst = false) {
        m_queue.zero(*m_counters, 0, m_counters->bytes());
        m_queue.launch(Launch::over("queueLateBodies", states.count(), 256),
                       {states.buffer(), states.pitch(), std::uint32_t(states.count()),
                        *m_bodyQueue, *m_counters, direction, end});
        const auto counters = m_queue.read<std::uint32_t>(*m_counters, 2);
        if (counters[0] == 0)
            return;
        if (isFirst)
            m_bodyDays += double(counters[1]) * int(BlockDays);
        // Enough for most bodies, and so a fair measure of the launch's work.
        launch(isFirst ? int(std::clamp(8 * counters[1] / counters[0], 16U, mostTriesInALaunch))
                       : mostTriesInALaunch,
               counters[0]);
    }
}

void AdaptiveTier::advance(StateBuffer &states, const PerturberTables &tables, double direction,
                           double end, Task &task)
{
    Perturbers perturbers = tables.perturbers();
    Q_ASSERT(direction == perturbers.direction || !perturbers.hasNodeTable);
    perturbers.direction = direction;
    whileAnyIsLate(states, direction, end, [&](int tries, std::uint32_t count) {
        m_queue.launchInPieces(Launch::over("advanceAdaptiveBodies", count, adaptiveLanes),
                               tries * perturbers.bodies, task,
                               {states.buffer(), states.pitch(), *m_bodyQueue, tries, count,
                                tables.planets(), tables.nodes(), perturbers, *m_forces,
                                int(m_system.nonGravitational().size()), m_tolerance, end});
    });
}

void AdaptiveTier::search(StateBuffer &states, const PerturberTables &tables, double start,
                          double end, const ApproachSearch &search, std::vector<Approach> &found,
                          Task &task)
{
    if (!m_records)
        m_records = m_device.allocate(recordCapacity * sizeof(ApproachRecord));
    const Perturbers &perturbers = tables.perturbers();
    const int target = int(search.with);
    m_queue.launch(Launch::over("dismissDistantBodies", states.count()),
                   {states.buffer(), states.pitch(), std::uint32_t(states.count()),
                    centralBody(m_system, 0, start), centralBody(m_system, search.with, start),
                    search.withinAu + farthestTravelAu(m_system, search.with, start, end), start,
                    end});
    whileAnyIsLate(states, perturbers.direction, end, [&](int tries, std::uint32_t count) {
        m_queue.zero(*m_counters, 0, m_counters->bytes());
        m_queue.launchInPieces(Launch::over("findCloseApproaches", count, adaptiveLanes),
                               tries * perturbers.bodies, task,
                               {states.buffer(), states.pitch(), *m_bodyQueue, tries, count,
                                tables.planets(), tables.nodes(), perturbers, *m_forces,
                                int(m_system.nonGravitational().size()), m_tolerance, end, target,
                                search.withinAu, *m_records, *m_counters, recordCapacity});
        const std::uint32_t records = m_queue.read<std::uint32_t>(*m_counters, 1).front();
        if (records == 0)
            return;
        for (const ApproachRecord &record :
             m_queue.read<ApproachRecord>(*m_records, std::min(records, recordCapacity))) {
            found.push_back({BodyIndex::ofSmall(record.body), BodyIndex::ofMassive(search.with),
                             m_system.epoch().plusDays(record.clock), record.distance, record.speed,
                             record.isImpact != 0});
        }
    });
}

std::size_t AdaptiveTier::bytes() const
{
    return m_bodyQueue->bytes() + m_forces->bytes() + (m_records ? m_records->bytes() : 0);
}

} // namespace tellurion
