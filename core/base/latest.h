#pragma once

#include "core/base/error.h"
#include "core/base/job.h"

#include <memory>

namespace tellurion {

/// What becomes of a job when a newer question arrives.
enum class Superseded { Finish, Cancel };

/// A policy for jobs: one at a time, and of the questions that come meanwhile only the last, so
/// that the answer keeps up with a drag. For one thread, which calls collect() after each wake.
template<typename Question, typename Result>
class Latest {
public:
    struct Answer {
        Question question = {};
        std::optional<Result> result = {};
        QString failure = {}; ///< why there is no result
    };

    Latest(std::function<Result(const Question &, Task &)> work, Wake wake)
        : m_work(std::move(work)), m_wake(std::move(wake))
    {
    }

    /// Does nothing if this is the question that was asked last; at first, the empty one.
    void ask(const Question &question, Superseded superseded = Superseded::Finish)
    {
        if (m_asked == question)
            return;
        m_asked = question;
        m_isAskedWaiting = true;
        if (m_job && superseded == Superseded::Cancel)
            m_job->cancel();
        startIfIdle();
    }

    /// Gives up the question that was asked last, whose answer is then that failure.
    void cancel()
    {
        if (m_job && !m_isAskedWaiting)
            m_job->cancel();
    }

    /// Takes a finished job's answer, gives its warnings to `task`, and starts the next.
    void collect(Task &task)
    {
        if (!m_job || !m_job->isDone())
            return;
        try {
            m_answer = std::make_shared<Answer>(Answer{m_running, m_job->take(task)});
        } catch (const Cancelled &) {
            if (!m_isAskedWaiting)
                m_answer = std::make_shared<Answer>(Answer{m_running, {}, "it was cancelled."});
        } catch (const Error &error) {
            m_answer = std::make_shared<Answer>(Answer{m_running, {}, error.message()});
        }
        m_job.reset();
        m_running = {};
        startIfIdle();
    }

    /// Collects, after waiting at most this long for the job under way.
    void collectWithin(std::chrono::milliseconds time, Task &task)
    {
        if (m_job && m_job->waitFor(time))
            collect(task);
    }

    /// Collects until the last question is answered. Throws Cancelled if `task` is.
    void wait(Task &task)
    {
        while (m_job) {
            m_job->wait(task);
            collect(task);
        }
    }

    /// Never null, and never changed. It may be to an earlier question, or to none.
    const std::shared_ptr<const Answer> &answer() const { return m_answer; }
    bool isBusy() const { return m_job.has_value(); }
    Task::Progress progress() const { return m_job ? m_job->task().progress() : Task::Progress(); }

private:
    void startIfIdle()
    {
        if (m_job || !std::exchange(m_isAskedWaiting, false))
            return;
        m_running = m_asked;
        m_job.emplace([this](Task &task) { return m_work(m_running, task); }, m_wake);
    }

    std::function<Result(const Question &, Task &)> m_work;
    Wake m_wake;
    Question m_asked = {};
    bool m_isAskedWaiting = false;
    Question m_running = {};
    std::shared_ptr<const Answer> m_answer = std::make_shared<Answer>();
    std::optional<Job<Result>> m_job;
};

} // namespace tellurion
