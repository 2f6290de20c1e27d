#pragma once

#include "core/base/job.h"
#include "ui/inbox.h"

#include <QObject>

#include <list>

namespace tellurion {

/// Work on other threads, whose results come back on the GUI thread.
class Jobs : public QObject {
    Q_OBJECT

public:
    struct Status {
        QString label;
        Task::Progress progress;
    };

    /// Cancels every job, and waits for them.
    ~Jobs() override;

    /// As Workspace::run. Both functions are destroyed on the GUI thread.
    void start(const QString &label, std::function<void(Task &)> work, std::function<void()> done);
    bool isBusy() const { return !m_running.empty(); }
    /// Of the newest job that has not been cancelled.
    std::optional<Status> newest() const;
    void cancel(const QString &label);

Q_SIGNALS:
    /// A job has started or ended.
    void changed();
    void warned(const QString &warning);
    void failed(const QString &message);

private:
    struct Entry {
        QString label;
        std::function<void()> done;
        std::optional<Job<>> job = {};
    };

    void finishEnded();

    Inbox m_inbox;
    std::list<Entry> m_running;
};

} // namespace tellurion
