#include "backends/engines/analysis/sun_hours.h"

#include "backends/device.h"
#include "backends/kernels/analysis_types.h"
#include "core/base/task.h"
#include "core/measure/ground_scale.h"
#include "core/sky/sky.h"
#include "core/sky/solar_day.h"
#include "core/terrain/terrain.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

/// Cells that share one bearing of the Sun, and the ground around them that can shade them.
struct SunTile {
    GridWindow cells;
    GridWindow ground;
    glm::dmat3 axes{};  ///< east, north and up in the middle
    glm::dmat2 steps{}; ///< there
    /// The vertical as a quadratic in the columns c and rows r from the middle: the factors of
    /// 1, c, r, c², cr and r².
    std::array<glm::dvec3, 6> vertical{};
    std::array<glm::dvec3, 9> probes{}; ///< verticals at the corners, the edges and the middle
};

/// A tile spans 2°, so that the Sun's bearing is right within about 1°. Where cells are so large
/// that shadows are few cells long, it spans up to 15°.
std::int64_t tileSideFor(double cellDegrees)
{
    const double cells = std::clamp(2 / cellDegrees, std::min(64.0, 15 / cellDegrees), 4096.0);
    return std::max(std::int64_t(cells), std::int64_t(1));
}

std::vector<GridWindow> sunTilesOf(const GridDescription &grid, const GridWindow &window)
{
    const Georeference &g = grid.georeference;
    const glm::dmat2 steps = trueSteps(grid, centreOf(grid));
    const auto side = [&](MapPoint step, glm::dvec2 metres) {
        return tileSideFor(g.isDegrees
                               ? std::hypot(step.x, step.y)
                               : glm::degrees(glm::length(metres) / g.equatorialRadiusMetres));
    };
    return blocksOf(window, side(g.columnStep, steps[0]), side(g.rowStep, steps[1]));
}

double reliefOf(const Terrain &terrain)
{
    return terrain.maxMetres() - terrain.minMetres();
}

GridWindow shadingGround(const Terrain &terrain, const SunTile &tile, Task &task)
{
    const GridDescription &grid = terrain.description();
    const std::int64_t turn = columnsPerTurn(grid);
    const auto within = [&](double metres) {
        const auto cells = [&](int axis, std::int64_t most) {
            return std::int64_t(
                std::fmin(metres / glm::length(tile.steps[axis]) + 2, double(most)));
        };
        return widened(grid, tile.cells, cells(0, turn > 0 ? turn / 8 : grid.columns),
                       cells(1, grid.rows));
    };
    // Further away, the highest ground is under the geometric horizon of the lowest.
    const double reach =
        std::sqrt(2 * grid.georeference.equatorialRadiusMetres * reliefOf(terrain));
    double metres = reach;
    while (cellsOf(within(metres)) > mostCellsAtOnce)
        metres *= 0.9;
    if (metres < reach)
        task.warn(QString("%1: on a grid this large, ground more than 2000 cells away may cast no "
                          "shadow.")
                      .arg(grid.name));
    return within(metres);
}

SunTile sunTileOf(const Terrain &terrain, const GridWindow &cells, Task &task)
{
    const GridDescription &grid = terrain.description();
    const glm::dvec2 half(double(cells.columns) / 2, double(cells.rows) / 2);
    const GridPoint middle{double(cells.column) + half.x - 0.5, double(cells.row) + half.y - 0.5};
    SunTile tile{cells, {}, eastNorthUp(lonLatOf(grid, middle).value()), trueSteps(grid, middle)};
    tile.ground = shadingGround(terrain, tile, task);

    for (int i = 0; i < int(tile.probes.size()); ++i) {
        const auto [down, across] = std::div(i, 3);
        tile.probes[i] = verticalAt(lonLatOf(grid, {middle.column + (across - 1) * half.x,
                                                    middle.row + (down - 1) * half.y})
                                        .value());
    }
    const std::array<glm::dvec3, 9> &p = tile.probes;
    tile.vertical = {p[4],
                     (p[5] - p[3]) / (2 * half.x),
                     (p[7] - p[1]) / (2 * half.y),
                     (p[5] + p[3] - 2.0 * p[4]) / (2 * half.x * half.x),
                     (p[8] - p[6] - p[2] + p[0]) / (4 * half.x * half.y),
                     (p[7] + p[1] - 2.0 * p[4]) / (2 * half.y * half.y)};
    return tile;
}

