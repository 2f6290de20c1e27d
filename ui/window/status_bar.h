#pragma once

#include "ui/workspace/workspace.h"
#include <optional>

#include <QStatusBar>

class QLabel;
class QProgressBar;

namespace tellurion {

/// The newest job with its progress and a cancel button, the quality, and the device.
class StatusBar : public QStatusBar {
public:
    explicit StatusBar(Workspace &workspace);

    void setDraft(bool isDraft);

private:
    void showJob();
    void showDevice(std::optional<double> frameMs = {});

    Workspace &m_workspace;
    QLabel *m_job;
    QProgressBar *m_progress;
    QWidget *m_cancel;
    QLabel *m_draft;
    QLabel *m_device;
    /// Most jobs end before the bar would have been of use.
    Delay m_polling{*this, 150, [this] { showJob(); }};
};

} // namespace tellurion
