#include "ui/window/status_bar.h"

#include "ui/widgets/controls.h"
#include "ui/workspace/jobs.h"

#include <QLabel>
#include <QProgressBar>

namespace tellurion {

StatusBar::StatusBar(Workspace &workspace)
    : m_workspace(workspace), m_job(createLabel()), m_progress(new QProgressBar),
      m_draft(createLabel("No GPU: lower quality while moving  ·", "draftNote")),
      m_device(new QLabel)
{
    m_progress->setFixedSize(140, 14);
    m_progress->setTextVisible(false);
    m_progress->setAccessibleName("Progress");
    m_cancel = createCross("Cancel", [this] {
        if (const auto activity = m_workspace.activity())
            activity->cancel();
        showJob();
    });
    m_cancel->setObjectName("cancelJob");
    m_device->setContentsMargins(0, 0, 6, 0);
    for (QWidget *widget : QList<QWidget *>{m_job, m_progress, m_cancel, m_draft, m_device})
        addPermanentWidget(widget);
    m_draft->hide();
    // A change of height would resize, and so redraw, the views.
    setFixedHeight(fontMetrics().height() + 10);

    connect(&workspace.jobs(), &Jobs::changed, &m_polling, &Delay::startIfIdle);
    connect(&workspace, &Workspace::frameDrawn, &m_polling, &Delay::startIfIdle);
    connect(&workspace, &Workspace::framesMeasured, this,
            [this](const std::vector<FrameStatistics> &frames) {
                if (!frames.empty())
                    showDevice(frames.back().totalMs);
            });
    connect(&workspace, &Workspace::rendererChanged, this, [this] { showDevice(); });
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

void StatusBar::showDevice(std::optional<double> frameMs)
{
    const SharedDevice &device = m_workspace.device();
    const DeviceInfo &info = device.device().info();
    m_device->setText(QString("%1 · %2%3")
                          .arg(info.id == "cpu"
                                   ? "CPU"
                                   : fontMetrics().elidedText(info.name, Qt::ElideMiddle, 160),
                               transferName(device.transfer()),
                               frameMs ? QString(" · %1 ms").arg(*frameMs, 0, 'f', 0) : QString()));
    m_device->setToolTip(QString("%1 (%2). %3").arg(info.name, info.id, device.reason()));
}

} // namespace tellurion
