#include "ui/views/view_area.h"

#include "ui/views/camera_controls.h"
#include "ui/views/scene_view.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"

#include <QLabel>
#include <QToolBar>

namespace tellurion {

class ViewArea::Pane : public QWidget {
public:
    Pane(Workspace &workspace, int id)
        : view(new SceneView(workspace, id)), m_workspace(workspace), m_id(id)
    {
        new CameraControls(workspace, *view);
        m_title->setContentsMargins(6, 0, 0, 0);
        m_bar->setIconSize({14, 14});
        m_bar->addWidget(m_title);
        m_title->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
        m_title->setMinimumWidth(1);
        m_map = m_bar->addAction("Map", this, [&workspace, id](bool isOn) {
            workspace.set("camera.mode", isOn ? "map" : "orbit", id);
        });
        m_link = m_bar->addAction("Link", this,
                                  [&workspace, id](bool isOn) { linkView(workspace, id, isOn); });
        m_link->setToolTip("Move with the other linked views");
        m_bar->addAction(lineIcon("close"), "Close this view", this,
                         [&workspace, id] { closeView(workspace, id); });
        m_map->setCheckable(true);
        m_link->setCheckable(true);
        m_mark->setFixedHeight(2);
        m_mark->setAutoFillBackground(true);
        setLayout(createColumn({m_bar, m_mark, {view, 1}}, QMargins(), 0));
    }

    void refresh(bool hasBar)
    {
        const View &shown = m_workspace.scene().view(m_id);
        QStringList layers;
        for (const Dataset *dataset : m_workspace.scene().shownIn(m_id))
            layers.prepend(dataset->name);
        m_title->setText(shown.kind() == ViewKind::Orbits || layers.isEmpty()
                             ? shown.name
                             : shown.name + ": " + layers.join(", "));
        view->setAccessibleName(shown.name + " view");
        m_map->setVisible(shown.kind() == ViewKind::Terrain);
        m_map->setChecked(shown.camera.mode == CameraMode::Map);
        m_link->setChecked(shown.isLinked);
        m_mark->setBackgroundRole(m_id == m_workspace.activeView() ? QPalette::Highlight
                                                                   : QPalette::Window);
        m_bar->setVisible(hasBar);
        m_mark->setVisible(hasBar);
    }

    SceneView *view;

private:
    Workspace &m_workspace;
    int m_id;
    QToolBar *m_bar = new QToolBar;
    QLabel *m_title = createLabel();
    QWidget *m_mark = new QWidget;
    QAction *m_map;
    QAction *m_link;
};

ViewArea::ViewArea(Workspace &workspace) : QSplitter(Qt::Vertical), m_workspace(workspace)
{
    for (QSplitter *splitter : {static_cast<QSplitter *>(this), m_rows[0], m_rows[1]}) {
        splitter->setChildrenCollapsible(false);
        splitter->setHandleWidth(3);
    }
    setObjectName("views");
    for (QSplitter *row : m_rows)
        addWidget(row);
    connect(&workspace, &Workspace::activeViewChanged, this, &ViewArea::followViews);
    connect(&workspace, &Workspace::sceneChanged, this, &ViewArea::followViews);
    followViews();
}

SceneView &ViewArea::view(int id) const
{
    return *m_panes.at(id)->view;
}

void ViewArea::followViews()
{
    const Scene &scene = m_workspace.scene();
    const auto dropIfClosed = [&](const auto &entry) {
        if (scene.hasView(entry.first) && scene.view(entry.first).isOpen)
            return false;
        // Later, since its own button may have closed it.
        entry.second->hide();
        entry.second->deleteLater();
        return true;
    };
    bool hasChanged = std::erase_if(m_panes, dropIfClosed) > 0;
    for (const View &view : scene.views) {
        if (!view.isOpen || m_panes.contains(view.id))
            continue;
        hasChanged = true;
        const Pane *pane = m_panes[view.id] = new Pane(m_workspace, view.id);
        connect(pane->view, &SceneView::draftChanged, this, [this] {
            Q_EMIT draftChanged(std::ranges::any_of(
                m_panes, [](const auto &entry) { return entry.second->view->isDraft(); }));
        });
    }
    int place = 0;
    for (const auto &[id, pane] : m_panes) {
        pane->refresh(m_panes.size() > 1);
        if (hasChanged)
            m_rows.at(std::min(place / 2, 1))->insertWidget(place % 2, pane);
        ++place;
    }
    if (!hasChanged)
        return;
    m_rows[1]->setVisible(place > 2);
    for (QSplitter *splitter : {static_cast<QSplitter *>(this), m_rows[0], m_rows[1]})
        splitter->setSizes(QList<int>(splitter->count(), 10000));
}

void splitView(Workspace &workspace, int view)
{
    int added = view;
    workspace.edit("Split the view", [&](Scene &scene) {
        if (std::ranges::count(scene.views, true, &View::isOpen) >= Workspace::mostOpenViews)
            throw Error("The window holds four views. Close one first.");
        scene.view(view).isLinked = true;
        added = scene.splitView(view);
        // Two surveys of one place are split to be seen side by side.
        QList<int> terrains;
        for (const Dataset *dataset : scene.shownIn(view)) {
            if (dataset->terrain() && scene.terrainsAround(*dataset->terrain()).empty())
                terrains << dataset->id;
        }
        for (int i = 0;
             terrains.size() == 2 && scene.view(view).kind() == ViewKind::Terrain && i < 2; ++i)
            std::ranges::find(scene.view(i == 0 ? added : view).layers, terrains[i],
                              &Layer::dataset)
                ->isVisible = false;
    });
    workspace.setActiveView(added);
}

void closeView(Workspace &workspace, int view)
{
    workspace.edit("Close the view", [&](Scene &scene) {
        if (std::ranges::count(scene.views, true, &View::isOpen) == 1)
            throw Error("The last view stays.");
        scene.closeView(view);
    });
}

void linkView(Workspace &workspace, int view, bool isLinked)
{
    workspace.edit(isLinked ? "Link the view" : "Unlink the view", [&](Scene &scene) {
        const auto leader = std::ranges::find_if(scene.views, [&](const View &other) {
            return other.isLinked && other.kind() == scene.view(view).kind();
        });
        scene.view(view).isLinked = isLinked;
        if (leader != scene.views.end())
            scene.followCamera(leader->id);
    });
}

} // namespace tellurion
