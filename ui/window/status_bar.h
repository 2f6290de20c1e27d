#pragma once

#include "ui/workspace/workspace.h"
#include <optional>

#include <QStatusBar>

class QLabel;
class QProgressBar;
class QToolButton;

namespace tellurion {

/// The newest job with its progress and a cancel button, the quality, and the device.
class StatusBar : public QStatusBar {
public:
    explicit StatusBar(Workspace &workspace, QWidget *parent = nullptr);

    void setDraft(bool isDraft);

private:
    void showJob();
    void showDevice(std::optional<double> frameMs = {});

    Workspace &m_workspace;
    QLabel *m_job;
    QProgressBar *m_progress;
    QToolButton *m_cancel;
    QLabel *m_draft;
    QLabel *m_device;
    QTimer m_polling;
};

} // namespace tellurion
