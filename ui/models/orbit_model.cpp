#include "ui/models/orbit_model.h"
#include "core/base/error.h"

namespace tellurion {
namespace {

/// A job that has run for this long is no longer one step of a smooth motion.
constexpr qint64 longJobMilliseconds = 200;
constexpr double shortestHopDays = 8;

} // namespace

void OrbitModel::follow(const SimulationInputs &inputs, Time time, Pace pace, Task &task)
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
    const bool isShown =
        m_shown && &m_shown->simulation() == m_simulation.get() && m_shown->time() == time;
    if (!m_job && !m_failure && !isShown) {
        m_jobWanted = time;
        const double days = m_shown ? time.daysSince(m_shown->time()) : 0;
        if (pace == Pace::Running && std::abs(days) > m_hopDays)
            start(m_shown->time().plusDays(std::copysign(m_hopDays, days)), true);
        else
            start(time, false);
        if (pace == Pace::Exact) {
            m_job->wait(task);
            finish(task);
        }
    }
    if (m_failure && (pace == Pace::Exact || !m_shown))
        throw m_failure->error;
}

void OrbitModel::adopt(const SimulationInputs &inputs)
{
    if (m_shown && m_shown->simulation().inputs().catalogues != inputs.catalogues)
        m_shown.reset();
    const bool isSameSystem = m_shown && m_shown->simulation().inputs().options == inputs.options;
    m_simulation = std::make_shared<Simulation>(
        m_device, inputs, isSameSystem ? m_shown->simulation().system() : nullptr);
    m_failure.reset();
    if (m_job)
        m_job->cancel();
}

void OrbitModel::start(Time time, bool isHop)
{
    m_jobSimulation = m_simulation;

    m_isJobHop = isHop;
    m_jobTimer.start();
    m_job.emplace(
        [simulation = m_simulation, time, timer = m_jobTimer](Task &task) {
            return Reached{simulation->reach(time, task), timer.elapsed()};
        },
        m_wake);
}

void OrbitModel::collect(Task &task)
{
    if (m_job && m_job->isDone())
        finish(task);
}

void OrbitModel::finish(Task &task)
{
    try {
        if (m_jobSimulation == m_simulation) {
            const Reached reached = m_job->take(task);
            m_shown = reached.snapshot;
            if (m_isJobHop) {
                const double factor = reached.milliseconds > longJobMilliseconds ? 0.5 : 1.5;
                m_hopDays = std::max(m_hopDays * factor, shortestHopDays);
            }
        }
    } catch (const Cancelled &) {
        // follow() starts again, towards the date that is wanted by then.
    } catch (const Error &error) {
        m_failure = {m_jobWanted, error};
    }
    m_job.reset();
    m_jobSimulation.reset();
}

std::optional<BodyIndex> OrbitModel::selected(const std::optional<QString> &name) const
{
    return m_shown && name ? std::optional(m_shown->system().find(*name)) : std::nullopt;
}

std::optional<Task::Progress> OrbitModel::longJump() const
{
    if (!m_job || m_job->isDone() || m_jobTimer.elapsed() < 2 * longJobMilliseconds)
        return {};
    return m_job->task().progress();
}

} // namespace tellurion