/// Lines that reach every cell of the tile, and start as far towards the Sun as a shadow is long.
SunSweep linesAcross(const SunTile &tile, const glm::dvec3 &sun, double shadowMetres)
{
    const glm::dvec2 towardsSun(glm::transpose(tile.axes) * sun);
    const glm::dvec2 away =
        glm::length(towardsSun) > 0 ? glm::inverse(tile.steps) * -towardsSun : glm::dvec2(1, 0);
    const int along = std::abs(away.x) >= std::abs(away.y) ? 0 : 1;
    const int across = 1 - along;
    const glm::dvec2 step = away / std::abs(away[along]);
    const glm::ivec2 groundSize(tile.ground.columns, tile.ground.rows);
    const glm::ivec2 groundStride(1, groundSize.x);
    const glm::ivec2 size(tile.cells.columns, tile.cells.rows);
    const glm::ivec2 stride(1, size.x);
    const glm::ivec2 corner(tile.cells.column - tile.ground.column,
                            tile.cells.row - tile.ground.row);

    SunSweep sweep{};
    sweep.alongStride = groundStride[along];
    sweep.acrossStride = groundStride[across];
    sweep.acrossCount = groundSize[across];
    sweep.direction = step[along] > 0 ? 1 : -1;
    sweep.acrossPerStep = float(step[across]);
    sweep.stepMetres = float(glm::length(tile.steps * step));
    sweep.tileAlong = corner[along];
    sweep.tileAcross = corner[across];
    sweep.tileAlongCount = size[along];
    sweep.tileAcrossCount = size[across];
    sweep.tileAlongStride = stride[along];
    sweep.tileAcrossStride = stride[across];

    const int entry = sweep.direction > 0 ? corner[along] : corner[along] + size[along] - 1;
    const int room = sweep.direction > 0 ? entry : groundSize[along] - 1 - entry;
    const int runUp = int(std::fmin(shadowMetres / sweep.stepMetres + 1, room));
    sweep.firstAlong = entry - runUp * sweep.direction;
    sweep.steps = runUp + size[along];
    const auto [least, most] =
        std::minmax({step[across] * runUp, step[across] * (sweep.steps - 1)});
    sweep.firstLine = corner[across] - int(std::ceil(most)) - 1;
    sweep.lines = corner[across] + size[across] - int(std::floor(least)) + 1 - sweep.firstLine;

    const std::array order =
        along == 0 ? std::array{0, 1, 2, 3, 4, 5} : std::array{0, 2, 1, 5, 4, 3};
    for (std::size_t i = 0; i < order.size(); ++i)
        sweep.sine[i] = float(glm::dot(tile.vertical[order[i]], sun));
    return sweep;
}

/// Empty while the Sun is down on the whole tile.
std::optional<SunSweep> sweepFor(const SunTile &tile, const SolarDay &day, std::size_t interval,
                                 double reliefMetres)
{
    const std::vector<glm::dvec3> &suns = day.sunDirections;
    const std::size_t before = interval > 0 ? interval - 1 : interval;
    const std::size_t after = std::min(interval + 1, suns.size() - 1);
    const double risePerInterval =
        std::max(std::abs(glm::dot(tile.axes[2], suns[after] - suns[before]))
                     / double(std::max<std::size_t>(after - before, 1)),
                 1e-9);
    double lowest = 1;
    double highest = -1;
    for (const glm::dvec3 &up : tile.probes) {
        lowest = std::min(lowest, glm::dot(up, suns[interval]));
        highest = std::max(highest, glm::dot(up, suns[interval]));
    }
    if (highest < -risePerInterval)
        return {};
    SunSweep sweep =
        linesAcross(tile, suns[interval], lowest > 0 ? reliefMetres / lowest : INFINITY);
    sweep.intervalsPerSine = float(1 / risePerInterval);
    sweep.intervalHours = float(day.intervalHours);
    return sweep;
}

} // namespace

SunHoursSummary countSunHours(const Analysis &analysis, const Terrain &terrain,
                              const GridWindow &window, const SolarDay &day, const ResultSink &sink,
                              std::span<const std::shared_ptr<const Terrain>>)
{
    Queue &queue = analysis.queue;
    ScratchBuffer heights;
    ScratchBuffer hours;
    ScratchBuffer rows;
    ValueSummary summary;
    const std::vector<GridWindow> tiles = sunTilesOf(terrain.description(), window);
    const std::size_t intervals = day.sunDirections.size();
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        const SunTile tile = sunTileOf(terrain, tiles[i], analysis.task);
        const std::size_t cells = cellsOf(tile.cells);
        const std::int64_t firstHeight = (tile.cells.row - tile.ground.row) * tile.ground.columns
                                         + tile.cells.column - tile.ground.column;
        uploadHeights(analysis, terrain, tile.ground, heights);
        hours.reserve(analysis, cells * sizeof(float));
        queue.launch(Launch::over("startSunHours", cells),
                     {*heights, int(firstHeight), int(tile.ground.columns),
                      std::uint32_t(tile.cells.columns), std::uint32_t(cells), *hours});
        for (std::size_t interval = 0; interval < intervals; ++interval) {
            // With nothing queued, a cancel may free the buffers.
            constexpr std::size_t intervalsPerReport = 12;
            if (interval % intervalsPerReport == 0) {
                queue.finish();
                analysis.task.report("Following the Sun", double(i * intervals + interval)
                                                              / double(tiles.size() * intervals));
            }
            if (const auto sweep = sweepFor(tile, day, interval, reliefOf(terrain))) {
                queue.launchInPieces(Launch::over("sweepSunlight", sweep->lines, ANALYSIS_LANES),
                                     double(tile.ground.columns + tile.ground.rows), analysis.task,
                                     {*heights, *sweep, *hours});
            }
        }
        if (sink)
            sink(0, tile.cells, *hours);
        summarize(analysis, terrain.description(), tile.cells, *hours, rows, summary);
    }
    if (summary.areaSquareMetres <= 0)
        return {NAN, NAN, NAN};
    return {summary.integral / summary.areaSquareMetres, summary.lowest, summary.highest};
}

} // namespace tellurion
