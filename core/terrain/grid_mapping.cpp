#include "core/terrain/grid_mapping.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tellurion {
namespace {

/// Lagrange weights of four nodes at 0, 1, 2 and 3.
std::array<double, 4> cubicWeights(double t)
{
    return {-(t - 1) * (t - 2) * (t - 3) / 6, t * (t - 2) * (t - 3) / 2, -t * (t - 1) * (t - 3) / 2,
            t * (t - 1) * (t - 2) / 6};
}

} // namespace

MapPoint toMap(const Georeference &georeference, GridPoint point)
{
    const Georeference &g = georeference;
    return {g.origin.x + point.column * g.columnStep.x + point.row * g.rowStep.x,
            g.origin.y + point.column * g.columnStep.y + point.row * g.rowStep.y};
}

GridPoint toGrid(const GridDescription &grid, MapPoint point)
{
    const Georeference &g = grid.georeference;
    if (g.isDegrees) {
        // Halves round towards no turn, so that both outer edges of a global grid stay in place.
        const double turns = (point.x - toMap(g, centreOf(grid)).x) / 360;
        point.x -= 360 * std::copysign(std::ceil(std::abs(turns) - 0.5), turns);
    }
    const double dx = point.x - g.origin.x;
    const double dy = point.y - g.origin.y;
    const double determinant = g.columnStep.x * g.rowStep.y - g.columnStep.y * g.rowStep.x;
    return {(dx * g.rowStep.y - dy * g.rowStep.x) / determinant,
            (dy * g.columnStep.x - dx * g.columnStep.y) / determinant};
}

GridPoint centreOf(const GridDescription &grid)
{
    return {double(grid.columns - 1) / 2, double(grid.rows - 1) / 2};
}

MapBounds boundsOf(const GridDescription &grid)
{
    const Georeference &g = grid.georeference;
    const MapPoint centre = toMap(g, centreOf(grid));
    const auto columns = double(grid.columns);
    const auto rows = double(grid.rows);
    const double halfX = (columns * std::abs(g.columnStep.x) + rows * std::abs(g.rowStep.x)) / 2;
    const double halfY = (columns * std::abs(g.columnStep.y) + rows * std::abs(g.rowStep.y)) / 2;
    return {centre.x - halfX, centre.y - halfY, centre.x + halfX, centre.y + halfY};
}

bool contains(const GridDescription &grid, GridPoint point)
{
    constexpr double reach = 0.5 + 1e-6;
    const bool inColumns =
        point.column >= -reach && point.column <= double(grid.columns - 1) + reach;
    return (inColumns || (columnsPerTurn(grid) > 0 && std::isfinite(point.column)))
           && point.row >= -reach && point.row <= double(grid.rows - 1) + reach;
}

CellSize cellSizeAt(const Georeference &georeference, GridPoint point)
{
    const Georeference &g = georeference;
    double metresPerX = g.metresPerUnit;
    double metresPerY = g.metresPerUnit;
    if (g.isDegrees) {
        constexpr double radian = std::numbers::pi / 180;
        const double latitude = std::clamp(toMap(g, point).y, -90.0, 90.0) * radian;
        const double e2 = g.flattening * (2 - g.flattening);
        const double w2 = 1 - e2 * std::sin(latitude) * std::sin(latitude);
        const double primeVertical = g.equatorialRadiusMetres / std::sqrt(w2);
        metresPerX = primeVertical * std::cos(latitude) * radian;
        metresPerY = primeVertical * (1 - e2) / w2 * radian;
    }
    return {std::hypot(g.columnStep.x * metresPerX, g.columnStep.y * metresPerY),
            std::hypot(g.rowStep.x * metresPerX, g.rowStep.y * metresPerY)};
}

std::int64_t columnsPerTurn(const GridDescription &grid)
{
    const Georeference &g = grid.georeference;
    if (!g.isDegrees || g.columnStep.x <= 0 || g.columnStep.y != 0 || g.rowStep.x != 0)
        return 0;
    // Headers round the step: 0.08333 for 5 minutes is 0.17 cells short of a turn.
    constexpr double toleranceCells = 0.25;
    for (const std::int64_t count : {grid.columns, grid.columns - 1}) {
        if (count >= 3 && std::abs(360 / g.columnStep.x - double(count)) < toleranceCells)
            return count;
    }
    return 0;
}

std::optional<MapPoint> lonLatOf(const GridDescription &grid, GridPoint point)
{
    const Georeference &g = grid.georeference;
    if (g.isDegrees)
        return toMap(g, point);
    if (!g.hasLonLatLattice || grid.columns < 2 || grid.rows < 2)
        return {};

    // Directions, unlike longitudes, are smooth across a pole.
    constexpr double radian = std::numbers::pi / 180;
    const auto across = cubicWeights(3 * point.column / double(grid.columns - 1));
    const auto down = cubicWeights(3 * point.row / double(grid.rows - 1));
    double x = 0;
    double y = 0;
    double z = 0;
    for (std::size_t i = 0; i < g.lonLatLattice.size(); ++i) {
        const double weight = across[i % 4] * down[i / 4];
        const MapPoint node = g.lonLatLattice[i];
        x += weight * std::cos(node.y * radian) * std::cos(node.x * radian);
        y += weight * std::cos(node.y * radian) * std::sin(node.x * radian);
        z += weight * std::sin(node.y * radian);
    }
    return MapPoint{std::atan2(y, x) / radian, std::atan2(z, std::hypot(x, y)) / radian};
}

} // namespace tellurion
