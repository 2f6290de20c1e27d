#include "ui/panels/orbits/following.h"

#include "ui/render/orbits/orbit_layer.h"
#include "ui/workspace.h"

namespace tellurion {

FollowingPanel::FollowingPanel(Workspace &workspace) : m_workspace(workspace)
{
    m_timer.setObjectName("panelRefresh");
    m_timer.setInterval(120);
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, [this] { refresh(); });
    connect(&workspace, &Workspace::frameDrawn, this, [this] {
        if (isVisible() && !m_timer.isActive())
            m_timer.start();
    });
}

OrbitLayer &FollowingPanel::layer() const
{
    return m_workspace.renderer().layer<OrbitLayer>();
}

void FollowingPanel::showEvent(QShowEvent *event)
{
    QWidget::showEvent(event);
    refresh();
}

} // namespace tellurion
