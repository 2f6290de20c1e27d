#pragma once

#include "core/base/error.h"
#include "core/base/task.h"

#include <QThreadPool>

#include <future>
#include <memory>

namespace tellurion {

/// What another thread may watch of a job, and use to cancel it. It can outlive the job.
struct JobWatch {
    Task task;
    std::atomic<bool> isDone = false;
};

/// One piece of work on another thread. Its destructor cancels the work and waits for it.
template<typename Result>
class BackgroundJob {
public:
    /// `wake` is called on that thread, once the job is done. The pool keeps its thread from one
    /// job to the next, which spares a driver's set-up of a new one in every frame.
    BackgroundJob(QThreadPool &pool, std::function<Result(Task &)> work, std::function<void()> wake)
        : m_work(std::move(work)), m_result(m_work.get_future())
    {
        const auto woken = std::make_shared<std::promise<void>>();
        m_woken = woken->get_future();
        pool.start([this, woken, wake = std::move(wake)] {
            m_work(m_watch->task);
            m_watch->isDone = true;
            wake();
            woken->set_value();
        });
    }
    BackgroundJob(const BackgroundJob &) = delete;
    BackgroundJob &operator=(const BackgroundJob &) = delete;
    ~BackgroundJob()
    {
        cancel();
        m_woken.wait();
    }

    const std::shared_ptr<JobWatch> &watch() const { return m_watch; }
    bool isDone() const { return m_watch->isDone; }
    void cancel() { m_watch->task.cancel(); }

    /// Passes the progress on to `task` until the work ends. Throws Cancelled if `task` is.
    void wait(Task &task) const
    {
        while (m_woken.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
            const Task::Progress progress = m_watch->task.progress();
            task.report(progress.stage, progress.fraction);
        }
    }

    /// Once only. Passes the warnings on to `task`, and throws what the work threw.
    Result take(Task &task)
    {
        m_result.wait();
        for (const QString &warning : m_watch->task.warnings())
            task.warn(warning);
        return m_result.get();
    }

private:
    std::shared_ptr<JobWatch> m_watch = std::make_shared<JobWatch>();
    std::packaged_task<Result(Task &)> m_work;
    std::future<Result> m_result;
    std::future<void> m_woken;
};

} // namespace tellurion
