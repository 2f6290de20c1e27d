#pragma once

#include "ui/workspace/workspace.h"

#include <QMenu>

namespace tellurion {

/// Saves the active view's camera and date under a name, and goes back to one.
class ViewpointMenu : public QMenu {
public:
    ViewpointMenu(Workspace &workspace, QWidget *parent);

private:
    void askAndAdd();
    void listViewpoints();

    Workspace &m_workspace;
    QMenu *m_removals;
    std::vector<Viewpoint> m_listed;
    QList<QAction *> m_entries;
};

} // namespace tellurion
