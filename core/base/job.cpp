#include "core/base/job.h"

#include "core/base/error.h"

#include <deque>
#include <thread>

namespace tellurion {
namespace {

/// Gives every piece of work a thread at once. Threads stay for the next job, which spares a
/// driver's set-up of a new one in every frame.
class JobThreads {
public:
    void run(std::function<void()> work)
    {
        const std::scoped_lock lock(m_mutex);
        m_waiting.push_back(std::move(work));
        if (m_waiting.size() > m_idleCount)
            std::thread([this] { serve(); }).detach();
        m_hasWork.notify_one();
    }

private:
    void serve()
    {
        std::unique_lock lock(m_mutex);
        while (true) {
            ++m_idleCount;
            const bool hasWork = m_hasWork.wait_for(lock, std::chrono::seconds(30),
                                                    [&] { return !m_waiting.empty(); });
            --m_idleCount;
            if (!hasWork)
                return;
            const std::function<void()> work = std::move(m_waiting.front());
            m_waiting.pop_front();
            lock.unlock();
            work();
            lock.lock();
        }
    }

    std::mutex m_mutex;
    std::condition_variable m_hasWork;
    std::deque<std::function<void()>> m_waiting;
    std::size_t m_idleCount = 0;
};

} // namespace

void JobRun::start(std::function<void(Task &)> work, Wake wake)
{
    // Never destroyed: idle threads still wait on it when the process ends.
    static auto *threads = new JobThreads;
    m_work = std::move(work);
    m_wake = std::move(wake);
    threads->run([this] {
        try {
            m_work(m_task);
        } catch (const Error &) {
            m_failure = std::current_exception();
        } catch (const std::bad_alloc &) {
            m_failure = std::make_exception_ptr(Error("there is not enough memory."));
        } catch (const std::exception &error) {
            m_failure = std::make_exception_ptr(Error(QString::fromUtf8(error.what())));
        }
        enter(Phase::Done);
        if (m_wake)
            m_wake();
        enter(Phase::Woken);
    });
}

void JobRun::enter(Phase phase)
{
    const std::scoped_lock lock(m_mutex);
    m_phase = phase;
    m_changed.notify_all();
}

bool JobRun::waitFor(std::chrono::milliseconds time) const
{
    std::unique_lock lock(m_mutex);
    const auto hasEnded = [&] { return m_phase != Phase::Working; };
    return time.count() == 0 ? hasEnded() : m_changed.wait_for(lock, time, hasEnded);
}

void JobRun::wait(Task &task) const
{
    while (!waitFor(std::chrono::milliseconds(50))) {
        const Task::Progress progress = m_task.progress();
        task.report(progress.stage, progress.fraction);
    }
}

void JobRun::cancelAndJoin()
{
    cancel();
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, [&] { return m_phase == Phase::Woken; });
}

void JobRun::waitAndRethrow() const
{
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, [&] { return m_phase != Phase::Working; });
    if (m_failure)
        std::rethrow_exception(m_failure);
}

} // namespace tellurion
