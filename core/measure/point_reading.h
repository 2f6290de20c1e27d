#pragma once

#include "core/terrain/georeference.h"

#include <optional>

namespace tellurion {

class Terrain;

/// The ground at one place, from full-resolution samples. What is missing there is empty.
struct PointReading {
    MapPoint point;
    std::optional<MapPoint> lonLatDegrees;
    std::optional<double> heightMetres; ///< bilinear
    /// Of the nearest sample, by Horn's 3×3 differences; one-sided at an edge or a hole.
    std::optional<double> slopeDegrees;
    /// The bearing straight downhill, clockwise from the grid's north and from the true north.
    /// Empty on level ground too.
    std::optional<double> aspectDegrees;
    std::optional<double> trueAspectDegrees;
};

/// Throws Error, with the bounds, outside the grid. May wait for a file.
PointReading readPoint(const Terrain &terrain, MapPoint point);

} // namespace tellurion
