#pragma once

#include "core/base/error.h"
#include "core/base/task.h"

#include <future>
#include <memory>

namespace tellurion {

/// What another thread may watch of a job, and use to cancel it. It can outlive the job.
struct JobWatch {
    Task task;
    std::atomic<bool> isDone = false;
};

/// One piece of work on a thread of its own. Its destructor cancels the work and waits for it.
template<typename Result>
class BackgroundJob {
public:
    /// `wake` is called on that thread, once the job is done.
    BackgroundJob(std::function<Result(Task &)> work, std::function<void()> wake)
    {
        std::packaged_task<Result(Task &)> packaged(std::move(work));
        m_result = packaged.get_future();
        m_thread = std::thread(
            [watch = m_watch, packaged = std::move(packaged), wake = std::move(wake)]() mutable {
                packaged(watch->task);
                watch->isDone = true;
                wake();
            });
    }
    BackgroundJob(const BackgroundJob &) = delete;
    BackgroundJob &operator=(const BackgroundJob &) = delete;
    ~BackgroundJob()
    {
        cancel();
        m_thread.join();
    }

    const std::shared_ptr<JobWatch> &watch() const { return m_watch; }
    bool isDone() const { return m_watch->isDone; }
    void cancel() { m_watch->task.cancel(); }

    /// Passes the progress on to `task` until the work ends. Throws Cancelled if `task` is.
    void wait(Task &task) const
    {
        while (m_result.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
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
    std::future<Result> m_result;
    std::thread m_thread;
};

} // namespace tellurion
