#pragma once

#include "core/terrain/smooth_field.h"

#include <glm/mat2x2.hpp>
#include <glm/vec3.hpp>

namespace tellurion {

/// A place on the ellipsoid of `georeference`, in body-fixed metres.
glm::dvec3 onEllipsoid(const Georeference &georeference, MapPoint lonLatDegrees);
/// The unit vector that points up at a place, and the place where it does.
glm::dvec3 verticalAt(MapPoint lonLatDegrees);
MapPoint lonLatOfVertical(const glm::dvec3 &vertical);

/// The two columns are the steps to the next column and to the next row, in metres to the true east
/// and north. NaN where the grid has no place on its body.
glm::dmat2 trueSteps(const GridDescription &grid, GridPoint point);

/// The sizes with which a grid is measured. Degrees are measured on the ellipsoid. A projection is
/// measured in its own plane, as a GIS does, if its scale is true within 1% over the whole grid
/// (UTM, national grids), and on the ellipsoid if not (Web Mercator).
class GroundScale {
public:
    explicit GroundScale(GridDescription grid);

    /// As trueSteps, but along the map's axes where the map's plane is used.
    glm::dmat2 stepsAt(GridPoint point) const;
    double cellAreaAt(GridPoint point) const;
    /// The same for many cells, within a part in 100,000.
    SmoothField cellAreasIn(const GridWindow &window) const;
    /// So many cells side by side may be given one area.
    std::int64_t columnsOfEvenArea() const;
    /// Whether areas change along a row too.
    bool followsProjection() const { return m_followsProjection; }

private:
    GridDescription m_grid;
    GridPlace m_place;
    bool m_followsProjection = false;
};

} // namespace tellurion
