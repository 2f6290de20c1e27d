#include "ui/panels/orbits/following.h"

#include "ui/workspace/workspace.h"

namespace tellurion {

FollowingPanel::FollowingPanel(Workspace &workspace) : m_workspace(workspace)
{
    m_timer.setObjectName("panelRefresh");
    const auto refreshSoon = [this] {
        m_isStale = visibleRegion().isEmpty();
        if (!m_isStale)
            m_timer.startIfIdle();
    };
    connect(&workspace, &Workspace::frameDrawn, this, refreshSoon);
    connect(&workspace, &Workspace::resultsChanged, this, refreshSoon);
}

void FollowingPanel::refresh()
{
    // A dock behind another's tab counts as visible, but has no region.
    m_isStale = visibleRegion().isEmpty();
    if (!m_isStale)
        m_workspace.attempt([this] { showState(); });
}

void FollowingPanel::paintEvent(QPaintEvent *)
{
    if (std::exchange(m_isStale, false))
        m_timer.start();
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

} // namespace tellurion
