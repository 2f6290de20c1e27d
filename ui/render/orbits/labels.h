#pragma once

#include "ui/render/frame.h"
#include <QLineF>
#include <span>

namespace tellurion {

class Overlay;

/// Plain text beside a place in the world.
struct Label {
    glm::dvec3 world;
    QString text;
    QColor color = {};
    double clearPoints = 0;   ///< the radius of what it names
    bool isEssential = false; ///< in a crowd it stands off, with a line to its place
};

/// Paints labels in order, each on the side of its place where it covers the fewest `lines` and
/// other places. Leaves out those that find no room beside the earlier ones and the areas `taken`.
/// Returns the area of each, which is null if it was left out.
std::vector<QRectF> paintLabels(Overlay &overlay, const Projection &projection,
                                const std::vector<Label> &labels, std::vector<QRectF> taken,
                                std::span<const QLineF> lines = {});

/// In km, or in au from a hundredth of one.
QString distanceText(double metres, int digits = 4);
/// A bar at the bottom left, true at the distance of what the camera looks at. Returns its area.
QRectF paintDistanceScale(Overlay &overlay, const Projection &projection);

} // namespace tellurion
