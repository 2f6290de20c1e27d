#include "core/terrain/terrain_geometry.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>

namespace tellurion {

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
    if (!grid.georeference.isDegrees && preferred == TerrainFrame::Map)
        return;
    // Headers round the step, and a globe must close.
    GridDescription closed = grid;
    const std::int64_t turn = columnsPerTurn(grid);
    m_isGlobe = turn > 0;
    if (m_isGlobe)
        closed.georeference.columnStep.x = 360 / double(turn);
    if (GridPlace place(closed); place)
        m_place = std::move(place);
}

double TerrainGeometry::radiusMetres() const
{
    return isCurved() ? figure().equatorialRadiusMetres * (1 - figure().flattening / 3) : 0;
}

glm::dvec3 TerrainGeometry::position(MapPoint point, double heightMetres) const
{
    return positionAtGrid(toGrid(m_grid, point), heightMetres);
}

MapPoint TerrainGeometry::nearestLonLat(GridPoint point) const
{
    const Georeference &g = m_grid.georeference;
    if (const double latitude = toMap(g, point).y; m_isGlobe && std::abs(latitude) > 90)
        point.row -= (latitude - std::copysign(90, latitude)) / g.rowStep.y;
    const GridPoint centre = centreOf(m_grid);
    constexpr int steps = 64;
    for (int step = 0; step <= steps; ++step) {
        const double share = double(step) / steps;
        if (const std::optional<MapPoint> found =
                m_place->lonLatOf({glm::mix(point.column, centre.column, share),
                                   glm::mix(point.row, centre.row, share)}))
            return *found;
    }
    return {};
}

glm::dvec3 TerrainGeometry::positionAtGrid(GridPoint point, double heightMetres) const
{
    if (isCurved())
        return figure().position(nearestLonLat(point), heightMetres);
    const Georeference &g = m_grid.georeference;
    const MapPoint map = toMap(g, point);
    return {map.x * g.metresPerUnit, map.y * g.metresPerUnit, heightMetres};
}

std::optional<glm::dvec3> TerrainGeometry::onDatum(GridPoint point) const
{
    if (!isCurved())
        return positionAtGrid(point, 0);
    const std::optional<MapPoint> lonLat = m_place->lonLatOf(point);
    return lonLat ? std::optional(figure().position(*lonLat)) : std::nullopt;
}

TerrainGeometry::Location TerrainGeometry::locate(const glm::dvec3 &position) const
{
    const Georeference &g = m_grid.georeference;
    if (!isCurved()) {
        const MapPoint map{position.x / g.metresPerUnit, position.y / g.metresPerUnit};
        return {toGrid(m_grid, map), map, position.z};
    }
    const Figure::Place place = figure().locate(position);
    constexpr GridPoint farOutside{-1e9, -1e9};
    const GridPoint grid = m_place->pointAt(place.lonLatDegrees).value_or(farOutside);
    return {grid, toMap(g, grid), place.heightMetres};
}

glm::dmat3 TerrainGeometry::eastNorthUp(const glm::dvec3 &position) const
{
    if (!isCurved())
        return glm::dmat3(1);
    const MapPoint lonLat = figure().locate(position).lonLatDegrees;
    return localAxes(glm::radians(lonLat.x), glm::radians(lonLat.y));
}

glm::dmat3 TerrainGeometry::cellAxes(GridPoint point) const
{
    const glm::dvec3 here = positionAtGrid(point, 0);
    const auto stepAlong = [&](double columns, double rows) {
        return onDatum({point.column + columns / 2, point.row + rows / 2}).value_or(here)
               - onDatum({point.column - columns / 2, point.row - rows / 2}).value_or(here);
    };
    return {stepAlong(1, 0), stepAlong(0, 1), eastNorthUp(here)[2]};
}

TerrainGeometry::Sphere TerrainGeometry::boundingSphere(double lowMetres, double highMetres) const
{
    const Sphere body{glm::dvec3(0), isCurved() ? figure().equatorialRadiusMetres + highMetres : 0};
    if (m_isGlobe)
        return body;
    const GridPoint centre = centreOf(m_grid);
    Sphere sphere{positionAtGrid(centre, (lowMetres + highMetres) / 2), 0};
    for (int i = 0; i < 25; ++i) {
        const auto [down, across] = std::div(i, 5);
        const glm::dvec3 foot =
            positionAtGrid({centre.column * across / 2, centre.row * down / 2}, 0);
        const glm::dvec3 up = eastNorthUp(foot)[2];
        for (const double height : {lowMetres, highMetres})
            sphere.radiusMetres =
                std::max(sphere.radiusMetres, glm::distance(sphere.centre, foot + up * height));
    }
    return isCurved() && sphere.radiusMetres > body.radiusMetres ? body : sphere;
}

} // namespace tellurion
