#pragma once

#include "ui/workspace/workspace.h"

#include <QPushButton>

namespace tellurion {

/// Changes the measurements, and ties them to the terrain that is measured now.
void editMeasurements(Workspace &workspace, const std::function<void(Scene &)> &change);

/// The place under the pointer on one terrain, also where another lies over it.
std::optional<MapPoint> placeUnder(const Pointer &pointer, int dataset);

/// A button that, while it is down, gives drags on the terrain to a measurement. A drag that starts
/// on another terrain makes that the measured one.
class GroundTool : public QPushButton, private ViewTool {
public:
    enum class Shape {
        Point, ///< follows the pointer, and stays the tool
        Pair   ///< two points, by a drag or by two clicks; then the camera has the button back
    };

    /// `place` gets the first point and the present one.
    GroundTool(Workspace &workspace, const QString &label, Shape shape,
               std::function<void(Measurements &, MapPoint, MapPoint)> place);
    ~GroundTool() override;

private:
    void press(const Pointer &pointer) override;
    void drag(const Pointer &pointer) override;
    void release(const Pointer &pointer) override;
    void hideEvent(QHideEvent *event) override;
    void follow(const Pointer &pointer);

    Workspace &m_workspace;
    Shape m_shape;
    std::function<void(Measurements &, MapPoint, MapPoint)> m_place;
    std::optional<Pointer::Ground> m_start;
    QPointF m_startPosition;
    bool m_hasPlaced = false;
};

} // namespace tellurion
