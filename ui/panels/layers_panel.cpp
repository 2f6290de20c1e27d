#include "core/io/vectors/vector_files.h"
#include "core/session/datasets.h"
#include "core/terrain/terrain.h"
#include "ui/panels/drawing_tool.h"
#include "ui/panels/panel.h"
#include "ui/views/journeys.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/saving.h"
#include "ui/window/source_dialog.h"
#include "ui/workspace/window_words.h"

#include <QAction>
#include <QBoxLayout>
#include <QHeaderView>
#include <QToolBar>
#include <QTreeWidget>

namespace tellurion {
namespace {

QString sizeText(const Dataset &dataset)
{
    if (const auto grid = gridOf(dataset.data))
        return QString("%1×%2").arg(grid->columns()).arg(grid->rows())
               + (dataset.timeAxis ? QString("×%1").arg(dataset.timeAxis->dates.size()) : "");
    if (const auto vectors = dataset.as<Vectors>())
        return QLocale(QLocale::English).toString(qulonglong(vectors->featureCount))
               + (vectors->featureCount == 1 ? " feature" : " features");
    if (dataset.bodies()) {
        const qulonglong count = dataset.bodies()->size();
        return QLocale(QLocale::English).toString(count) + (count == 1 ? " body" : " bodies");
    }
    return "file missing";
}

QString iconNameOf(const Dataset &dataset)
{
    return dataset.bodies()        ? "orbits"
           : dataset.as<Values>()  ? "values"
           : dataset.as<Image>()   ? "image"
           : dataset.as<Vectors>() ? "vectors"
                                   : "terrain";
}

/// The scene's datasets, and the tools that draw more. A box shows or hides one in the active view.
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
        bar->setIconSize({16, 16});
        m_zoom = bar->addAction(lineIcon("find"), "Zoom to this terrain", this,
                                &LayersPanel::zoomToChosen);
        m_correct = bar->addAction(lineIcon("edit"), "Correct how it is read…", this,
                                   [this] { askForCorrection(m_workspace, window(), chosenId()); });
        m_remove = bar->addAction(lineIcon("close"), "Remove from the scene", this, [this] {
            m_workspace.edit([id = chosenId()](Scene &scene) { scene.remove(id); });
        });
        m_list->addActions(bar->actions());
        addLayerActions(*bar);
        bar->addSeparator();
        new DrawingTool(workspace, *bar);
        auto *layout = new QVBoxLayout(this);
        layout->setContentsMargins(4, 2, 4, 0);
        layout->setSpacing(0);
        layout->addWidget(m_list);
        layout->addWidget(bar);

        connect(m_list, &QTreeWidget::itemChanged, this, &LayersPanel::takeVisibility);
        connect(m_list, &QTreeWidget::itemDoubleClicked, m_zoom, &QAction::trigger);
        connect(m_list, &QTreeWidget::currentItemChanged, this,
                [this] { m_workspace.selectDataset(chosenId()); });
        connect(&workspace, &Workspace::sceneChanged, this, &LayersPanel::showDatasets);
        connect(&workspace, &Workspace::activeViewChanged, this, &LayersPanel::showDatasets);
        connect(&workspace, &Workspace::selectionChanged, this, &LayersPanel::showDatasets);
        showDatasets();
    }

    QSize sizeHint() const override { return {300, 130}; }

private:
    int chosenId() const
    {
        return m_list->currentItem() ? m_list->currentItem()->data(0, Qt::UserRole).toInt() : 0;
    }

    void zoomToChosen() { flyToTerrain(m_workspace, m_workspace.activeView(), chosenId()); }

    using Suits = std::function<bool(const Dataset &)>;

    /// It is there only while a dataset that it suits is chosen.
    QAction *addFor(const Suits &suits, const QString &name, const QString &icon,
                    const QString &text, const std::function<void(const Dataset &)> &run)
    {
        QAction *action = m_list->addAction(lineIcon(icon), text, this, [=, this] {
            run(Dataset(*m_workspace.scene().dataset(chosenId())));
        });
        action->setObjectName(name);
        m_occasional.emplace_back(action, suits);
        return action;
    }

