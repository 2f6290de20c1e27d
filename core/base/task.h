#pragma once

#include <QStringList>

#include <atomic>
#include <functional>
#include <mutex>

namespace tellurion {

/// Connects long work with whoever waits for it: progress and warnings go out, a cancel comes in.
/// Safe from any thread.
class Task {
public:
    struct Progress {
        QString stage;
        double fraction = 0;
    };

    /// Called on the working thread, one call at a time. Both are optional.
    struct Listeners {
        std::function<void(const Progress &)> progress;
        std::function<void(const QString &)> warning;
    };

    Task() = default;
    explicit Task(Listeners listeners) : m_listeners(std::move(listeners)) {}

    /// Records that `fraction` (0 to 1) of `stage` is done. Throws Cancelled after cancel().
    void report(const QString &stage, double fraction);
    Progress progress() const;

    /// Records a warning, unless the same text was recorded before.
    void warn(const QString &warning);
    QStringList warnings() const;

    /// Safe from a signal handler too.
    void cancel() { m_cancelled = true; }
    bool isCancelled() const { return m_cancelled; }
    void throwIfCancelled() const;

private:
    Listeners m_listeners;
    mutable std::mutex m_mutex;
    Progress m_progress;
    QStringList m_warnings;
    std::atomic<bool> m_cancelled = false;
};

} // namespace tellurion
