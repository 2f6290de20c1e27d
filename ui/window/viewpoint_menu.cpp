#include "ui/window/viewpoint_menu.h"

#include "ui/views/journeys.h"
#include "ui/widgets/icons.h"

#include <QInputDialog>

namespace tellurion {

ViewpointMenu::ViewpointMenu(Workspace &workspace, QWidget *parent)
    : QMenu("View&points", parent), m_workspace(workspace), m_removals(new QMenu("&Remove", this))
{
    addAction(lineIcon("viewpoint"), "&Save viewpoint…", Qt::CTRL | Qt::Key_B, this,
              &ViewpointMenu::askAndAdd)
        ->setObjectName("saveViewpoint");
    addMenu(m_removals)->setEnabled(false);
    addSeparator();
    // Queued, because an entry must outlive the change that it makes.
    connect(&workspace, &Workspace::sceneChanged, this, &ViewpointMenu::listViewpoints,
            Qt::QueuedConnection);
}

void ViewpointMenu::askAndAdd()
{
    const Scene &now = m_workspace.scene();
    const int view = m_workspace.activeView();
    Viewpoint viewpoint{{}, view, now.view(view).camera, now.clock.now};
    viewpoint.name =
        QInputDialog::getText(parentWidget(), "Save viewpoint", "Name:", QLineEdit::Normal,
                              QString("Viewpoint %1").arg(now.viewpoints.size() + 1));
    if (!viewpoint.name.isEmpty())
        m_workspace.edit("Save a viewpoint",
                         [&](Scene &scene) { scene.viewpoints.push_back(viewpoint); });
}

void ViewpointMenu::listViewpoints()
{
    if (m_listed == m_workspace.scene().viewpoints)
        return;
    m_listed = m_workspace.scene().viewpoints;
    qDeleteAll(std::exchange(m_entries, {}));
    m_removals->menuAction()->setEnabled(!m_listed.empty());
    for (int i = 0; i < int(m_listed.size()); ++i) {
        const QString text = QString(m_listed[i].name).replace('&', "&&");
        const QKeySequence keys =
            i < 9 ? QKeySequence(QString("Alt+%1").arg(i + 1)) : QKeySequence();
        m_entries << addAction(text, keys, this,
                               [=, this] { flyToViewpoint(m_workspace, m_listed[i]); });
        m_entries << m_removals->addAction(text, this, [=, this] {
            m_workspace.edit("Remove a viewpoint", [&](Scene &scene) {
                scene.viewpoints.erase(scene.viewpoints.begin() + i);
            });
        });
    }
}

} // namespace tellurion
