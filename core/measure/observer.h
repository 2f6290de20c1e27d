#pragma once

#include "core/terrain/georeference.h"

#include <optional>

namespace tellurion {

/// Who looks, in a viewshed.
struct Observer {
    MapPoint point;                ///< the observer stands on the nearest sample
    double heightMetres = 2;       ///< of the eye above the ground
    double targetHeightMetres = 0; ///< of what is looked for, above its own ground
    std::optional<double> radiusMetres = {};
    /// The bending of light as a fraction of the body's curvature. Empty is 1/7 on the Earth, and 0
    /// elsewhere; 1 is a flat world.
    std::optional<double> refraction = {};

    bool operator==(const Observer &) const = default;
};

} // namespace tellurion
