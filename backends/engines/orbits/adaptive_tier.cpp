#include "backends/engines/orbits/adaptive_tier.h"

#include "core/base/task.h"

#include <algorithm>

namespace tellurion {
namespace {

constexpr int adaptiveLanes = 32;
/// One body's tries run one after another, so this bounds even the smallest launch.
constexpr unsigned mostTriesInALaunch = 128;
/// As many as a multiprocessor holds of the kernel.
constexpr std::size_t lanesOfAComputeUnit = 384;

} // namespace

ForceRows::ForceRows(Device &device, std::size_t count)
    : buffer(device.allocate(std::max<std::size_t>(count, 1) * sizeof(MarsdenForce))),
      count(int(count))
{
}

AdaptiveTier::AdaptiveTier(Device &device, Queue &queue, std::size_t count, const ForceRows &forces,
                           double tolerance)
    : m_device(device), m_queue(queue), m_forces(forces), m_tolerance(tolerance),
      m_bodyQueue(device.allocate((count + 1) * sizeof(std::uint32_t))),
      m_counters(device.allocate(CounterCount * sizeof(std::uint32_t)))
{
}

std::uint32_t AdaptiveTier::lanesOfBody()
{
    if (m_lanesOfBody == 0) {
        m_queue.launch(Launch::over("countLanesOfBody", 1), {*m_counters});
        m_lanesOfBody = m_queue.read<std::uint32_t>(*m_counters, 1).front();
    }
    return m_lanesOfBody;
}

void AdaptiveTier::advance(StateBuffer &states, const PerturberTables &tables, double direction,
                           double end, Task &task, ApproachRecorder *recorder)
{
    carry(states, tables, direction, end, recorder, task);
}

void AdaptiveTier::advanceScouts(const PerturberTables &tables, ApproachRecorder &recorder,
                                 Task &task)
{
    carry(recorder.scouts(), tables, tables.perturbers().direction, {}, &recorder, task);
}

void AdaptiveTier::carry(StateBuffer &states, const PerturberTables &tables, double direction,
                         std::optional<double> end, ApproachRecorder *recorder, Task &task)
{
    Perturbers perturbers = tables.perturbers();
    Q_ASSERT(direction == perturbers.direction || perturbers.nodeRows == 0);
    perturbers.direction = direction;
    const std::size_t lanes = lanesOfBody();
    const int areScouts = !end;
    m_queue.zero(*m_counters, 0, m_counters->bytes());
    for (bool isFirst = true;; isFirst = false) {
        m_queue.launch(Launch::over("queueLateBodies", states.count(), 256),
                       {states.buffer(), states.pitch(), std::uint32_t(states.count()),
                        *m_bodyQueue, *m_counters, perturbers, areScouts, end.value_or(0)});
        const auto counters = m_queue.read<std::uint32_t>(*m_counters, CounterCount);
        const std::uint32_t queued = counters[CounterQueued];
        // The device idles during a collection, so records gather while there is ample room.
        const std::uint32_t records = counters[CounterRecords];
        const bool collects =
            records > 0 && (queued == 0 || records > recorder->limits().capacity / 2);
        if (collects)
            recorder->collect(records);
        if (queued == 0)
            return;
        static_assert(CounterRecords + 1 == CounterCount);
        m_queue.zero(*m_counters, 0,
                     (collects ? CounterCount : CounterRecords) * sizeof(std::uint32_t));
        if (isFirst)
            m_bodyDays += double(counters[CounterLongestSteps]) * int(LongestAdaptiveDays);
        const DeviceInfo &device = m_device.info();
        const auto teams = std::uint32_t(
            device.isGpu ? std::min<std::size_t>(queued, std::max(device.computeUnits, 1)
                                                             * lanesOfAComputeUnit / lanes)
                         : queued);
        // On a CPU enough for most bodies, and so a fair measure of the launch's work.
        const int tries =
            int(isFirst && !device.isGpu ? std::clamp(8 * (counters[CounterLongestSteps] / queued),
                                                      16U, mostTriesInALaunch)
                                         : mostTriesInALaunch);
        // Without a search, the kernel touches neither targets nor records.
        m_queue.launchInPieces(Launch::over("advanceAdaptiveBodies", teams * lanes, adaptiveLanes),
                               tries * perturbers.bodies, task,
                               {states.buffer(), states.pitch(), *m_bodyQueue, tries, queued, teams,
                                tables.planets(), tables.nodes(), perturbers, *m_forces.buffer,
                                m_forces.count, m_tolerance, areScouts, end.value_or(0),
                                recorder ? recorder->limits() : SearchLimits{},
                                recorder ? recorder->targets() : tables.planets(),
                                recorder ? recorder->records() : *m_counters, *m_counters});
    }
}

} // namespace tellurion
