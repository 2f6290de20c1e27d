#include "ui/panels/orbits/following.h"

#include "ui/workspace.h"

namespace tellurion {

FollowingPanel::FollowingPanel(Workspace &workspace) : m_workspace(workspace)
{
    m_timer.setObjectName("panelRefresh");
    m_timer.setInterval(120);
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, [this] { refresh(); });
    const auto refreshSoon = [this] {
        if (isVisible() && !m_timer.isActive())
            m_timer.start();
    };
    connect(&workspace, &Workspace::frameDrawn, this, refreshSoon);
    connect(&workspace, &Workspace::resultsChanged, this, refreshSoon);
}

const Snapshot *FollowingPanel::snapshot() const
{
    return m_workspace.models().orbits.shown().get();
}

BodyStyle FollowingPanel::bodyStyle() const
{
    return bodyStyleFrom(m_workspace.scene().settings);
}

std::optional<BodyIndex> FollowingPanel::selected() const
{
    try {
        return m_workspace.models().orbits.selected(
            m_workspace.scene().settings[setting::bodiesSelected]);
    } catch (const Error &) {
        return {}; // The view says that there is no such body.
    }
}

void FollowingPanel::showEvent(QShowEvent *event)
{
    QWidget::showEvent(event);
    refresh();
}

} // namespace tellurion
