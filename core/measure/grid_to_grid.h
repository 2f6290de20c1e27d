#pragma once

#include "core/terrain/grid_mapping.h"

#include <glm/mat3x2.hpp>
#include <glm/vec3.hpp>

namespace tellurion {

class Task;

/// Finds the places of one grid among the samples of another. Grids in one coordinate system are
/// matched by their map coordinates, and others by longitude and latitude.
class GridToGrid {
public:
    /// Throws Error for grids on different bodies, or with nothing to match them by. Warns of what
    /// it assumes.
    GridToGrid(GridDescription from, GridDescription to, Task &task);

    /// Whether the mapping is affine but for whole turns of longitude.
    bool isAffine() const { return m_isAffine; }
    /// Empty only for a place that is further outside `to` than `to` is wide. A longitude takes
    /// the turn nearest the middle of `to`.
    std::optional<GridPoint> operator()(GridPoint point) const;

private:
    std::optional<GridPoint> projected(MapPoint lonLatDegrees) const;
    bool mapCoordinatesAgree() const;

    GridDescription m_from;
    GridDescription m_to;
    bool m_isAffine = true;
    glm::dvec3 m_centre{};   ///< the vertical in the middle of a projected `to`
    double m_reachChord = 0; ///< between unit verticals
    glm::dmat3x2 m_cellsPerMetre{};
};

} // namespace tellurion
