#include "backends/engines/orbits/propagator.h"

#include "backends/engines/orbits/timeline.h"
#include "core/base/error.h"
#include "core/base/large_memory.h"
#include "core/base/task.h"

#include <QLocale>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tellurion {
namespace {

void requireRoom(const DeviceInfo &device, std::size_t count, const Integration &integration)
{
    // The working states, the epoch's checkpoint, the result and one spare.
    const std::size_t historyBytes = sizeof(double) * historyPlanes(integration) * count;
    const std::size_t bytes = 4 * StateBuffer::bytesFor(count) + historyBytes;
    const std::size_t largest = std::max(historyBytes, StateBuffer::bytesFor(count));
    const double excess = std::max(double(bytes) / double(device.memoryBytes),
                                   double(largest) / double(device.largestBufferBytes));
    if (excess <= 1)
        return;
    const auto size = [](std::size_t n) { return QLocale::c().formattedDataSize(qint64(n), 1); };
    throw Error(
        QString("%1 small bodies need %2, with %3 in one buffer, but %4 has %5, with %6 in one "
                "buffer. It holds about %7 bodies: take another device, or use propagate --part")
            .arg(QString::number(count), size(bytes), size(largest), device.id,
                 size(device.memoryBytes), size(device.largestBufferBytes),
                 QString::number(std::size_t(double(count) / excess))));
}

/// Leaves no work queued, even when it fails or is cancelled.
template<typename Work>
void runToCompletion(Queue &queue, const Work &work)
{
    try {
        work();
    } catch (const Error &) {
        queue.finish();
        throw;
    }
    queue.finish();
}

} // namespace

Propagator::Propagator(Device &device, Queue &queue, std::shared_ptr<const SolarSystem> system,
                       const Integration &integration, Task &task)
    : m_system(std::move(system))
{
    requireRoom(device.info(), m_system->smallCount(), integration);
    const bool isFixed = integration.method == Integration::Method::Adams
                         || integration.method == Integration::Method::Kepler;
    if (isFixed && !m_system->nonGravitational().empty()) {
        task.warn(QString("this integrator leaves out the non-gravitational forces of %1 of the "
                          "bodies; orbits.integrator=auto applies them")
                      .arg(m_system->nonGravitational().size()));
    }
    if (integration.method == Integration::Method::Adams)
        warnOfInstability(*m_system, integration, task);
    m_timeline = std::make_unique<Timeline>(device, queue, *m_system, integration, task);
}

Propagator::~Propagator() = default;

StateBuffer Propagator::createStateBuffer() const
{
    return {m_timeline->workspace().device, m_system->smallCount(), m_system->epoch()};
}

void Propagator::statesAt(Time time, StateBuffer &states, Task &task)
{
    Q_ASSERT(states.count() == m_system->smallCount() && states.epoch() == m_system->epoch());
    m_system->ephemeris().prepare(time, task);
    if (states.count() > 0) {
        runToCompletion(m_timeline->workspace().queue, [&] {
            m_timeline->sample(time.daysSince(m_system->epoch()), states, task);
        });
    }
}

std::vector<BodyState> Propagator::statesAt(Time time, Task &task)
{
    StateBuffer buffer = createStateBuffer();
    statesAt(time, buffer, task);
    std::vector<BodyState> states = buffer.read(m_timeline->workspace().queue, 0, buffer.count());
    for (BodyState &state : states) {
        if (!state.hasEnded())
            state.time = time;
    }
    return states;
}

std::vector<Approach> Propagator::findApproaches(const ApproachSearch &search, Task &task,
                                                 const std::function<void()> &meanwhile)
{
    Q_ASSERT(!search.with.empty());
    if (!m_timeline->integrator()) {
        throw Error(
            "close approaches need the planets' pull, which orbits.integrator=kepler leaves "
            "out. Take another integrator");
    }
    m_system->ephemeris().requireServed(search.from);
    m_system->ephemeris().requireServed(search.to);
    if (m_system->smallCount() == 0) {
        if (meanwhile)
            meanwhile();
        return {};
    }
    OrbitWorkspace &work = m_timeline->workspace();
    std::vector<std::vector<ApproachRecord>> batches;
    ApproachRecorder recorder(work.device, work.queue, work.ephemeris, work.states, search,
                              [&](const Buffer &records, std::uint32_t count) {
                                  batches.push_back(
                                      work.queue.read<ApproachRecord>(records, count));
                              });
    runToCompletion(work.queue, [&] { m_timeline->search(recorder, task, meanwhile); });

    const TimeSpan span{std::min(search.from, search.to), std::max(search.from, search.to)};
    std::vector<std::pair<Time, const ApproachRecord *>> order;
    order.reserve(std::transform_reduce(batches.begin(), batches.end(), std::size_t(0), std::plus(),
                                        std::ranges::size));
    for (const std::vector<ApproachRecord> &batch : batches) {
        for (const ApproachRecord &record : batch) {
            if (const Time time = m_system->epoch().plusDays(record.clock);
                record.body >= 0 && span.holds(time))
                order.emplace_back(time, &record);
        }
    }
    const auto rest = [](const ApproachRecord *r) { return std::tie(r->body, r->target); };
    tbb::parallel_sort(order, [&](const auto &a, const auto &b) {
        return a.first != b.first ? a.first < b.first : rest(a.second) < rest(b.second);
    });
    // Both sides of the epoch may find a least distance that lies on it.
    order.erase(std::unique(order.begin(), order.end(),
                            [&](const auto &a, const auto &b) {
                                return a.first == b.first && rest(a.second) == rest(b.second);
                            }),
                order.end());
    std::vector<Approach> found = largeVector<Approach>(order.size());
    tbb::parallel_for(std::size_t(0), order.size(),
                      [&](std::size_t i) { found[i] = recorder.approachOf(*order[i].second); });
    return found;
}

void Propagator::setCheckpointBytes(std::size_t bytes)
{
    m_timeline->checkpoints().setCapacity(bytes);
}

Propagator::Statistics Propagator::statistics() const
{
    const OrbitWorkspace &work = m_timeline->workspace();
    const Integrator *integrator = m_timeline->integrator();
    return {work.states.buffer().bytes() + work.forces.buffer->bytes() + work.tables.bytes()
                + work.adaptive.bytes() + (integrator ? integrator->bytes() : 0),
            m_timeline->checkpoints().bytes(), work.adaptive.bodyDays()};
}

std::vector<BodyState> trackBody(Device &device, const SolarSystem &system, BodyIndex body,
                                 std::span<const Time> times, const Integration &integration,
                                 Task &task)
{
    std::vector<BodyState> path(times.size());
    if (body.isMassive()) {
        for (std::size_t i = 0; i < times.size(); ++i) {
            system.ephemeris().prepare(times[i], task);
            path[i] = {system.ephemeris().state(body.massive(), times[i]), times[i]};
        }
        return path;
    }

    const std::size_t small[] = {body.small()};
    const std::unique_ptr<Queue> queue = device.createQueue();
    Propagator propagator(device, *queue,
                          std::make_shared<SolarSystem>(system.withSmallBodies(small)), integration,
                          task);
    std::vector<std::size_t> outward(times.size());
    std::iota(outward.begin(), outward.end(), 0);
    const auto key = [&](std::size_t i) {
        return std::pair(times[i] < system.epoch(), std::abs(times[i].daysSince(system.epoch())));
    };
    std::sort(outward.begin(), outward.end(), [&](auto a, auto b) { return key(a) < key(b); });
    for (const std::size_t i : outward)
        path[i] = propagator.statesAt(times[i], task).front();
    return path;
}

} // namespace tellurion
