#include "core/terrain/terrain_geometry.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <numbers>

namespace tellurion {
namespace {

constexpr double halfTurn = std::numbers::pi;

glm::dvec3 verticalAt(const GridDescription &grid, GridPoint point)
{
    const MapPoint lonLat = lonLatOf(grid, point).value_or(MapPoint{});
    return localAxes(glm::radians(lonLat.x), glm::radians(lonLat.y))[2];
}

} // namespace

glm::dmat3 localAxes(double longitude, double latitude)
{
    const glm::dvec3 east(-std::sin(longitude), std::cos(longitude), 0);
    const glm::dvec3 up(std::cos(latitude) * std::cos(longitude),
                        std::cos(latitude) * std::sin(longitude), std::sin(latitude));
    return {east, glm::cross(up, east), up};
}

bool canLieOnBody(const Georeference &georeference)
{
    return isPlaced({{}, 1, 1, georeference, {}});
}

TerrainGeometry::TerrainGeometry(const GridDescription &grid, TerrainFrame preferred) : m_grid(grid)
{
    const Georeference &g = grid.georeference;
    if (!g.isDegrees && (preferred == TerrainFrame::Map || !canLieOnBody(g))) {
        layFlat();
        return;
    }
    m_radiusMetres = g.equatorialRadiusMetres * (1 - g.flattening / 3);
    if (g.isDegrees && g.columnStep.x > 0 && g.columnStep.y == 0 && g.rowStep.x == 0)
        layByDegrees();
    else
        layAboutCentre();
}

void TerrainGeometry::layFlat()
{
    const Georeference &g = m_grid.georeference;
    const glm::dvec3 column = glm::dvec3(g.columnStep.x, g.columnStep.y, 0) * g.metresPerUnit;
    const glm::dvec3 row = glm::dvec3(g.rowStep.x, g.rowStep.y, 0) * g.metresPerUnit;
    m_chart.stepX = glm::length(column);
    m_chart.stepY = std::copysign(glm::length(row), glm::cross(column, row).z);
    m_chart.axes = {column / m_chart.stepX, row / m_chart.stepY, glm::dvec3(0, 0, 1)};
    m_chart.origin = glm::dvec3(g.origin.x, g.origin.y, 0) * g.metresPerUnit;
}

void TerrainGeometry::layByDegrees()
{
    const Georeference &g = m_grid.georeference;
    const std::int64_t turn = columnsPerTurn(m_grid);
    m_isGlobe = turn > 0;
    m_chart.firstX = glm::radians(g.origin.x);
    m_chart.firstY = glm::radians(g.origin.y);
    m_chart.stepX = m_isGlobe ? 2 * halfTurn / double(turn) : glm::radians(g.columnStep.x);
    m_chart.stepY = glm::radians(g.rowStep.y);
}

void TerrainGeometry::layAboutCentre()
{
    // The chart's equator runs along the middle row, where its cells are least distorted.
    const GridPoint centre = centreOf(m_grid);
    const glm::dvec3 up = verticalAt(m_grid, centre);
    const glm::dvec3 left = verticalAt(m_grid, {0, centre.row});
    const glm::dvec3 right = verticalAt(m_grid, {2 * centre.column, centre.row});
    const glm::dvec3 along = glm::normalize(right - left - up * glm::dot(right - left, up));
    const glm::dvec3 pole = glm::cross(up, along);
    const auto angleTowards = [&](const glm::dvec3 &axis, const glm::dvec3 &vertical) {
        return std::atan2(glm::dot(vertical, axis), glm::dot(vertical, up));
    };
    m_chart.axes = {up, along, pole};
    m_chart.stepX = (angleTowards(along, right) - angleTowards(along, left)) / (2 * centre.column);
    m_chart.stepY = (angleTowards(pole, verticalAt(m_grid, {centre.column, 2 * centre.row}))
                     - angleTowards(pole, verticalAt(m_grid, {centre.column, 0})))
                    / (2 * centre.row);
    m_chart.firstX = -centre.column * m_chart.stepX;
    m_chart.firstY = -centre.row * m_chart.stepY;
}

glm::dvec3 TerrainGeometry::position(MapPoint point, double heightMetres) const
{
    return positionAtGrid(toGrid(m_grid, point), heightMetres);
}

glm::dvec3 TerrainGeometry::positionAtGrid(GridPoint point, double heightMetres) const
{
    const double x = m_chart.firstX + point.column * m_chart.stepX;
    const double y = m_chart.firstY + point.row * m_chart.stepY;
    if (!isCurved())
        return m_chart.origin + m_chart.axes * glm::dvec3(x, y, heightMetres);
    const glm::dvec3 up = localAxes(x, std::clamp(y, -halfTurn / 2, halfTurn / 2))[2];
    return m_chart.axes * up * (m_radiusMetres + heightMetres);
}

TerrainGeometry::Location TerrainGeometry::locate(const glm::dvec3 &position) const
{
    glm::dvec3 local = glm::inverse(m_chart.axes) * (position - m_chart.origin);
    if (isCurved()) {
        const double middle = m_chart.firstX + centreOf(m_grid).column * m_chart.stepX;
        local = {middle + std::remainder(std::atan2(local.y, local.x) - middle, 2 * halfTurn),
                 std::atan2(local.z, std::hypot(local.x, local.y)),
                 glm::length(local) - m_radiusMetres};
    }
    const GridPoint grid{(local.x - m_chart.firstX) / m_chart.stepX,
                         (local.y - m_chart.firstY) / m_chart.stepY};
    return {grid, toMap(m_grid.georeference, grid), local.z};
}

glm::dmat3 TerrainGeometry::eastNorthUp(const glm::dvec3 &position) const
{
    if (!isCurved())
        return glm::dmat3(1);
    return localAxes(std::atan2(position.y, position.x),
                     std::atan2(position.z, std::hypot(position.x, position.y)));
}

TerrainGeometry::Sphere TerrainGeometry::boundingSphere(double lowMetres, double highMetres) const
{
    const Sphere body{glm::dvec3(0), m_radiusMetres + highMetres};
    if (m_isGlobe)
        return body;
    const GridPoint centre = centreOf(m_grid);
    Sphere sphere{positionAtGrid(centre, (lowMetres + highMetres) / 2), 0};
    // The point furthest from the centre is a corner, unless the grid spans half its body.
    for (const double column : {0.0, 2 * centre.column}) {
        for (const double row : {0.0, 2 * centre.row}) {
            for (const double height : {lowMetres, highMetres}) {
                const double reach =
                    glm::distance(sphere.centre, positionAtGrid({column, row}, height));
                sphere.radiusMetres = std::max(sphere.radiusMetres, reach);
            }
        }
    }
    const bool isWide = 2 * centre.column * m_chart.stepX > halfTurn;
    return isCurved() && (isWide || sphere.radiusMetres > body.radiusMetres) ? body : sphere;
}

} // namespace tellurion
