#include "backends/engines/orbits/propagator.h"

#include "backends/engines/orbits/cohort.h"
#include "backends/engines/orbits/placer.h"
#include "core/base/error.h"
#include "core/base/large_memory.h"
#include "core/base/task.h"
#include "core/orbits/given_approaches.h"

#include <QLocale>

#include <oneapi/tbb/concurrent_vector.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <future>
#include <numeric>

namespace tellurion {
namespace {

void requireRoom(const DeviceInfo &device, std::size_t count, std::span<const Cohort::Plan> plans,
                 const Integration &integration)
{
    // The result and one spare. Each cohort has its working states and its first checkpoint, and
    // among several also a result.
    std::size_t bytes = 2 * StateBuffer::bytesFor(count);
    std::size_t largest = StateBuffer::bytesFor(count);
    for (const Cohort::Plan &plan : plans) {
        const std::size_t members = plan.members.size();
        const std::size_t historyBytes = sizeof(double) * historyPlanes(integration) * members;
        bytes += (plans.size() > 1 ? 3 : 2) * StateBuffer::bytesFor(members) + historyBytes;
        largest = std::max(largest, historyBytes);
    }
    const double excess = std::max(double(bytes) / double(device.memoryBytes),
                                   double(largest) / double(device.largestBufferBytes));
    if (excess <= 1)
        return;
    const auto size = [](std::size_t n) { return QLocale::c().formattedDataSize(qint64(n), 1); };
    throw Error(
        QString("%1 small bodies need %2, with %3 in one buffer, but %4 has %5, with %6 in one "
                "buffer. It holds about %7 bodies: take another device, or use propagate ⟦part⟧")
            .arg(QString::number(count), size(bytes), size(largest), device.id,
                 size(device.memoryBytes), size(device.largestBufferBytes),
                 QString::number(std::size_t(double(count) / excess))));
}

/// On a GPU the cohorts go all at once: one whose few bodies take many adaptive steps cannot fill
/// it, and so hides behind the quiet steps of the others.
template<typename Work>
void forEachCohort(const DeviceInfo &device, std::span<const std::unique_ptr<Cohort>> cohorts,
                   const Work &work)
{
    if (cohorts.empty())
        return;
    const auto policy = device.isGpu ? std::launch::async : std::launch::deferred;
    // If one throws, the futures wait for the others as they are destroyed.
    std::vector<std::future<void>> others;
    for (const auto &cohort : cohorts.subspan(1))
        others.push_back(std::async(policy, [&] { work(*cohort); }));
    work(*cohorts.front());
    for (std::future<void> &other : others)
        other.get();
}

} // namespace

Propagator::Propagator(Device &device, Queue &queue, std::shared_ptr<const SolarSystem> system,
                       const Integration &integration, Task &task)
    : m_device(device), m_queue(queue), m_system(std::move(system))
{
    std::vector<Cohort::Plan> plans = Cohort::plansFor(*m_system, integration);
    requireRoom(device.info(), m_system->smallCount(), plans, integration);
    const bool isFixed = integration.method == Integration::Method::Adams
                         || integration.method == Integration::Method::Kepler;
    if (isFixed && !m_system->nonGravitational().empty()) {
        task.warn(QString("this integrator leaves out the non-gravitational forces of %1 of the "
                          "bodies; ⟦orbits.integrator auto⟧ applies them")
                      .arg(m_system->nonGravitational().size()));
    }
    if (integration.method == Integration::Method::Adams)
        warnOfInstability(*m_system, integration, task);
    for (Cohort::Plan &plan : plans) {
        // The launches of a small cohort are short, and each waits for the one before.
        const auto priority = plan.members.size() < m_system->smallCount() / 4
                                  ? Device::Priority::Interactive
                                  : Device::Priority::Background;
        Queue &own =
            m_cohorts.empty() ? queue : *m_sideQueues.emplace_back(device.createQueue(priority));
        // Only tracks go one way among Kepler orbits, and they may end beside a planet.
        Integration method = integration;
        if (plan.way != 0 && method.method == Integration::Method::Kepler)
            method.method = Integration::Method::Adaptive;
        m_cohorts.push_back(
            std::make_unique<Cohort>(device, own, *m_system, std::move(plan), method, task));
        if (&own != &queue && device.info().isGpu)
            m_cohorts.back()->timeline().reportAs({}, 0, 1);
    }
    m_placers = placersFor(device, queue, *m_system);
    setCheckpointBytes(std::min(device.info().memoryBytes / 8, std::size_t(2) << 30));
}

Propagator::~Propagator() = default;

StateBuffer Propagator::createStateBuffer() const
{
    return {m_device, m_system->smallCount(), m_system->epoch()};
}

void Propagator::statesAt(Time time, StateBuffer &states, Task &task)
{
    Q_ASSERT(states.count() == m_system->smallCount() && states.epoch() == m_system->epoch());
    m_system->ephemeris().prepare(time, task);
    if (states.count() == 0)
        return;
    const double clock = time.daysSince(m_system->epoch());
    runToCompletion([&] {
        forEachCohort(m_device.info(), m_cohorts,
                      [&](Cohort &cohort) { cohort.sample(clock, states, task); });
        for (const auto &queue : m_sideQueues)
            queue->finish();
        for (const auto &cohort : m_cohorts)
            cohort->scatter(m_queue, clock, states);
        for (const auto &placer : m_placers)
            placer->place(time, states, task);
    });
}

void Propagator::runToCompletion(const std::function<void()> &work)
{
    const auto finish = [&] {
        for (const auto &queue : m_sideQueues)
            queue->finish();
        m_queue.finish();
    };
    for (const auto &queue : m_sideQueues)
        queue->setTimed(m_queue.isTimed());
    try {
        work();
    } catch (const Error &) {
        finish();
        throw;
    }
    finish();
}

std::vector<KernelTime> Propagator::takeTimes()
{
    std::vector<KernelTime> times = m_queue.takeTimes();
    for (const auto &queue : m_sideQueues)
        std::ranges::copy(queue->takeTimes(), std::back_inserter(times));
    return times;
}

std::vector<BodyState> Propagator::statesAt(Time time, Task &task)
{
    StateBuffer buffer = createStateBuffer();
    statesAt(time, buffer, task);
    std::vector<BodyState> states = buffer.read(m_queue, 0, buffer.count());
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
    if (std::ranges::any_of(m_cohorts,
                            [](const auto &one) { return !one->timeline().integrator(); })) {
        throw Error(
            "close approaches need the planets' pull, which ⟦orbits.integrator kepler⟧ leaves "
            "out. Take another integrator");
    }
    m_system->ephemeris().requireServed(search.from);
    m_system->ephemeris().requireServed(search.to);
    if (m_system->smallCount() == 0) {
        if (meanwhile)
            meanwhile();
        return {};
    }
    tbb::concurrent_vector<std::vector<ApproachRecord>> batches;
    std::deque<ApproachRecorder> recorders;
    // Each cohort's search runs while the next one's is under way, so `meanwhile` serves them all.
    std::function<void()> work = meanwhile;
    for (const auto &cohort : m_cohorts) {
        OrbitWorkspace &own = cohort->timeline().workspace();
        ApproachRecorder &recorder = recorders.emplace_back(
            m_device, own.queue, m_system->ephemeris(), own.states, search,
            [&](const Buffer &records, std::uint32_t count) {
                auto &batch = *batches.emplace_back(own.queue.read<ApproachRecord>(records, count));
                std::erase_if(batch, [](const ApproachRecord &record) { return record.body < 0; });
                for (ApproachRecord &record : batch)
                    record.body = int(cohort->member(record.body));
            });
        work = [&, inner = work] { cohort->timeline().search(recorder, task, inner); };
    }
    if (work)
        runToCompletion(work);

    const TimeSpan span{std::min(search.from, search.to), std::max(search.from, search.to)};
    const auto isOnTheWay = [&](std::size_t small, Time time) {
        const Time epoch = m_system->epochOf(small);
        return TimeSpan{std::min(span.first, epoch), std::max(span.last, epoch)}.holds(time);
    };
    std::vector<std::pair<Time, const ApproachRecord *>> order;
    order.reserve(std::transform_reduce(batches.begin(), batches.end(), std::size_t(0), std::plus(),
                                        std::ranges::size));
    for (const std::vector<ApproachRecord> &batch : batches) {
        for (const ApproachRecord &record : batch) {
            if (const Time time = m_system->epoch().plusDays(record.clock);
                span.holds(time) || (record.isImpact && isOnTheWay(record.body, time)))
                order.emplace_back(time, &record);
        }
    }
    const auto rest = [](const ApproachRecord *r) { return std::tie(r->body, r->target); };
    tbb::parallel_sort(order, [&](const auto &a, const auto &b) {
        return a.first != b.first ? a.first < b.first : rest(a.second) < rest(b.second);
    });
    // Both sides of an epoch may find a least distance that lies on it.
    order.erase(std::unique(order.begin(), order.end(),
                            [&](const auto &a, const auto &b) {
                                return a.first == b.first && rest(a.second) == rest(b.second);
                            }),
                order.end());
    std::vector<Approach> found = largeVector<Approach>(order.size());
    tbb::parallel_for(std::size_t(0), order.size(), [&](std::size_t i) {
        found[i] = recorders.front().approachOf(*order[i].second);
    });
    if (const std::vector<Approach> given = findGivenApproaches(*m_system, search, task);
        !given.empty()) {
        found.insert(found.end(), given.begin(), given.end());
        std::ranges::stable_sort(found, {}, &Approach::time);
    }
    return found;
}

void Propagator::setCheckpointBytes(std::size_t bytes)
{
    if (m_cohorts.empty())
        return;
    const auto bytesOfOne = [](const std::unique_ptr<Cohort> &cohort) {
        return cohort->timeline().workspace().states.buffer().bytes();
    };
    const std::size_t count = bytes
                              / std::transform_reduce(m_cohorts.begin(), m_cohorts.end(),
                                                      std::size_t(0), std::plus(), bytesOfOne);
    for (const auto &cohort : m_cohorts)
        cohort->timeline().checkpoints().setCapacity(count * bytesOfOne(cohort));
}

Propagator::Statistics Propagator::statistics() const
{
    Statistics all;
    for (const auto &cohort : m_cohorts) {
        all.deviceBytes += cohort->bytes();
        all.checkpointBytes += cohort->timeline().checkpoints().bytes();
        all.adaptiveBodyDays += cohort->timeline().workspace().adaptive.bodyDays();
    }
    return all;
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
        const double days = times[i].daysSince(system.epochOf(body.small()));
        return std::pair(days < 0, std::abs(days));
    };
    std::sort(outward.begin(), outward.end(), [&](auto a, auto b) { return key(a) < key(b); });
    for (const std::size_t i : outward)
        path[i] = propagator.statesAt(times[i], task).front();
    return path;
}

} // namespace tellurion
