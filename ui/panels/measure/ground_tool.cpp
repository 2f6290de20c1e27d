#include "ui/panels/measure/ground_tool.h"

#include "core/terrain/terrain.h"

#include <QApplication>

namespace tellurion {

void editMeasurements(Workspace &workspace, const std::function<void(Scene &)> &change)
{
    workspace.edit([&](Scene &scene) {
        if (const Dataset *measured = measuredDataset(scene)) {
            scene.measurements.terrain = measured->id;
            change(scene);
        }
    });
}

std::optional<MapPoint> placeUnder(const Pointer &pointer, int dataset)
{
    if (!pointer.ground || !pointer.world)
        return {};
    for (const PlacedTerrain &placed : pointer.drawn->stage.terrains) {
        if (placed.dataset != dataset)
            continue;
        const auto location = placed.geometry.locate(placed.pose.toLocal(*pointer.world));
        if (contains(placed.terrain->description(), location.grid))
            return location.map;
    }
    return {};
}

GroundTool::GroundTool(Workspace &workspace, const QString &label, Shape shape,
                       std::function<void(Measurements &, MapPoint, MapPoint)> place)
    : QPushButton(label), m_workspace(workspace), m_shape(shape), m_place(std::move(place))
{
    setCheckable(true);
    connect(this, &QPushButton::clicked, this,
            [this](bool isDown) { m_workspace.setTool(isDown ? this : nullptr); });
    connect(&workspace, &Workspace::toolChanged, this, [this] {
        setChecked(m_workspace.tool() == this);
        m_start.reset();
    });
    // Between two clicks, the shape follows the pointer as it would in a drag.
    connect(&workspace, &Workspace::pointerMoved, this, [this](const Pointer &pointer) {
        if (QApplication::mouseButtons() == Qt::NoButton)
            follow(pointer);
    });
}

GroundTool::~GroundTool()
{
    if (m_workspace.tool() == this)
        m_workspace.setTool(nullptr);
}

void GroundTool::hideEvent(QHideEvent *)
{
    if (m_workspace.tool() == this)
        m_workspace.setTool(nullptr);
}

void GroundTool::press(const Pointer &pointer)
{
    drag(pointer);
}

/// A drag that begins beside the terrain starts where it comes onto it.
void GroundTool::drag(const Pointer &pointer)
{
    const Dataset *measured = measuredDataset(m_workspace.scene());
    if (!m_start && measured && pointer.ground) {
        for (const int dataset : {measured->id, pointer.ground->dataset}) {
            if (const std::optional<MapPoint> place = placeUnder(pointer, dataset);
                place && !m_start)
                m_start = {dataset, *place};
        }
        m_startPosition = pointer.position;
        m_hasPlaced = false;
    }
    follow(pointer);
}

void GroundTool::follow(const Pointer &pointer)
{
    if (!m_start)
        return;
    const std::optional<MapPoint> place = placeUnder(pointer, m_start->dataset);
    const bool hasMoved =
        (pointer.position - m_startPosition).manhattanLength() >= QApplication::startDragDistance();
    if (!place || (m_shape == Shape::Pair && !hasMoved))
        return;
    m_hasPlaced = true;
    editMeasurements(m_workspace, [&](Scene &scene) {
        scene.measurements.moveTo(m_start->dataset);
        m_place(scene.measurements, m_start->point, *place);
    });
}

void GroundTool::release(const Pointer &pointer)
{
    follow(pointer);
    if (m_shape == Shape::Point)
        m_start.reset();
    else if (m_start && m_hasPlaced)
        m_workspace.setTool(nullptr);
}

} // namespace tellurion
