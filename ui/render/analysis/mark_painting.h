#pragma once

#include "core/stage/ground_marks.h"
#include "ui/render/frame.h"

namespace tellurion {

class Overlay;

/// Where a place on the ground is in the picture, in points. Empty behind the eye, on the far side
/// of a globe, and over missing data.
std::optional<QPointF> projectMark(const Projection &projection, const PlacedTerrain &placed,
                                   const ProfileSample &mark);

/// Paints the profile from A to B, the region's outline and the observer. Hills do not hide them.
void paintMarks(Overlay &overlay, const Projection &projection, const PlacedTerrain &placed,
                const GroundMarks &marks);

} // namespace tellurion
