#pragma once

#include "ui/render/frame.h"

namespace tellurion {

class Overlay;

/// Plain text beside a place in the world.
struct Label {
    glm::dvec3 world;
    QString text;
    QColor color = {};
    double clearPoints = 0; ///< the radius of what it names
};

/// Paints labels in order, to the right or else the left of their places, and leaves out those
/// that would touch an earlier one, what that names, or one of the areas `taken`.
void paintLabels(Overlay &overlay, const Projection &projection, const std::vector<Label> &labels,
                 std::vector<QRectF> taken);

/// In km, or in au from a hundredth of one.
QString distanceText(double metres, int digits = 4);
/// A bar at the bottom left, true at the distance of what the camera looks at. Returns its area.
QRectF paintDistanceScale(Overlay &overlay, const Projection &projection);

} // namespace tellurion
