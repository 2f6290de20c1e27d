#include "ui/docks.h"

#include "ui/panels/panel.h"
#include "ui/workspace/workspace.h"

#include <QDockWidget>
#include <QEvent>
#include <QMenu>
#include <QTabBar>

namespace tellurion {
namespace {

/// Of the set of docks. A layout of another is not restored.
constexpr int layoutVersion = 3;

} // namespace

Docks::Docks(QMainWindow &window, Workspace &workspace) : QObject(&window), m_window(window)
{
    window.installEventFilter(this);
    window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    std::vector<Panel> panels = allPanels();
    std::ranges::stable_sort(panels, {}, &Panel::order);
    for (const Panel &panel : panels)
        add(panel.id, panel.title, panel.area, panel.create(workspace),
            panel.isWanted ? std::bind_front(panel.isWanted, std::cref(workspace))
                           : std::function<bool()>());
    for (const auto signal : {&Workspace::sceneChanged, &Workspace::resultsChanged,
                              &Workspace::selectionChanged, &Workspace::activeViewChanged})
        connect(&workspace, signal, this, [this] { follow(false); });
    connect(&workspace, &Workspace::selectionChanged, this, [this, &workspace] {
        if (workspace.selectedDataset() != 0)
            m_window.findChild<QDockWidget *>("inspector")->raise();
    });
}

QDockWidget *Docks::add(const QString &id, const QString &title, Qt::DockWidgetArea area,
                        QWidget *widget, std::function<bool()> isWanted)
{
    auto *dock = new QDockWidget(title, &m_window);
    dock->setObjectName(id);
    dock->setWidget(widget);
    const auto first = std::ranges::find(m_entries, area, [this](const Entry &entry) {
        return m_window.dockWidgetArea(entry.dock);
    });
    m_window.addDockWidget(area, dock);
    if (first != m_entries.end())
        m_window.tabifyDockWidget(first->dock, dock);
    m_entries.push_back({dock, title, std::move(isWanted)});
    return dock;
}

void Docks::show(const QString &id) const
{
    auto *dock = m_window.findChild<QDockWidget *>(id);
    dock->show();
    dock->raise();
}

void Docks::settle()
{
    for (auto entry = m_entries.rbegin(); entry != m_entries.rend(); ++entry) {
        const Qt::DockWidgetArea area = m_window.dockWidgetArea(entry->dock);
        entry->dock->raise();
        if (area == Qt::BottomDockWidgetArea)
            m_window.resizeDocks({entry->dock}, {200}, Qt::Vertical);
        else
            m_window.resizeDocks({entry->dock}, {area == Qt::LeftDockWidgetArea ? 166 : 246},
                                 Qt::Horizontal);
    }
    for (const Entry &entry : m_entries) {
        if (m_window.dockWidgetArea(entry.dock) == Qt::BottomDockWidgetArea)
            entry.dock->hide();
    }
    m_firstLayout = layout();
    follow(true);
}

bool Docks::eventFilter(QObject *, QEvent *event)
{
    if (event->type() == QEvent::LayoutRequest) {
        for (QTabBar *tabs : m_window.findChildren<QTabBar *>(Qt::FindDirectChildrenOnly))
            tabs->setAccessibleName("Docks");
    }
    return false;
}

void Docks::follow(bool isAfresh)
{
    // Of several that come together, the first ends up in front.
    for (auto one = m_entries.rbegin(); one != m_entries.rend(); ++one) {
        const bool isWanted = one->isWanted && one->isWanted();
        if (!one->isWanted || (std::exchange(one->wasWanted, isWanted) == isWanted && !isAfresh))
            continue;
        one->dock->setVisible(isWanted);
        if (isWanted && m_window.dockWidgetArea(one->dock) == Qt::BottomDockWidgetArea) {
            one->dock->raise();
            m_window.resizeDocks({one->dock}, {one->dock->objectName() == "start" ? 118 : 200},
                                 Qt::Vertical);
        }
    }
}

void Docks::addTogglesTo(QMenu &menu) const
{
    for (const Entry &entry : m_entries) {
        QDockWidget *dock = entry.dock;
        QAction *action = menu.addAction(entry.title, dock, [dock] {
            const bool isInFront = !dock->widget()->visibleRegion().isEmpty();
            dock->setVisible(!isInFront);
            dock->raise();
            if (!isInFront)
                dock->widget()->setFocus();
        });
        action->setObjectName(dock->objectName() + "Dock");
        action->setCheckable(true);
        connect(&menu, &QMenu::aboutToShow, action,
                [=] { action->setChecked(!dock->widget()->visibleRegion().isEmpty()); });
    }
}

QByteArray Docks::layout() const
{
    return m_window.saveState(layoutVersion);
}

void Docks::restore(const QByteArray &layout)
{
    m_window.restoreState(layout, layoutVersion);
    follow(true);
}

} // namespace tellurion
