#include "ui/jobs.h"

#include "core/base/error.h"

namespace tellurion {

Jobs::~Jobs()
{
    for (Job &job : m_running)
        job.task.cancel();
    for (Job &job : m_running)
        job.thread.join();
}

void Jobs::start(const QString &label, std::function<void(Task &)> work, std::function<void()> done)
{
    cancel(label);
    const auto warn = [this](const QString &warning) {
        QMetaObject::invokeMethod(
            this, [this, warning] { Q_EMIT warned(warning); }, Qt::QueuedConnection);
    };
    const auto job = m_running.emplace(m_running.end(), Task::Listeners{{}, warn});
    job->label = label;
    job->work = std::move(work);
    job->done = std::move(done);
    job->thread = std::thread([this, job] {
        try {
            job->work(job->task);
        } catch (const Cancelled &) {
            job->task.cancel();
        } catch (const std::bad_alloc &) {
            job->failure = job->label + ": out of memory.";
        } catch (const std::exception &error) {
            job->failure = QString::fromUtf8(error.what());
        }
        QMetaObject::invokeMethod(
            this, [this, job] { finish(job); }, Qt::QueuedConnection);
    });
    Q_EMIT changed();
}

void Jobs::finish(std::list<Job>::iterator job)
{
    job->thread.join();
    std::list<Job> ended;
    ended.splice(ended.end(), m_running, job);
    if (job->failure && !job->task.isCancelled())
        Q_EMIT failed(*job->failure);
    else if (job->done && !job->task.isCancelled())
        job->done();
    Q_EMIT changed();
}

std::optional<Jobs::Status> Jobs::newest() const
{
    for (auto job = m_running.rbegin(); job != m_running.rend(); ++job) {
        if (!job->task.isCancelled())
            return Status{job->label, job->task.progress()};
    }
    return {};
}

void Jobs::cancel(const QString &label)
{
    for (Job &job : m_running) {
        if (job.label == label)
            job.task.cancel();
    }
}

} // namespace tellurion
