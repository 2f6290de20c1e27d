#include "ui/window/status_bar.h"

#include "ui/widgets/icons.h"
#include "ui/workspace/jobs.h"

#include <QLabel>
#include <QProgressBar>
#include <QToolButton>

namespace tellurion {

StatusBar::StatusBar(Workspace &workspace, QWidget *parent)
    : QStatusBar(parent), m_workspace(workspace), m_job(new QLabel), m_progress(new QProgressBar),
      m_cancel(new QToolButton), m_draft(new QLabel("No GPU: lower quality while moving  ·")),
      m_device(new QLabel)
{
    m_job->setTextFormat(Qt::PlainText);
    m_progress->setFixedSize(140, 14);
    m_progress->setTextVisible(false);
    m_cancel->setObjectName("cancelJob");
    m_cancel->setIcon(lineIcon("close"));
    m_cancel->setToolTip("Cancel");
    m_cancel->setAutoRaise(true);
    m_draft->setObjectName("draftNote");
    m_device->setContentsMargins(0, 0, 6, 0);
    for (QWidget *widget : QList<QWidget *>{m_job, m_progress, m_cancel, m_draft, m_device})
        addPermanentWidget(widget);
    m_draft->hide();
    // A change of height would resize, and so redraw, the views.
    setFixedHeight(fontMetrics().height() + 10);

    connect(m_cancel, &QToolButton::clicked, this, [this] {
        if (const auto activity = m_workspace.activity())
            activity->cancel();
        showJob();
    });
    m_polling.setSingleShot(true);
    m_polling.setInterval(150);
    connect(&m_polling, &QTimer::timeout, this, &StatusBar::showJob);
    const auto poll = [this] {
        // Most jobs end before the bar would have been of use.
        if (!m_polling.isActive())
            m_polling.start();
    };
    connect(&workspace.jobs(), &Jobs::changed, this, poll);
    connect(&workspace, &Workspace::frameDrawn, this, poll);
    connect(&workspace, &Workspace::rendererChanged, this, &StatusBar::showDevice);
    showJob();
    showDevice();
}

void StatusBar::setDraft(bool isDraft)
{
    m_draft->setVisible(isDraft);
}

void StatusBar::showJob()
{
    const std::optional<Workspace::Activity> job = m_workspace.activity();
    for (QWidget *widget : QList<QWidget *>{m_job, m_progress, m_cancel})
        widget->setVisible(job.has_value());
    if (m_workspace.isBusy())
        m_polling.start();
    if (!job)
        return;
    m_job->setText(job->label);
    m_progress->setToolTip(job->progress.stage.toHtmlEscaped());
    m_progress->setValue(qRound(100 * job->progress.fraction));
}

void StatusBar::showDevice()
{
    const SharedDevice &device = m_workspace.device();
    const DeviceInfo &info = device.device().info();
    m_device->setText(
        QString("%1 (%2), %3").arg(info.name, info.id, transferName(device.transfer())));
    m_device->setToolTip(device.reason());
}

} // namespace tellurion
