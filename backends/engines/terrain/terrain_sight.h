#pragma once

#include "backends/engines/terrain/terrain_placement.h"

namespace tellurion {

/// A camera in a terrain layer's frame, in metres.
struct TerrainCamera {
    glm::dvec3 eye{0};
    glm::dmat3 axes{1}; ///< the columns point right, up and backwards
    /// Screen coordinates are tangents of the angle off the axis.
    double focalPixels = 1; ///< pixels for each unit of them
    glm::dvec2 halfPicture{1};
    /// The part of the picture that is drawn. Detail depends on the whole picture only, so that the
    /// tiles of a poster agree.
    glm::dvec2 windowLow{-1};
    glm::dvec2 windowHigh{1};
};

/// What the split test needs to keep a terrain within `maxPixelError` for a camera.
SplitView splitViewOf(const TerrainPlacement &placement, const TerrainCamera &camera,
                      double maxPixelError);

} // namespace tellurion
