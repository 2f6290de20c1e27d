#include "ui/workspace/jobs.h"

#include "core/base/error.h"

namespace tellurion {

Jobs::~Jobs()
{
    for (Entry &entry : m_running)
        entry.job->cancel();
    m_running.clear();
}

void Jobs::start(const QString &label, std::function<void(Task &)> work, std::function<void()> done,
                 Loss loss)
{
    cancel(label);
    const auto warn = [this](const QString &warning) {
        m_inbox.post([this, warning] { Q_EMIT warned(warning); });
    };
    const auto wake = [this] { m_inbox.post([this] { finishEnded(); }); };
    Entry &entry = m_running.emplace_back();
    entry.label = label;
    entry.loss = loss;
    entry.done = std::move(done);
    entry.job.emplace(std::move(work), wake, Task::Listeners{{}, warn});
    Q_EMIT changed();
}

void Jobs::finishEnded()
{
    const auto found =
        std::ranges::find_if(m_running, [](const Entry &entry) { return entry.job->isDone(); });
    if (found == m_running.end())
        return;
    // `done` may run an event loop, in which further jobs end.
    std::list<Entry> ended;
    ended.splice(ended.end(), m_running, found);
    try {
        found->job->task().throwIfCancelled();
        found->job->take();
        if (found->done)
            found->done();
    } catch (const Cancelled &) {
    } catch (const Error &error) {
        Q_EMIT failed(error);
    }
    Q_EMIT changed();
}

std::optional<Jobs::Activity> Jobs::newest()
{
    for (auto entry = m_running.rbegin(); entry != m_running.rend(); ++entry) {
        if (!entry->job->task().isCancelled())
            return Activity{entry->label, entry->job->task().progress(),
                            [this, label = entry->label] { cancel(label); }};
    }
    return {};
}

std::optional<QString> Jobs::writing() const
{
    for (const Entry &entry : m_running) {
        if (entry.loss == Loss::AFile && !entry.job->task().isCancelled())
            return entry.label;
    }
    return {};
}

void Jobs::cancel(const QString &label)
{
    for (Entry &entry : m_running) {
        if (entry.label == label)
            entry.job->cancel();
    }
}

} // namespace tellurion
