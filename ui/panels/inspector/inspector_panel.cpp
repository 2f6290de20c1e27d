#include "ui/panels/inspector/page.h"
#include "ui/panels/panel.h"
#include "ui/workspace/style_keys.h"
#include "ui/workspace/workspace.h"

#include <QAbstractButton>
#include <QPointer>
#include <QScrollArea>
#include <QTabBar>
#include <QTabWidget>

namespace tellurion {
namespace {

/// The selection alone: its recipe, its style and what it is.
class InspectorPanel : public QTabWidget {
public:
    explicit InspectorPanel(Workspace &workspace) : m_workspace(workspace)
    {
        setDocumentMode(true);
        setAccessibleName("Inspector");
        setTabBarAutoHide(true);
        connect(&workspace, &Workspace::revealAsked, this, &InspectorPanel::reveal);
        tabBar()->setAccessibleName("Pages of the inspector");
        m_soon.setObjectName("panelRefresh");
        connect(&workspace, &Workspace::frameDrawn, &m_soon, &Delay::startIfIdle);
        connect(&workspace, &Workspace::resultsChanged, &m_soon, &Delay::startIfIdle);
        connect(this, &QTabWidget::currentChanged, &m_soon, &Delay::startIfIdle);
        for (const auto signal : {&Workspace::sceneChanged, &Workspace::selectionChanged,
                                  &Workspace::activeViewChanged})
            connect(&workspace, signal, this, &InspectorPanel::refresh);
        refresh();
    }

    QSize sizeHint() const override { return {246, 420}; }

private:
    void reveal(const QString &key)
    {
        parentWidget()->show();
        parentWidget()->raise();
        auto *control = findChild<QWidget *>(key);
        for (int i = 0; control && i < count(); ++i) {
            if (!widget(i)->isAncestorOf(control))
                continue;
            setCurrentIndex(i);
            refresh();
            if (auto *more = widget(i)->findChild<QAbstractButton *>("advanced");
                more && !control->isVisible())
                more->setChecked(true);
            control->setFocus(Qt::TabFocusReason);
            QTimer::singleShot(0, control,
                               [control, scroll = static_cast<QScrollArea *>(widget(i))] {
                                   scroll->ensureWidgetVisible(control);
                               });
        }
    }

    void addPage(const QString &title, InspectorPage *page)
    {
        auto *scroll = new QScrollArea;
        page->layout()->setContentsMargins(6, 6, 6, 6);
        scroll->setWidget(page);
        scroll->setWidgetResizable(true);
        scroll->setFrameShape(QFrame::NoFrame);
        scroll->setFocusPolicy(Qt::NoFocus);
        scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        addTab(scroll, title);
    }

    void rebuild(const Dataset *dataset, const StyleKeys &keys)
    {
        // Later, since one of their controls may be what has caused this.
        while (QWidget *old = widget(0)) {
            removeTab(0);
            old->setParent(nullptr);
            old->deleteLater();
            m_retired << old;
        }
        const int id = dataset ? dataset->id : 0;
        if (dataset && dataset->recipe && findOperation(dataset->recipe->operation))
            addPage("Recipe", createRecipePage(m_workspace, id));
        if (!keys.usual.isEmpty())
            addPage(dataset ? "Style" : "View", createStylePage(m_workspace, id));
        if (dataset)
            addPage("Info", createInfoPage(m_workspace, id));
    }

    void refresh()
    {
        const Scene &scene = m_workspace.scene();
        const Dataset *dataset = scene.dataset(m_workspace.selectedDataset());
        const StyleKeys keys =
            styleKeysOf(scene, m_workspace.selectedDataset(), m_workspace.activeView());
        const std::tuple made(dataset ? dataset->id : 0,
                              dataset && dataset->recipe ? dataset->recipe->operation : QString(),
                              keys);
        if (std::exchange(m_madeFor, made) != made)
            rebuild(dataset, keys);
        if (parentWidget())
            parentWidget()->setWindowTitle(
                dataset ? dataset->name : "View: " + scene.view(m_workspace.activeView()).name);
        static_cast<InspectorPage *>(static_cast<QScrollArea *>(currentWidget())->widget())
            ->refresh();
    }

    Workspace &m_workspace;
    Delay m_soon{*this, 60, [this] { refresh(); }};
    std::tuple<int, QString, StyleKeys> m_madeFor{-1, {}, {}};
    /// Pages that wait to be deleted must still go before the workspace.
    struct Retired : QList<QPointer<QWidget>> {
        ~Retired() { qDeleteAll(*this); }
    } m_retired;
};

} // namespace

Panel inspectorPanel()
{
    return {"inspector", "Inspector", Qt::RightDockWidgetArea, 0, createPanel<InspectorPanel>};
}

} // namespace tellurion
