#include "core/io/vectors/vector_files.h"
#include "core/session/data_kinds.h"
#include "core/session/datasets.h"
#include "ui/panels/drawing_tool.h"
#include "ui/panels/panel.h"
#include "ui/views/journeys.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/saving.h"
#include "ui/window/source_dialog.h"
#include <QStyle>

#include <QAction>
#include <QHeaderView>
#include <QToolBar>
#include <QTreeWidget>

namespace tellurion {
namespace {

QString iconNameOf(const Dataset &dataset)
{
    if (dataset.recipe)
        return givesGrid(*dataset.recipe) ? "values" : "profile";
    return dataset.bodies()                               ? "orbits"
           : dataset.isDraped() || dataset.as<PointSet>() ? dataset.kind()
                                                          : "terrain";
}

/// The active view, and below it the scene's datasets from the top down. A box shows or hides one
/// in that view.
class LayersPanel : public QWidget {
public:
    explicit LayersPanel(Workspace &workspace) : m_workspace(workspace)
    {
        m_list->setTextElideMode(Qt::ElideMiddle);
        m_list->setEditTriggers(QAbstractItemView::EditKeyPressed
                                | QAbstractItemView::SelectedClicked);
        m_list->setColumnCount(2);
        m_list->setHeaderHidden(true);
        m_list->setRootIsDecorated(false);
        m_list->header()->setMinimumSectionSize(0);
        m_list->header()->setStretchLastSection(false);
        m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
        m_list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
        m_list->setContextMenuPolicy(Qt::ActionsContextMenu);
        auto *bar = new QToolBar;
        bar->setIconSize({16, 16});
        m_zoom = bar->addAction(lineIcon("find"), "Zoom to this terrain", this, [this] {
            flyToTerrain(m_workspace, m_workspace.activeView(), chosenId());
        });
        m_correct = bar->addAction(lineIcon("edit"), "Correct how it is read…", this,
                                   [this] { askForCorrection(m_workspace, window(), chosenId()); });
        m_remove = bar->addAction(lineIcon("close"), "Remove from the scene", this, [this] {
            const Dataset &dataset = *m_workspace.scene().dataset(chosenId());
            m_workspace.edit("Remove " + dataset.name,
                             [id = dataset.id](Scene &scene) { scene.remove(id); });
        });
        m_remove->setObjectName("removeLayer");
        m_remove->setShortcut(QKeySequence::Delete);
        m_remove->setShortcutContext(Qt::WidgetShortcut);
        m_list->addActions(bar->actions());
        addLayerActions(*bar);
        setLayout(createColumn({m_list, bar}, QMargins(4, 2, 4, 0), 0));

        connect(m_list, &QTreeWidget::itemChanged, this, &LayersPanel::takeItem);
        connect(m_list, &QTreeWidget::itemDoubleClicked, m_zoom, &QAction::trigger);
        connect(m_list, &QTreeWidget::currentItemChanged, this,
                [this] { m_workspace.selectDataset(chosenId()); });
        for (const auto signal : {&Workspace::sceneChanged, &Workspace::activeViewChanged,
                                  &Workspace::selectionChanged, &Workspace::resultsChanged})
            connect(&workspace, signal, this, &LayersPanel::showDatasets);
        showDatasets();
    }

    QSize sizeHint() const override { return {166, 130}; }

private:
    int chosenId() const
    {
        return m_list->currentItem() ? m_list->currentItem()->data(0, Qt::UserRole).toInt() : 0;
    }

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
        const auto addUse = [&](Use use, const QString &name, const QString &text,
                                const Suits &suits) {
            return addFor(
                [=](const Dataset &dataset) { return !dataset.files.isEmpty() && suits(dataset); },
                name, useNames().at(int(use)), text,
                [=, this](const Dataset &dataset) {
                    readAgain(m_workspace, window(), dataset, "as", useNames().at(int(use)));
                });
        };
        bar.addAction(addUse(Use::Values, "takeAsValues", "Colour the ground with its values",
                             [](const Dataset &one) { return one.terrain() || one.as<Image>(); }));
        bar.addAction(
            addUse(Use::Terrain, "takeAsTerrain", "Take its values as heights",
                   [](const Dataset &one) { return one.as<Values>() || one.as<Image>(); }));
        addUse(Use::Image, "takeAsImage", "Lay it on the ground as an image",
               [](const Dataset &one) { return one.terrain() || one.as<Values>(); });
        addUse(Use::Points, "takeAsPoints", "Take its rows as points with a value",
               [](const Dataset &one) {
                   return one.as<Vectors>() && !one.as<Vectors>()->has(Vectors::Kind::Shell)
                          && !one.as<Vectors>()->has(Vectors::Kind::Line);
               });
        bar.addAction(addFor([](const Dataset &one) { return bool(one.timeAxis); }, "keepStep",
                             "copy", "Keep this time step as a layer, to compare others with",
                             [this](const Dataset &dataset) {
                                 m_workspace.edit("Keep a time step", [&](Scene &scene) {
                                     scene.add(keptStepOf(dataset));
                                     for (View &view : scene.views)
                                         view.layers.back().isVisible = false;
                                 });
                             }));
        for (const int way : {1, -1}) {
            QAction *move =
                addFor([](const Dataset &one) { return !one.bodies(); },
                       way > 0 ? "raiseLayer" : "lowerLayer", way > 0 ? "raise" : "lower",
                       way > 0 ? "Raise" : "Lower",
                       [=, this](const Dataset &dataset) { moveLayer(dataset.id, way); });
            move->setShortcut(Qt::CTRL | (way > 0 ? Qt::Key_Up : Qt::Key_Down));
            move->setShortcutContext(Qt::WidgetShortcut);
        }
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

