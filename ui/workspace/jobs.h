#pragma once

#include "core/base/error.h"
#include "core/base/job.h"
#include "ui/workspace/inbox.h"

#include <QObject>

#include <list>

namespace tellurion {

/// Work on other threads, whose results come back on the GUI thread.
class Jobs : public QObject {
    Q_OBJECT

public:
    /// Work that the user may wait for.
    struct Activity {
        QString label;
        Task::Progress progress;
        std::function<void()> cancel;
    };

    /// Cancels every job, and waits for them.
    ~Jobs() override;

    /// Whether a job's end is something that the user waits for.
    enum class Loss { None, AFile };

    /// As Workspace::run. Both functions are destroyed on the GUI thread.
    void start(const QString &label, std::function<void(Task &)> work, std::function<void()> done,
               Loss loss);
    bool isBusy() const { return !m_running.empty(); }
    /// The newest job that has not been cancelled.
    std::optional<Activity> newest();
    void cancel(const QString &label);
    /// The label of a job that is writing a file for the user, if any.
    std::optional<QString> writing() const;

Q_SIGNALS:
    /// A job has started or ended.
    void changed();
    void warned(const QString &warning);
    void failed(const tellurion::Error &error);

private:
    struct Entry {
        QString label;
        std::function<void()> done;
        Loss loss = Loss::None;
        std::optional<Job<>> job = {};
    };

    void finishEnded();

    Inbox m_inbox;
    std::list<Entry> m_running;
};

} // namespace tellurion
