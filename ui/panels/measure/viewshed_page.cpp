#include "core/terrain/terrain.h"
#include "ui/panels/measure/ground_tool.h"
#include "ui/panels/measure/measure_page.h"

#include <QDoubleSpinBox>
#include <QFormLayout>

namespace tellurion {
namespace {

/// An observer who was never placed on this terrain starts in its middle.
void bringObserverOntoTerrain(Scene &scene)
{
    const GridDescription &grid = measuredDataset(scene)->terrain()->description();
    MapPoint &point = scene.measurements.observer.point;
    if (!contains(grid, toGrid(grid, point)))
        point = toMap(grid.georeference, centreOf(grid));
}

class ViewshedPage : public MapPage {
public:
    explicit ViewshedPage(Workspace &workspace)
        : MapPage(workspace, Measurements::Map::Viewshed, "viewshed"),
          m_eye(createMetresBox(
              "viewshedEye", Limits{"", 0, 1e8},
              "The observer's eye above the ground, in metres.",
              [](Measurements &m, double metres) { m.observer.heightMetres = metres; })),
          m_target(createMetresBox(
              "viewshedTarget", Limits{"", 0, 1e8},
              "What is looked for, above its own ground, in metres.",
              [](Measurements &m, double metres) { m.observer.targetHeightMetres = metres; })),
          m_radius(createMetresBox("viewshedRadius", Limits{"", 0, 1e8},
                                   "How far the observer looks, in metres. 0 is no limit.",
                                   [](Measurements &m, double metres) {
                                       m.observer.radiusMetres =
                                           metres > 0 ? std::optional(metres) : std::nullopt;
                                   }))
    {
        auto *place = new GroundTool(workspace, "Place observer", GroundTool::Shape::Point,
                                     [](Measurements &measurements, MapPoint, MapPoint point) {
                                         measurements.observer.point = point;
                                         measurements.map = Measurements::Map::Viewshed;
                                     });
        place->setObjectName("viewshedPlace");
        place->setToolTip(
            "Click or drag on the terrain. Escape gives the mouse back to the camera.");
        m_radius->setSpecialValueText("no limit");
        m_radius->setDecimals(0);
        addRow({place,
                createSwitch("Show", "Colour what the observer sees.", bringObserverOntoTerrain)});
        auto *form = new QFormLayout;
        form->addRow("Eye height", m_eye);
        form->addRow("Target height", m_target);
        form->addRow("Radius", m_radius);
        column()->addLayout(form);
        addFooter();
        column()->addStretch();
    }

private:
    void refresh() override
    {
        const Observer &observer = measurements().observer;
        showValue(m_eye, observer.heightMetres);
        showValue(m_target, observer.targetHeightMetres);
        showValue(m_radius, observer.radiusMetres.value_or(0));
        const ResultMap *found = result();
        if (!found) {
            refreshFooter("Press Place observer, then click or drag on the terrain.");
            return;
        }
        const ViewshedSummary &seen = found->viewshed;
        refreshFooter(
            QString("%1 of %2 is visible (%3%), from an eye at %4.")
                .arg(areaText(seen.visibleSquareMetres), areaText(seen.examinedSquareMetres),
                     QString::number(100 * seen.visibleSquareMetres / seen.examinedSquareMetres,
                                     'f', 1),
                     lengthText(seen.eyeMetres)));
    }

    QDoubleSpinBox *m_eye;
    QDoubleSpinBox *m_target;
    QDoubleSpinBox *m_radius;
};

} // namespace

MeasurePage *createViewshedPage(Workspace &workspace)
{
    return new ViewshedPage(workspace);
}

} // namespace tellurion
