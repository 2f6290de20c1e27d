#pragma once

#include "core/base/error.h"
#include "core/base/task.h"

#include <chrono>
#include <condition_variable>
#include <memory>
#include <optional>
#include <thread>
#include <utility>

namespace tellurion {

/// Answers questions on a thread of its own. Of those that come while it is busy only the last is
/// kept, so the answer keeps up with a drag. Ask and take from one thread.
template<typename Question, typename Result>
class LatestJob {
public:
    struct Answer {
        Question question;
        std::optional<Result> result = {};
        QString failure = {}; ///< why there is no result
        QStringList warnings = {};
    };

    enum class Running { Finish, Cancel };

    /// `work` may throw. `wake` is called on the job's thread when there is an answer to take.
    LatestJob(std::function<Result(const Question &, Task &)> work, std::function<void()> wake)
        : m_work(std::move(work)), m_wake(std::move(wake)), m_thread([this] { serve(); })
    {
    }

    ~LatestJob()
    {
        {
            const std::scoped_lock lock(m_mutex);
            m_isStopping = true;
            m_task->cancel();
        }
        m_changed.notify_all();
        m_thread.join();
    }

    /// Does nothing if this is the question that was asked last.
    void ask(const Question &question, Running running = Running::Finish)
    {
        if (m_asked == question)
            return;
        m_asked = question;
        const std::scoped_lock lock(m_mutex);
        m_waiting = question;
        if (running == Running::Cancel)
            m_task->cancel();
        m_changed.notify_all();
    }

    /// The newest answer, once. It may be to an earlier question.
    std::optional<Answer> take()
    {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(m_answer, std::nullopt);
    }

    /// Whether an answer is still to come, or to be taken.
    bool isBusy() const
    {
        const std::scoped_lock lock(m_mutex);
        return m_waiting || m_isWorking || m_answer;
    }

    Task::Progress progress() const
    {
        const std::scoped_lock lock(m_mutex);
        return m_task->progress();
    }

    /// Whether the last question was answered within this time.
    bool waitFor(std::chrono::milliseconds time)
    {
        std::unique_lock lock(m_mutex);
        return m_changed.wait_for(lock, time, [&] { return !m_waiting && !m_isWorking; });
    }

    /// Waits for the last answer, and passes its progress on. Throws Cancelled if `task` is.
    void wait(Task &task)
    {
        while (!waitFor(std::chrono::milliseconds(50))) {
            const Task::Progress now = progress();
            task.report(now.stage, now.fraction);
        }
    }

private:
    void serve()
    {
        std::unique_lock lock(m_mutex);
        while (true) {
            m_changed.wait(lock, [&] { return m_waiting || m_isStopping; });
            if (m_isStopping)
                return;
            Question question = *std::exchange(m_waiting, std::nullopt);
            m_task = std::make_unique<Task>();
            m_isWorking = true;
            lock.unlock();
            std::optional<Answer> answer = answerTo(std::move(question));
            lock.lock();
            m_isWorking = false;
            const bool hasAnswer = answer.has_value();
            if (hasAnswer)
                std::swap(m_answer, answer);
            lock.unlock();
            m_changed.notify_all();
            if (hasAnswer)
                m_wake();
            answer.reset();
            lock.lock();
        }
    }

    std::optional<Answer> answerTo(Question question)
    {
        Answer answer{std::move(question)};
        try {
            answer.result = m_work(answer.question, *m_task);
        } catch (const Cancelled &) {
            return {};
        } catch (const std::exception &error) {
            answer.failure = QString::fromUtf8(error.what());
        }
        answer.warnings = m_task->warnings();
        return answer;
    }

    std::function<Result(const Question &, Task &)> m_work;
    std::function<void()> m_wake;
    std::optional<Question> m_asked;

    mutable std::mutex m_mutex;
    std::condition_variable m_changed;
    std::unique_ptr<Task> m_task = std::make_unique<Task>(); ///< of the question being answered
    std::optional<Question> m_waiting;
    std::optional<Answer> m_answer;
    bool m_isWorking = false;
    bool m_isStopping = false;
    std::thread m_thread;
};

} // namespace tellurion
