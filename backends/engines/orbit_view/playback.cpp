#include "backends/engines/orbit_view/playback.h"

namespace tellurion {
namespace {

/// A job that has run for this long is no longer one step of a smooth motion.
constexpr qint64 longJobMilliseconds = 200;
constexpr double shortestStrideDays = 8;

} // namespace

Snapshot::Snapshot(std::shared_ptr<Simulation> simulation, Simulation::Date date, Queue &queue)
    : m_simulation(std::move(simulation)), m_date(std::move(date)), m_queue(queue)
{
}

BodyState Snapshot::state(std::size_t body) const
{
    if (body < massive().size())
        return {massive()[body], time()};
    if (!m_read.contains(body))
        m_read[body] = small()->read(m_queue, body - massive().size(), 1).front();
    return m_read[body];
}

Playback::Playback(std::shared_ptr<Device> device, Queue &queue, std::function<void()> wake)
    : m_device(std::move(device)), m_queue(queue), m_wake(std::move(wake))
{
    m_thread.setMaxThreadCount(1);
}

void Playback::follow(const SimulationInputs &inputs, Time time, Pace pace, Task &task)
{
    if (!m_simulation || m_simulation->inputs() != inputs)
        adopt(inputs);
    if (m_job && m_jobWanted != time && pace != Pace::Running
        && (pace == Pace::Exact || m_jobTimer.elapsed() > longJobMilliseconds) && m_shown)
        m_job->cancel();
    if (m_job && pace == Pace::Exact) {
        m_job->wait(task);
        finish(task);
    }
    collect(task);

    // With nothing to show, a running clock would repeat a failed build in every frame.
    const bool mayRetry = m_shown || pace == Pace::Paused;
    if (m_failure && (pace == Pace::Exact || (mayRetry && m_failure->wanted != time)))
        m_failure.reset();
    if (!m_job && !m_failure && !isShowing(time)) {
        m_jobWanted = time;
        const double days = m_shown ? time.daysSince(m_shown->time()) : 0;
        if (pace == Pace::Running && std::abs(days) > m_strideDays)
            start(m_shown->time().plusDays(std::copysign(m_strideDays, days)), true);
        else
            start(time, false);
        if (pace == Pace::Exact) {
            m_job->wait(task);
            finish(task);
        }
    }
    if (m_failure && (pace == Pace::Exact || !m_shown))
        throw Error(m_failure->message);
}

void Playback::adopt(const SimulationInputs &inputs)
{
    m_queue.finish();
    if (m_shown && m_shown->simulation().inputs().catalogues != inputs.catalogues)
        m_shown.reset();
    const bool isSameSystem = m_shown && m_shown->simulation().inputs().model == inputs.model;
    m_simulation = std::make_shared<Simulation>(
        m_device, inputs, isSameSystem ? m_shown->simulation().system() : nullptr);
    m_failure.reset();
    if (m_job)
        m_job->cancel();
}

bool Playback::isShowing(Time time) const
{
    return m_shown && &m_shown->simulation() == m_simulation.get() && m_shown->time() == time;
}

void Playback::start(Time time, bool isStride)
{
    // The job overwrites the states that an earlier frame's kernels were given.
    m_queue.finish();
    m_jobSimulation = m_simulation;

    m_isJobStride = isStride;
    m_jobTimer.start();
    m_job.emplace(
        m_thread,
        [this, simulation = m_simulation.get(), time,
         shown = m_shown ? m_shown->small() : nullptr](Task &task) {
            Simulation::Date date = simulation->reach(time, shown, task);
            m_jobMilliseconds = m_jobTimer.elapsed();
            return date;
        },
        m_wake);
}

void Playback::collect(Task &task)
{
    if (m_job && m_job->isDone())
        finish(task);
}

void Playback::finish(Task &task)
{
    try {
        if (m_jobSimulation == m_simulation) {
            Simulation::Date date = m_job->take(task);
            m_kernelTimes = std::move(date.kernels);
            m_queue.finish();
            m_shown = std::make_shared<Snapshot>(m_simulation, std::move(date), m_queue);
            if (m_isJobStride) {
                const double factor = m_jobMilliseconds > longJobMilliseconds ? 0.5 : 1.5;
                m_strideDays = std::max(m_strideDays * factor, shortestStrideDays);
            }
        }
    } catch (const Cancelled &) {
        // follow() starts again, towards the date that is wanted by then.
    } catch (const Error &error) {
        m_failure = {m_jobWanted, error.message()};
    } catch (const std::bad_alloc &) {
        m_failure = {m_jobWanted, "there is not enough memory for these bodies"};
    }
    if (m_failure && m_shown)
        task.warn(m_failure->message);
    m_job.reset();
    m_jobSimulation.reset();
}

} // namespace tellurion
