#pragma once

#include "core/terrain/grid_mapping.h"

#include <glm/mat3x2.hpp>
#include <glm/vec3.hpp>

namespace tellurion {

class Task;

class Terrain;

/// `other` with its heights above the vertical datum of `base`: itself, unless both state one and
/// they differ. Throws Error if PROJ cannot convert them, or Cancelled.
std::shared_ptr<const Terrain> onVerticalDatumOf(const Terrain &base,
                                                 std::shared_ptr<const Terrain> other, Task &task);

/// Finds the places of one grid among the samples of another. Grids in one coordinate system are
/// matched by their map coordinates, and others by PROJ.
class GridToGrid {
public:
    /// Empty, unless the grids are on different bodies or have nothing to match them by.
    static QString whyUnmatched(const GridDescription &from, const GridDescription &to);

    /// Throws Error with whyUnmatched. Warns of what it assumes.
    GridToGrid(GridDescription from, GridDescription to, Task &task);

    /// Empty only for a place that is further outside `to` than `to` is wide. A longitude takes
    /// the turn nearest the middle of `to`.
    std::optional<GridPoint> operator()(GridPoint point) const;

    /// From the map coordinates of `from`. Empty only where a projection has no place.
    std::optional<GridPoint> anywhere(MapPoint point) const;
    /// Empty if the grids share a datum.
    std::optional<DatumShift> datumShift() const;

private:
    GridDescription m_from;
    GridDescription m_to;
    std::shared_ptr<const CrsTransform> m_transform; ///< null in one coordinate system
};

} // namespace tellurion