    void addLayerActions(QToolBar &bar)
    {
        const auto isVectors = [](const Dataset &dataset) { return bool(dataset.as<Vectors>()); };
        const auto hasLine = [](const Dataset &dataset) {
            return dataset.as<Vectors>() && dataset.as<Vectors>()->has(Vectors::Kind::Line);
        };
        const auto addUse = [&](Use use, const QString &name, const QString &text,
                                const Suits &suits) {
            return addFor(
                [=](const Dataset &dataset) { return !dataset.files.isEmpty() && suits(dataset); },
                name, useNames().at(int(use)), text,
                [=, this](const Dataset &dataset) { takeAs(m_workspace, window(), dataset, use); });
        };
        bar.addAction(addUse(Use::Values, "takeAsValues", "Colour the ground with its values",
                             [](const Dataset &one) { return one.terrain() || one.as<Image>(); }));
        bar.addAction(
            addUse(Use::Terrain, "takeAsTerrain", "Take its values as heights",
                   [](const Dataset &one) { return one.as<Values>() || one.as<Image>(); }));
        addUse(Use::Image, "takeAsImage", "Lay it on the ground as an image",
               [](const Dataset &one) { return one.terrain() || one.as<Values>(); });
        bar.addAction(addFor([](const Dataset &one) { return bool(one.timeAxis); }, "keepStep",
                             "copy", "Keep this time step as a layer, to compare others with",
                             [this](const Dataset &dataset) {
                                 m_workspace.edit([&](Scene &scene) {
                                     scene.add(keptStepOf(dataset));
                                     for (View &view : scene.views)
                                         view.layers.back().isVisible = false;
                                 });
                             }));
        addFor(&Dataset::isDraped, "raiseLayer", "raise", "Bring to the top",
               [this](const Dataset &dataset) {
                   m_workspace.edit([&](Scene &scene) {
                       for (View &view : scene.views)
                           std::stable_partition(
                               view.layers.begin(), view.layers.end(),
                               [&](const Layer &layer) { return layer.dataset != dataset.id; });
                   });
               });
        bar.addAction(
            addFor(hasLine, "profileAlong", "profile", "Profile along its first line",
                   [this](const Dataset &dataset) { profileAlong(*dataset.as<Vectors>()); }));
        bar.addAction(addFor(
            isVectors, "saveGeoJson", "save", "Save as GeoJSON…", [this](const Dataset &dataset) {
                askAndSave(this, "Save vectors", dataset.name.section('/', 0, 0) + ".geojson",
                           "GeoJSON (*.geojson)", [&](const QString &path) {
                               writeGeoJson(path, *dataset.as<Vectors>());
                           });
            }));
        addFor(
            isDrawn, "removeLastFeature", "close", "Remove the last feature",
            [this](const Dataset &dataset) { DrawingTool::removeLast(m_workspace, dataset.id); });
    }

    void profileAlong(const Vectors &vectors)
    {
        m_workspace.edit([&](Scene &scene) {
            const Dataset *ground = measuredDataset(scene);
            if (!ground)
                throw Error("A profile needs a terrain.");
            Task warnedAlready;
            scene.measurements.terrain = ground->id;
            scene.measurements.profile =
                firstLineOf(vectors, ground->terrain()->description(), warnedAlready);
        });
    }

    void enableActions()
    {
        const Dataset *dataset = m_workspace.scene().dataset(chosenId());
        m_zoom->setEnabled(dataset && dataset->terrain());
        m_correct->setEnabled(dataset && !dataset->bodies()
                              && !(dataset->isDraped() && dataset->files.isEmpty()));
        m_remove->setEnabled(dataset);
        for (const auto &[action, suits] : m_occasional)
            action->setVisible(dataset && suits(*dataset));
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
        if (item.data(1, Qt::UserRole) != iconNameOf(dataset))
            item.setIcon(0, lineIcon(iconNameOf(dataset)));
        item.setData(1, Qt::UserRole, iconNameOf(dataset));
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
            if (datasets[row].id == m_workspace.selectedDataset())
                m_list->setCurrentItem(m_list->topLevelItem(row));
        }
        m_workspace.selectDataset(m_workspace.scene().dataset(m_workspace.selectedDataset())
                                      ? m_workspace.selectedDataset()
                                      : chosenId());
        enableActions();
    }

    Workspace &m_workspace;
    QTreeWidget *m_list;
    QAction *m_zoom;
    QAction *m_correct;
    QAction *m_remove;
    std::vector<std::pair<QAction *, Suits>> m_occasional;
};

} // namespace

Panel layersPanel()
{
    return {"layers", "Layers", Qt::RightDockWidgetArea, -1,
            [](Workspace &workspace) -> QWidget * { return new LayersPanel(workspace); }};
}

} // namespace tellurion
