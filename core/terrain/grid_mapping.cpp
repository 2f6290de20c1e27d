#include "core/terrain/grid_mapping.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tellurion {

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

GridPoint centreOf(const GridWindow &window)
{
    return {double(window.column) + double(window.columns - 1) / 2,
            double(window.row) + double(window.rows - 1) / 2};
}

GridPoint sampleNearest(const GridDescription &grid, GridPoint point)
{
    return {std::clamp(std::round(point.column), 0.0, double(grid.columns - 1)),
            std::clamp(std::round(point.row), 0.0, double(grid.rows - 1))};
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

glm::dmat2 stepsInMetres(const Georeference &georeference, double latitudeDegrees)
{
    const Georeference &g = georeference;
    double metresPerX = g.metresPerUnit;
    double metresPerY = g.metresPerUnit;
    if (g.isDegrees) {
        constexpr double radian = std::numbers::pi / 180;
        const double latitude = std::clamp(latitudeDegrees, -90.0, 90.0) * radian;
        const double e2 = g.flattening * (2 - g.flattening);
        const double w2 = 1 - e2 * std::sin(latitude) * std::sin(latitude);
        const double primeVertical = g.equatorialRadiusMetres / std::sqrt(w2);
        metresPerX = primeVertical * std::cos(latitude) * radian;
        metresPerY = primeVertical * (1 - e2) / w2 * radian;
    }
    return {g.columnStep.x * metresPerX, g.columnStep.y * metresPerY, g.rowStep.x * metresPerX,
            g.rowStep.y * metresPerY};
}

CellSize cellSizeAt(const Georeference &georeference, GridPoint point)
{
    const glm::dmat2 steps = stepsInMetres(georeference, toMap(georeference, point).y);
    return {std::hypot(steps[0].x, steps[0].y), std::hypot(steps[1].x, steps[1].y)};
}

CellSize middleCellOf(const GridDescription &grid)
{
    return cellSizeAt(grid.georeference, centreOf(grid));
}

void copyOverlap(std::span<const float> source, const GridWindow &from, std::span<float> target,
                 const GridWindow &to)
{
    const std::int64_t left = std::max(from.column, to.column);
    const std::int64_t count = std::min(from.column + from.columns, to.column + to.columns) - left;
    const std::int64_t end = std::min(from.row + from.rows, to.row + to.rows);
    for (std::int64_t row = std::max(from.row, to.row); row < end && count > 0; ++row)
        std::copy_n(&source[(row - from.row) * from.columns + left - from.column], count,
                    &target[(row - to.row) * to.columns + left - to.column]);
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

QString crsOf(const Georeference &georeference)
{
    const Georeference &g = georeference;
    return g.crs.isEmpty() && g.isDegrees ? lonLatCrsOn(g.figure()) : g.crs;
}

GridPlace::GridPlace(const GridDescription &grid)
    : m_grid(grid), m_figure(grid.georeference.figure())
{
    const Georeference &g = grid.georeference;
    if (g.crs.isEmpty())
        return;
    m_transform = CrsTransform::between(g.crs, lonLatCrsOn(m_figure), toMap(g, centreOf(grid)));
    if (m_figure.body() == "Earth")
        m_figure = {};
}

std::optional<DatumShift> GridPlace::datumShift() const
{
    return m_transform ? m_transform->datumShift() : std::nullopt;
}

std::optional<MapPoint> GridPlace::lonLatOf(GridPoint point) const
{
    const MapPoint map = toMap(m_grid.georeference, point);
    if (!m_grid.georeference.isDegrees)
        return m_transform ? m_transform->forward(map) : std::nullopt;
    if (!m_transform)
        return map;
    const bool isOverPole = std::abs(map.y) > 90;
    std::optional<MapPoint> found = m_transform->forward(
        isOverPole ? MapPoint{map.x + 180, std::copysign(180, map.y) - map.y} : map);
    // Longitudes keep the file's own turn, such as 0 to 360.
    if (found && std::abs(std::remainder(found->x - map.x, 360)) < 1)
        found->x = map.x + std::remainder(found->x - map.x, 360);
    return found;
}

std::optional<GridPoint> GridPlace::pointAt(MapPoint lonLatDegrees) const
{
    if (!*this)
        return {};
    const std::optional<MapPoint> map =
        m_transform ? m_transform->inverse(lonLatDegrees) : lonLatDegrees;
    return map ? std::optional(toGrid(m_grid, *map)) : std::nullopt;
}

std::optional<MapPoint> lonLatOf(const GridDescription &grid, GridPoint point)
{
    return GridPlace(grid).lonLatOf(point);
}

bool isPlaced(const GridDescription &grid)
{
    return bool(GridPlace(grid));
}

} // namespace tellurion
