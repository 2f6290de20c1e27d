#pragma once

#include <QObject>
#include <QTimer>

#include <atomic>
#include <memory>

namespace tellurion {

class Workspace;
struct JobWatch;

/// Shows an integration that takes long as one of the window's jobs. Cancelling that job puts the
/// clock back to the date that is shown.
class JumpProgress : public QObject {
public:
    JumpProgress(Workspace &workspace, QObject *parent);

private:
    void check();

    Workspace &m_workspace;
    QTimer m_timer;
    std::shared_ptr<JobWatch> m_seen;  ///< at the last check
    std::shared_ptr<JobWatch> m_shown; ///< in the status bar
    std::shared_ptr<std::atomic<bool>> m_isCancelled = std::make_shared<std::atomic<bool>>(false);
};

} // namespace tellurion
