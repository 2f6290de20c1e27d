#include "ui/panels/orbits/jump_progress.h"

#include "ui/render/orbits/orbit_layer.h"
#include "ui/workspace.h"

#include <QThread>

namespace tellurion {

JumpProgress::JumpProgress(Workspace &workspace, QObject *parent)
    : QObject(parent), m_workspace(workspace)
{
    m_timer.setInterval(200);
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &JumpProgress::check);
    connect(&workspace, &Workspace::frameDrawn, this, [this] {
        if (!m_timer.isActive())
            m_timer.start();
    });
}

void JumpProgress::check()
{
    const auto &layer = m_workspace.renderer().layer<OrbitLayer>();
    const std::shared_ptr<JobWatch> job = layer.job();
    if (m_isCancelled->exchange(false) && layer.shown()) {
        m_workspace.setClock(
            {layer.shown()->time(), m_workspace.scene().clock.daysPerSecond, false});
    }
    if (!job || job->isDone)
        return;
    m_timer.start();
    if (std::exchange(m_seen, job) != job || m_shown == job)
        return;

    m_shown = job;
    const QString date = m_workspace.scene().clock.now.toUtcText().section('T', 0, 0);
    m_workspace.run(layer.shown() ? "Going to " + date : "Preparing the solar system",
                    [job, isCancelled = m_isCancelled](Task &task) {
                        while (!job->isDone && !task.isCancelled()) {
                            const Task::Progress progress = job->task.progress();
                            try {
                                task.report(progress.stage, progress.fraction);
                            } catch (const Cancelled &) {
                                break;
                            }
                            QThread::msleep(25);
                        }
                        *isCancelled = !job->isDone;
                    });
}

} // namespace tellurion
