#include "core/measure/grid_windows.h"

#include "core/base/error.h"
#include "core/terrain/terrain.h"

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

[[noreturn]] void failOutside(const GridDescription &grid, const QString &what)
{
    const MapBounds bounds = boundsOf(grid);
    const bool isDegrees = grid.georeference.isDegrees;
    const auto text = [](double value) { return QString::number(value, 'g', 10); };
    throw Error(QString("%1: %2 the grid, which spans %3 %4 to %5 and %6 %7 to %8.")
                    .arg(grid.name, what, isDegrees ? "longitude" : "x", text(bounds.west),
                         text(bounds.east), isDegrees ? "latitude" : "y", text(bounds.south),
                         text(bounds.north)));
}

std::int64_t wrapped(std::int64_t column, std::int64_t turn)
{
    return turn > 0 ? (column % turn + turn) % turn : column;
}

/// The cells from `first` to `last`, both included, that the grid has.
GridWindow clipped(const GridDescription &grid, GridPoint first, GridPoint last)
{
    const std::int64_t turn = columnsPerTurn(grid);
    if (turn > 0 && last.column - first.column + 1 >= double(turn)) {
        first.column = 0;
        last.column = double(turn - 1);
    } else if (turn == 0) {
        first.column = std::clamp(first.column, 0.0, double(grid.columns));
        last.column = std::clamp(last.column, -1.0, double(grid.columns - 1));
    }
    first.row = std::clamp(first.row, 0.0, double(grid.rows));
    last.row = std::clamp(last.row, -1.0, double(grid.rows - 1));
    return {wrapped(std::int64_t(first.column), turn), std::int64_t(first.row),
            std::int64_t(last.column - first.column + 1), std::int64_t(last.row - first.row + 1)};
}

} // namespace

GridWindow wholeGrid(const GridDescription &grid)
{
    const std::int64_t turn = columnsPerTurn(grid);
    return {0, 0, turn > 0 ? turn : grid.columns, grid.rows};
}

QString mapPointText(MapPoint point)
{
    return QString("%1,%2").arg(point.x, 0, 'g', 10).arg(point.y, 0, 'g', 10);
}

GridPoint placeInside(const GridDescription &grid, MapPoint point)
{
    const GridPoint place = toGrid(grid, point);
    if (!contains(grid, place))
        failOutside(grid, mapPointText(point) + " is outside");
    return place;
}

GridWindow windowOf(const GridDescription &grid, const std::optional<MapRegion> &region)
{
    if (!region)
        return wholeGrid(grid);
    const Georeference &g = grid.georeference;
    double width = region->second.x - region->first.x;
    if (g.isDegrees && width <= -180)
        width = std::fmod(width, 360) + 360;
    const double height = region->second.y - region->first.y;
    GridPoint centre = toGrid(grid, {region->first.x + width / 2, region->first.y + height / 2});
    if (g.isDegrees && width >= 360)
        centre.column = centreOf(grid).column;

    constexpr double roundingCells = 1e-6;
    const double twiceArea = 2 * std::abs(glm::determinant(g.steps()));
    const double columns =
        (std::abs(width * g.rowStep.y) + std::abs(height * g.rowStep.x)) / twiceArea
        + roundingCells;
    const double rows =
        (std::abs(width * g.columnStep.y) + std::abs(height * g.columnStep.x)) / twiceArea
        + roundingCells;
    const GridWindow window =
        clipped(grid, {std::ceil(centre.column - columns), std::ceil(centre.row - rows)},
                {std::floor(centre.column + columns), std::floor(centre.row + rows)});
    if (window.columns <= 0 || window.rows <= 0)
        failOutside(grid, QString("the region %1:%2 holds no cell of")
                              .arg(mapPointText(region->first), mapPointText(region->second)));
    return window;
}

GridWindow widened(const GridDescription &grid, const GridWindow &window, std::int64_t columns,
                   std::int64_t rows)
{
    const bool wraps = columnsPerTurn(grid) > 0;
    const std::int64_t left = wraps ? columns : std::min(columns, window.column);
    const std::int64_t right =
        wraps ? columns : std::min(columns, grid.columns - window.column - window.columns);
    const std::int64_t top = std::min(rows, window.row);
    const std::int64_t bottom = std::min(rows, grid.rows - window.row - window.rows);
    return {window.column - left, window.row - top, window.columns + left + right,
            window.rows + top + bottom};
}

std::vector<GridWindow> blocksOf(const GridWindow &window, std::int64_t columns, std::int64_t rows)
{
    std::vector<GridWindow> blocks;
    for (std::int64_t row = 0; row < window.rows; row += rows) {
        for (std::int64_t column = 0; column < window.columns; column += columns) {
            blocks.push_back({window.column + column, window.row + row,
                              std::min(columns, window.columns - column),
                              std::min(rows, window.rows - row)});
        }
    }
    return blocks;
}

std::vector<WindowPart> partsIn(const GridDescription &grid, const GridWindow &window,
                                const GridWindow &frame)
{
    const std::int64_t turn = columnsPerTurn(grid);
    std::vector<WindowPart> parts;
    // Where the frame starts, counted from the window's first column: once for each turn.
    std::int64_t start = wrapped(frame.column - window.column, turn) - 2 * turn;
    do {
        const std::int64_t first = std::max<std::int64_t>(start, 0);
        const std::int64_t end = std::min(start + frame.columns, window.columns);
        if (first < end)
            parts.push_back(
                {first, {first - start, window.row - frame.row, end - first, window.rows}});
        start += turn;
    } while (turn > 0 && start < window.columns);
    return parts;
}

static std::vector<float> readAround(auto &terrain, const GridWindow &window)
{
    std::vector<float> heights(cellsOf(window));
    const GridDescription &grid = terrain.description();
    for (const WindowPart &part : partsIn(grid, window, wholeGrid(grid))) {
        if (part.inFrame.columns == window.columns) {
            terrain.read(part.inFrame, heights);
            break;
        }
        std::vector<float> piece(cellsOf(part.inFrame));
        terrain.read(part.inFrame, piece);
        copyOverlap(piece, {part.offset, 0, part.inFrame.columns, window.rows}, heights,
                    {0, 0, window.columns, window.rows});
    }
    return heights;
}

std::vector<float> readHeights(const Terrain &terrain, const GridWindow &window)
{
    return readAround(terrain, window);
}

std::vector<float> readHeights(GridSource &source, const GridWindow &window)
{
    return readAround(source, window);
}

std::vector<float> readPadded(const Terrain &terrain, const GridWindow &window)
{
    const GridWindow inside = widened(terrain.description(), window, 0, 0);
    if (inside == window)
        return readHeights(terrain, window);
    std::vector<float> heights(cellsOf(window), NAN);
    copyOverlap(readHeights(terrain, inside), inside, heights, window);
    return heights;
}

std::vector<GridWindow> blocksForOnePass(const GridDescription &grid, std::int64_t cells)
{
    const GridWindow whole = wholeGrid(grid);
    const std::int64_t bands = cells / tileCells / whole.columns;
    return bands > 0
               ? blocksOf(whole, whole.columns, bands * tileCells)
               : blocksOf(whole,
                          std::max<std::int64_t>(cells / tileCells / tileCells, 1) * tileCells,
                          tileCells);
}

GridDescription describeWindow(const GridDescription &grid, const GridWindow &window)
{
    GridDescription part{grid.name, window.columns, window.rows, grid.georeference, {}};
    Georeference &g = part.georeference;
    g.origin = toMap(g, {double(window.column), double(window.row)});

    return part;
}

} // namespace tellurion
