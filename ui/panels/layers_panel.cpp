#include "core/terrain/terrain.h"
#include "ui/panels/panel.h"
#include "ui/views/journeys.h"
#include "ui/widgets/icons.h"
#include "ui/window/source_dialog.h"
#include "ui/window_words.h"

#include <QAction>
#include <QBoxLayout>
#include <QHeaderView>
#include <QToolBar>
#include <QTreeWidget>

namespace tellurion {
namespace {

QString sizeText(const Dataset &dataset)
{
    if (dataset.terrain())
        return QString("%1×%2").arg(dataset.terrain()->columns()).arg(dataset.terrain()->rows());
    if (dataset.bodies()) {
        const qulonglong count = dataset.bodies()->size();
        return QLocale(QLocale::English).toString(count) + (count == 1 ? " body" : " bodies");
    }
    return "file missing";
}

/// The scene's datasets. A terrain's box shows or hides it in the active view.
class LayersPanel : public QWidget {
public:
    explicit LayersPanel(Workspace &workspace) : m_workspace(workspace), m_list(new QTreeWidget)
    {
        m_list->setObjectName("layerList");
        m_list->setColumnCount(2);
        m_list->setHeaderHidden(true);
        m_list->setRootIsDecorated(false);
        m_list->header()->setStretchLastSection(false);
        m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
        m_list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
        m_list->setContextMenuPolicy(Qt::ActionsContextMenu);
        auto *bar = new QToolBar;
        bar->setOrientation(Qt::Vertical);
        bar->setIconSize({16, 16});
        m_zoom = bar->addAction(lineIcon("find"), "Zoom to this terrain", this,
                                &LayersPanel::zoomToChosen);
        m_correct = bar->addAction(lineIcon("edit"), "Correct how it is read…", this,
                                   [this] { askForCorrection(m_workspace, window(), chosenId()); });
        m_remove = bar->addAction(lineIcon("close"), "Remove from the scene", this, [this] {
            m_workspace.edit([id = chosenId()](Scene &scene) { scene.remove(id); });
        });
        bar->setMinimumHeight(bar->sizeHint().height());
        m_list->addActions(bar->actions());
        auto *layout = new QHBoxLayout(this);
        layout->setContentsMargins(4, 2, 0, 2);
        layout->setSpacing(0);
        layout->addWidget(m_list);
        layout->addWidget(bar);

        connect(m_list, &QTreeWidget::itemChanged, this, &LayersPanel::takeVisibility);
        connect(m_list, &QTreeWidget::itemDoubleClicked, m_zoom, &QAction::trigger);
        connect(m_list, &QTreeWidget::currentItemChanged, this, &LayersPanel::enableActions);
        connect(&workspace, &Workspace::sceneChanged, this, &LayersPanel::showDatasets);
        connect(&workspace, &Workspace::activeViewChanged, this, &LayersPanel::showDatasets);
        showDatasets();
    }

    QSize sizeHint() const override { return {300, 100}; }

private:
    int chosenId() const
    {
        return m_list->currentItem() ? m_list->currentItem()->data(0, Qt::UserRole).toInt() : 0;
    }

    void zoomToChosen() { flyToTerrain(m_workspace, m_workspace.activeView(), chosenId()); }

    void enableActions()
    {
        const Dataset *dataset = m_workspace.scene().dataset(chosenId());
        m_zoom->setEnabled(dataset && dataset->terrain());
        m_correct->setEnabled(dataset && !dataset->bodies());
        m_remove->setEnabled(dataset);
        m_workspace.selectDataset(chosenId());
    }

    void takeVisibility(const QTreeWidgetItem *item)
    {
        m_workspace.edit([&](Scene &scene) {
            for (Layer &layer : scene.views.at(m_workspace.activeView()).layers) {
                if (layer.dataset == item->data(0, Qt::UserRole).toInt())
                    layer.isVisible = item->checkState(0) == Qt::Checked;
            }
        });
    }

    void showDataset(QTreeWidgetItem &item, const Dataset &dataset)
    {
        if (item.data(0, Qt::UserRole) != dataset.id || item.text(1) != sizeText(dataset))
            item.setIcon(0, lineIcon(dataset.bodies() ? "orbits" : "terrain"));
        item.setData(0, Qt::UserRole, dataset.id);
        item.setText(0, dataset.name);
        item.setText(1, sizeText(dataset));
        QString tip = "<p>" + dataset.source.argument.toHtmlEscaped() + "</p>";
        for (const Assumption &assumption : dataset.assumptions)
            tip += "<p>" + inWindowWords(assumption.warning).toHtmlEscaped() + "</p>";
        item.setToolTip(0, tip);
        QVariant checked;
        for (const Layer &layer : m_workspace.scene().views.at(m_workspace.activeView()).layers) {
            if (layer.dataset == dataset.id)
                checked = layer.isVisible ? Qt::Checked : Qt::Unchecked;
        }
        item.setData(0, Qt::CheckStateRole, checked);
    }

    void showDatasets()
    {
        const QSignalBlocker blocker(m_list);
        const std::vector<Dataset> &datasets = m_workspace.scene().datasets;
        while (m_list->topLevelItemCount() > int(datasets.size()))
            delete m_list->topLevelItem(int(datasets.size()));
        for (int row = 0; row < int(datasets.size()); ++row) {
            if (row == m_list->topLevelItemCount())
                m_list->addTopLevelItem(new QTreeWidgetItem);
            showDataset(*m_list->topLevelItem(row), datasets[row]);
        }
        enableActions();
    }

    Workspace &m_workspace;
    QTreeWidget *m_list;
    QAction *m_zoom;
    QAction *m_correct;
    QAction *m_remove;
};

} // namespace

Panel layersPanel()
{
    return {"layers", "Layers", Qt::RightDockWidgetArea, -1,
            [](Workspace &workspace) -> QWidget * { return new LayersPanel(workspace); }};
}

} // namespace tellurion
