#pragma once

#include "core/geodata/point_set.h"

#include <glm/glm.hpp>

#include <functional>

namespace tellurion {

/// Gives NaN where there is no such place. Safe from any thread.
using PlaceFunction = std::function<glm::dvec3(MapPoint)>;

/// The same function, quicker for many points: bilinear on a lattice over their bounds, wherever
/// that misses by less than `tolerance` allows at such a result.
PlaceFunction interpolatedFor(const PointSet &points, PlaceFunction exact,
                              const std::function<glm::dvec3(const glm::dvec3 &)> &tolerance);

/// A point's column and row on a grid, within a 200th of a cell, and what its height gains on the
/// grid's vertical datum. If PROJ cannot convert heights, `refusal` says why and they gain nothing.
struct PointsOnGrid {
    /// Throws Error if the two cannot be matched.
    PointsOnGrid(const PointSet &points, const GridDescription &grid, Task &task);

    PlaceFunction find;
    QString refusal;
};

} // namespace tellurion
