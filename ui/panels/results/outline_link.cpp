#include "ui/panels/results/outline_link.h"

#include "core/geodata/projected_vectors.h"
#include "core/settings/layer_settings.h"
#include "core/stage/layer_style.h"

#include <QMenu>
#include <QPushButton>

namespace tellurion {

void linkToOutlines(ResultPage &page, TableView &view)
{
    const std::vector<Dataset> inside = page.question().inputs.value("inside");
    if (inside.empty())
        return;
    Workspace &workspace = page.workspace();
    const auto restyle = [&workspace, id = inside.front().id](const QString &key,
                                                              const QString &value) {
        workspace.edit(
            QString("Set ") + settingSpec(key).label,
            [&](Scene &scene) {
                if (Dataset *outlines = scene.dataset(id))
                    outlines->settings.set(key, value);
                if (key == setting::layerColorBy.key)
                    greyTerrainUnderValues(scene);
            },
            key);
    };
    QObject::connect(
        view.selectionModel(), &QItemSelectionModel::selectionChanged, &view, [&view, restyle] {
            const std::optional<std::size_t> row = view.chosenRow();
            restyle(setting::layerHighlight.key,
                    row ? QString::fromStdString(view.table()["feature"].text(*row)) : "none");
        });
    QObject::connect(
        &workspace, &Workspace::clicked, &view,
        [&workspace, &view, vectors = inside.front().as<Vectors>()](const Pointer &pointer) {
            const Dataset *ground =
                pointer.ground ? workspace.scene().dataset(pointer.ground->dataset) : nullptr;
            if (!ground)
                return;
            workspace.attempt([&] {
                Task unheard;
                const GridDescription &grid = ground->ground()->description();
                const std::optional<std::uint32_t> feature =
                    projectOnto(*vectors, grid, unheard)
                        .featureAt(toGrid(grid, pointer.ground->point));
                const std::vector<double> &numbers = view.table()["feature"].cells;
                const auto row = std::ranges::find(numbers, feature ? *feature + 1.0 : 0);
                row == numbers.end() ? view.clearSelection()
                                     : view.chooseRow(row - numbers.begin());
            });
        });

    const std::shared_ptr<const Vectors> joined = page.result().outlines;
    if (!joined)
        return;
    auto *columns = new QMenu(&page);
    for (const QString &field : joined->fields.mid(inside.front().as<Vectors>()->fields.size()))
        columns
            ->addAction(titleOfKey(field), &page,
                        [=] { restyle(setting::layerColorBy.key, field); })
            ->setObjectName("colorBy " + field);
    page.addButton("Colour the outlines", "colorOutlines", "By a column of this table", [] {})
        ->setMenu(columns);
}

} // namespace tellurion
