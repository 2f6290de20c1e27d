#pragma once

#include "core/terrain/grid_mapping.h"

namespace tellurion {

/// The plane that touches a body at one place of a grid, with x to the east and y to the north, in
/// metres. Places are projected onto it from the centre of the sphere that fits the body there, so
/// that every line of sight is straight. For a grid with no CRS it is the map's own plane.
class SightFrame {
public:
    struct Standpoint {
        glm::dvec2 place{};
        glm::dvec3 up{};
        /// The level axes: the first is as near x as can be.
        glm::dmat2x3 level{};
        glm::dmat2 steps{}; ///< to the next column and the next row, in metres along those axes
    };

    /// `place` is the grid's, and both outlast the frame. The origin has a place on the body, if
    /// the grid has.
    SightFrame(const GridDescription &grid, const GridPlace &place, GridPoint origin);

    double radiusMetres() const { return m_radiusMetres; }
    /// Empty off the globe, and further than 60° from the origin.
    std::optional<Standpoint> standAt(GridPoint point) const;
    /// Where a line of sight is over the plane, at a distance in the level plane of its start.
    glm::dvec2 placeSeen(const Standpoint &from, glm::dvec2 bearing, double metres) const;

    /// Only for a grid with a CRS.
    MapPoint lonLatAt(glm::dvec2 place) const;
    std::optional<GridPoint> pointAt(glm::dvec2 place) const;
    /// A body-fixed position, from the sphere's centre and along the frame's axes.
    glm::dvec3 toFrame(const glm::dvec3 &metres) const { return (metres - m_centre) * m_axes; }

private:
    std::optional<glm::dvec3> positionOf(GridPoint point) const;

    const GridDescription &m_grid;
    const GridPlace &m_place;
    MapPoint m_mapOrigin;
    double m_radiusMetres;
    glm::dmat3 m_axes{1};
    glm::dvec3 m_centre{};
};

} // namespace tellurion
