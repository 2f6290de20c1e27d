#include "core/measure/ground_scale.h"

#include "core/sky/sky.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

/// A projection's scale is nearly even over this.
constexpr double nodeMetres = 20e3;

glm::dmat2 stepsOn(const GridPlace &place, GridPoint point)
{
    const auto lonLat = [&](double columns, double rows) {
        return place.lonLatOf({point.column + columns, point.row + rows})
            .value_or(MapPoint{NAN, NAN});
    };
    // Short enough that a chord is its arc, even for the cells of a world map.
    constexpr double reach = 1.0 / 32;
    const glm::dmat3 toLocal = glm::transpose(eastNorthUp(lonLat(0, 0)));
    const auto step = [&](double columns, double rows) {
        return glm::dvec2(toLocal
                          * (place.figure().position(lonLat(columns, rows))
                             - place.figure().position(lonLat(-columns, -rows))))
               / (2 * reach);
    };
    return {step(reach, 0), step(0, reach)};
}

bool isScaleTrue(const GridDescription &grid)
{
    const glm::dmat2 plane = stepsInMetres(grid.georeference, 0);
    for (const double across : {0.0, 0.5, 1.0}) {
        for (const double down : {0.0, 0.5, 1.0}) {
            const glm::dmat2 ground =
                trueSteps(grid, {across * double(grid.columns - 1), down * double(grid.rows - 1)});
            for (const int axis : {0, 1}) {
                if (!(std::abs(glm::length(ground[axis]) / glm::length(plane[axis]) - 1) <= 0.01))
                    return false;
            }
        }
    }
    return true;
}

} // namespace

glm::dvec3 verticalAt(MapPoint lonLatDegrees)
{
    return eastNorthUp(lonLatDegrees)[2];
}

MapPoint lonLatOfVertical(const glm::dvec3 &vertical)
{
    return {glm::degrees(std::atan2(vertical.y, vertical.x)),
            glm::degrees(std::atan2(vertical.z, std::hypot(vertical.x, vertical.y)))};
}

glm::dvec3 onEllipsoid(const Georeference &georeference, MapPoint lonLatDegrees)
{
    return georeference.figure().position(lonLatDegrees);
}

glm::dmat2 trueSteps(const GridDescription &grid, GridPoint point)
{
    return stepsOn(GridPlace(grid), point);
}

GroundScale::GroundScale(GridDescription grid)
    : m_grid(std::move(grid)), m_place(m_grid),
      m_followsProjection(!m_grid.georeference.isDegrees && m_place && !isScaleTrue(m_grid))
{
}

glm::dmat2 GroundScale::stepsAt(GridPoint point) const
{
    if (!m_followsProjection)
        return stepsInMetres(m_grid.georeference, toMap(m_grid.georeference, point).y);
    // The corners of some world maps are off the globe.
    const glm::dmat2 steps = stepsOn(m_place, point);
    return std::isnan(glm::determinant(steps)) ? glm::dmat2(0) : steps;
}

std::int64_t GroundScale::columnsOfEvenArea() const
{
    const double cellMetres = middleCellOf(m_grid).columnMetres;
    return m_followsProjection ? std::int64_t(std::clamp(nodeMetres / cellMetres, 1.0, 1e9))
                               : m_grid.columns;
}

SmoothField GroundScale::cellAreasIn(const GridWindow &window) const
{
    const CellSize cell = middleCellOf(m_grid);
    const Georeference &g = m_grid.georeference;
    const glm::dvec2 spacing = m_followsProjection || (g.isDegrees && g.columnStep.y != 0)
                                   ? nodeMetres / glm::dvec2(cell.columnMetres, cell.rowMetres)
                                   : glm::dvec2(INFINITY, g.isDegrees ? 1 : INFINITY);
    return {window, spacing, [&](GridPoint point) { return cellAreaAt(point); }};
}

double GroundScale::cellAreaAt(GridPoint point) const
{
    const Georeference &g = m_grid.georeference;
    if (!g.isDegrees || g.rowStep.y == 0)
        return std::abs(glm::determinant(stepsAt(point)));
    // A cell ends at the pole, and the cosine of the latitude is averaged over the rest of it.
    const double latitude = toMap(g, point).y;
    const double height = std::abs(g.rowStep.y);
    const double south = std::max(latitude - height / 2, -90.0);
    const double north = std::min(latitude + height / 2, 90.0);
    return std::abs(glm::determinant(stepsInMetres(g, (south + north) / 2))) * 2
           * std::sin(glm::radians(std::max(north - south, 0.0) / 2)) / glm::radians(height);
}

} // namespace tellurion
