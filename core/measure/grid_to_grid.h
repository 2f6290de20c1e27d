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
    /// Empty, unless the grids are on different bodies or have nothing to match them by.
    static QString whyUnmatched(const GridDescription &from, const GridDescription &to);

    /// Throws Error with whyUnmatched. Warns of what it assumes.
    GridToGrid(GridDescription from, GridDescription to, Task &task);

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
