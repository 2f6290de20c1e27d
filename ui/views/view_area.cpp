#include "ui/views/view_area.h"

#include "ui/views/camera_controls.h"
#include "ui/views/scene_view.h"
#include "ui/widgets/icons.h"

#include <QAction>
#include <QBoxLayout>

namespace tellurion {

ViewArea::ViewArea(Workspace &workspace, QWidget *parent)
    : QSplitter(parent), m_workspace(workspace)
{
    setChildrenCollapsible(false);
    setHandleWidth(3);
    for (int index = 0; index < ViewCount; ++index)
        addView(index);
    connect(&workspace, &Workspace::activeViewChanged, this, &ViewArea::markActive);
    markActive();
}

void ViewArea::addView(int index)
{
    auto *view = m_views.at(index) = new SceneView(m_workspace, index);
    new CameraControls(m_workspace, *view);
    connect(view, &SceneView::draftChanged, this, [this] {
        Q_EMIT draftChanged(std::any_of(m_views.begin(), m_views.end(), [](const SceneView *one) {
            return one->isVisible() && one->isDraft();
        }));
    });

    auto *mark = m_marks.at(index) = new QWidget;
    mark->setFixedHeight(2);
    mark->setAutoFillBackground(true);
    auto *pane = new QWidget;
    auto *layout = new QVBoxLayout(pane);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(mark);
    layout->addWidget(view);
    addWidget(pane);
    setStretchFactor(index, 1);

    auto *toggle = m_toggles.at(index) = new QAction(
        lineIcon(viewName(index)), index == TerrainView ? "&Terrain view" : "&Orbit view", this);
    toggle->setObjectName(viewName(index) + "Toggle");
    toggle->setShortcut(QKeySequence(QString("Ctrl+%1").arg(index + 1)));
    toggle->setCheckable(true);
    toggle->setChecked(true);
    connect(toggle, &QAction::triggered, this, [=, this](bool isShown) {
        showView(index, isShown);
        m_workspace.setActiveView(isShown ? index : 1 - index);
        markActive();
    });
}

void ViewArea::showViewsWithContent()
{
    for (int index = 0; index < ViewCount; ++index)
        showView(index, m_workspace.scene().hasContent(index) || index == m_workspace.activeView());
}

void ViewArea::showView(int index, bool isShown)
{
    m_toggles.at(index)->setChecked(isShown);
    if (widget(index)->isHidden() != isShown)
        return;
    widget(index)->setVisible(isShown);
    setSizes(QList<int>(ViewCount, width()));
}

void ViewArea::markActive()
{
    showView(m_workspace.activeView(), true);
    for (int index = 0; index < ViewCount; ++index)
        m_marks.at(index)->setBackgroundRole(index == m_workspace.activeView() ? QPalette::Highlight
                                                                               : QPalette::Window);
}

} // namespace tellurion
