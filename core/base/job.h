#pragma once

#include "core/base/task.h"

#include <chrono>
#include <condition_variable>
#include <exception>
#include <optional>
#include <variant>

namespace tellurion {

/// Called on a job's thread once its result can be taken. May be empty.
using Wake = std::function<void()>;

/// What Job does whatever its result is.
class JobRun {
public:
    JobRun(const JobRun &) = delete;
    JobRun &operator=(const JobRun &) = delete;

    bool isDone() const { return waitFor({}); }
    /// Whether it was done within this time.
    bool waitFor(std::chrono::milliseconds time) const;
    /// Passes the progress on to `task` until the work ends. Throws Cancelled if `task` is.
    void wait(Task &task) const;

    void cancel() { m_task.cancel(); }
    /// Its progress and its warnings so far.
    const Task &task() const { return m_task; }

protected:
    explicit JobRun(Task::Listeners listeners) : m_task(std::move(listeners)) {}
    ~JobRun() = default;

    void start(std::function<void(Task &)> work, Wake wake);
    void cancelAndJoin();
    void waitAndRethrow() const;

private:
    enum class Phase { Working, Done, Woken };
    void enter(Phase phase);

    Task m_task;
    std::function<void(Task &)> m_work;
    Wake m_wake;
    std::exception_ptr m_failure;
    mutable std::mutex m_mutex;
    mutable std::condition_variable m_changed;
    Phase m_phase = Phase::Working;
};

/// One piece of work on another thread: the only kind of background work. The destructor cancels
/// the work, waits for it, and destroys both functions on its own thread.
template<typename Result = std::monostate>
class Job : public JobRun {
public:
    template<typename Work>
    explicit Job(Work work, Wake wake = {}, Task::Listeners listeners = {})
        : JobRun(std::move(listeners))
    {
        start(
            [this, work = std::move(work)](Task &task) {
                if constexpr (std::is_void_v<std::invoke_result_t<Work, Task &>>) {
                    work(task);
                    m_result.emplace();
                } else {
                    m_result.emplace(work(task));
                }
            },
            std::move(wake));
    }
    ~Job() { cancelAndJoin(); }

    /// Once only. Waits, and throws what the work threw: any exception becomes an Error.
    Result take()
    {
        waitAndRethrow();
        return std::move(*m_result);
    }

    /// The same, after passing the progress and the warnings on to `waiter`.
    Result take(Task &waiter)
    {
        wait(waiter);
        for (const QString &warning : task().warnings())
            waiter.warn(warning);
        return take();
    }

private:
    std::optional<Result> m_result;
};

} // namespace tellurion