    void moveLayer(int id, int way)
    {
        m_workspace.edit(way > 0 ? "Raise a layer" : "Lower a layer", [&](Scene &scene) {
            std::vector<Layer> &layers = scene.view(m_workspace.activeView()).layers;
            const auto place = std::ranges::find(layers, id, &Layer::dataset) - layers.begin();
            if (place < std::ssize(layers) && place + way >= 0 && place + way < std::ssize(layers))
                std::swap(layers[place], layers[place + way]);
        });
    }

    void enableActions()
    {
        const Dataset *dataset = m_workspace.scene().dataset(chosenId());
        m_zoom->setEnabled(dataset && dataset->terrain());
        m_correct->setEnabled(dataset && !dataset->bodies() && !dataset->recipe
                              && !(dataset->isDraped() && dataset->files.isEmpty()));
        m_remove->setEnabled(dataset);
        for (const auto &[action, suits] : m_occasional)
            action->setVisible(dataset && suits(*dataset));
    }

    void takeItem(const QTreeWidgetItem *item)
    {
        const int id = item->data(0, Qt::UserRole).toInt();
        const QString name = item->text(0).trimmed();
        const bool isShown = item->checkState(0) == Qt::Checked;
        const bool isRenamed = name != item->data(1, Qt::UserRole + 1);
        m_workspace.edit(
            (isRenamed ? "Rename "
             : isShown ? "Show "
                       : "Hide ")
                + name,
            [&](Scene &scene) {
                View &view = scene.view(m_workspace.activeView());
                if (isRenamed
                    && (name.isEmpty()
                        || (id == 0 && std::ranges::count(scene.views, name, &View::name) > 0)))
                    throw Error("A name cannot be empty, or that of another view.");
                if (isRenamed)
                    id == 0 ? void(view.name = name) : scene.rename(id, name);
                else if (const auto layer = std::ranges::find(view.layers, id, &Layer::dataset);
                         layer != view.layers.end())
                    layer->isVisible = isShown;
            });
        showDatasets();
    }

    void showRow(QTreeWidgetItem &item, const Dataset &dataset, const QString &icon,
                 const QVariant &checked)
    {
        if (item.data(1, Qt::UserRole) != icon)
            item.setIcon(0, lineIcon(icon));
        item.setFlags(item.flags() | Qt::ItemIsEditable);
        item.setData(1, Qt::UserRole, icon);
        item.setData(1, Qt::UserRole + 1, dataset.name);
        item.setData(0, Qt::UserRole, dataset.id);
        item.setData(0, Qt::CheckStateRole, checked);
        item.setText(0, dataset.name);
        const Results &results = m_workspace.models().results;
        const auto answer = results.answer(dataset.id);
        const bool hasFailed = dataset.isMissing() || (answer && !answer->result);
        item.setText(1, results.progress(dataset.id) ? "…" : hasFailed ? "!" : "");
        item.setToolTip(0, "<p>" + dataset.name.toHtmlEscaped() + "</p>"
                               + (hasFailed || dataset.kind() == "result"
                                      ? ""
                                      : dataKindOf(dataset).describe(dataset).toHtmlEscaped()));
        if (dataset.id == m_workspace.selectedDataset() && m_list->currentItem() != &item)
            m_list->setCurrentItem(&item);
    }

    void showDatasets()
    {
        const QSignalBlocker blocker(m_list);
        const Scene &scene = m_workspace.scene();
        const View &view = scene.view(m_workspace.activeView());
        const auto placeOf = [&](const Dataset *dataset) {
            return std::ranges::find(view.layers, dataset->id, &Layer::dataset);
        };
        std::vector<const Dataset *> rows;
        for (const Dataset &dataset : scene.datasets)
            rows.push_back(&dataset);
        std::ranges::stable_sort(rows, {}, [&](const Dataset *one) {
            return placeOf(one) == view.layers.end() ? 1 : view.layers.begin() - placeOf(one);
        });
        while (m_list->topLevelItemCount() > std::ssize(rows) + 1)
            delete m_list->topLevelItem(m_list->topLevelItemCount() - 1);
        while (m_list->topLevelItemCount() <= std::ssize(rows))
            m_list->addTopLevelItem(new QTreeWidgetItem);
        showRow(*m_list->topLevelItem(0), {0, view.name, NoData()}, "viewpoint", {});
        for (int row = 0; row < std::ssize(rows); ++row) {
            const auto layer = placeOf(rows[row]);
            showRow(*m_list->topLevelItem(row + 1), *rows[row], iconNameOf(*rows[row]),
                    layer == view.layers.end() ? QVariant()
                    : layer->isVisible         ? Qt::Checked
                                               : Qt::Unchecked);
        }
        enableActions();
    }

    Workspace &m_workspace;
    QTreeWidget *m_list = named(new QTreeWidget, "layerList", "Layers");
    QAction *m_zoom;
    QAction *m_correct;
    QAction *m_remove;
    std::vector<std::pair<QAction *, Suits>> m_occasional;
};

} // namespace

Panel layersPanel()
{
    return {"layers", "Layers", Qt::LeftDockWidgetArea, 0, createPanel<LayersPanel>};
}

} // namespace tellurion
