#include "backends/engines/analysis/viewshed.h"

#include "backends/device.h"
#include "backends/kernels/analysis_types.h"
#include "core/base/error.h"
#include "core/base/task.h"
#include "core/measure/ground_scale.h"
#include "core/terrain/terrain.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace tellurion {
namespace {

/// Where the observer stands, and how far it is worth looking.
struct Outlook {
    GridPoint sample;
    glm::dmat2 steps{};
    double eyeMetres = 0;
    double dropPerSquareMetre = 0;
    double horizonMetres = 0; ///< past it the body hides even the highest ground
    std::optional<double> radiusMetres;
    GridWindow window;
};

bool isExaminedWhole(const GridDescription &grid)
{
    constexpr double widestDegrees = 30; // the distances of ViewshedSetup hold this far
    const MapBounds bounds = boundsOf(grid);
    return cellsOf(wholeGrid(grid)) <= mostCellsAtOnce
           && (!grid.georeference.isDegrees
               || std::max(bounds.east - bounds.west, bounds.north - bounds.south) < widestDegrees);
}

bool hasParallelsForRows(const Georeference &g)
{
    return g.isDegrees && g.columnStep.y == 0 && g.rowStep.x == 0;
}

GridWindow windowAround(const GridDescription &grid, const Outlook &outlook)
{
    if (!outlook.radiusMetres)
        return wholeGrid(grid);
    const double radius = *outlook.radiusMetres;
    const Georeference &g = grid.georeference;
    const double arcDegrees = glm::degrees(1.01 * radius / g.equatorialRadiusMetres);
    if (hasParallelsForRows(g) && std::abs(toMap(g, outlook.sample).y) + arcDegrees >= 90)
        return widened(
            grid, {0, std::int64_t(outlook.sample.row), wholeGrid(grid).columns, 1}, 0,
            std::int64_t(std::min(arcDegrees / std::abs(g.rowStep.y) + 1, double(grid.rows))));
    const glm::dmat2 cellsPerMetre = glm::transpose(glm::inverse(outlook.steps));
    const double rows = std::min(radius * glm::length(cellsPerMetre[1]), double(grid.rows));
    double columns = radius * glm::length(cellsPerMetre[0]);
    if (grid.georeference.isDegrees) {
        // Columns narrow towards the pole.
        const double latitude = glm::radians(toMap(grid.georeference, outlook.sample).y);
        const double arc = std::min(radius / grid.georeference.equatorialRadiusMetres, 1.0);
        const double sine = std::min(std::sin(arc) / std::cos(latitude), 1.0);
        columns *= std::asin(sine) / sine;
    }
    const std::int64_t turn = columnsPerTurn(grid);
    const std::int64_t mostColumns = turn > 0 ? (turn - 1) / 2 : grid.columns;
    return widened(grid,
                   {std::int64_t(outlook.sample.column), std::int64_t(outlook.sample.row), 1, 1},
                   std::int64_t(std::fmin(columns * 1.01 + 1, double(mostColumns))),
                   std::int64_t(rows * 1.01 + 1));
}

Outlook outlookOf(const Terrain &terrain, const Observer &observer)
{
    const GridDescription &grid = terrain.description();
    const Georeference &g = grid.georeference;
    Outlook outlook;
    outlook.sample = sampleNearest(grid, placeInside(grid, observer.point));
    const std::optional<double> ground = terrain.heightAtGrid(outlook.sample);
    if (!ground)
        throw Error(QString("%1: the observer at %2 stands on missing data. Move it onto the "
                            "terrain.")
                        .arg(grid.name, mapPointText(observer.point)));
    outlook.steps = GroundScale(grid).stepsAt(outlook.sample);
    outlook.eyeMetres = *ground + observer.heightMetres;

    const double refraction = observer.refraction.value_or(g.body == "Earth" ? 1.0 / 7 : 0.0);
    outlook.dropPerSquareMetre = (1 - refraction) / (2 * g.equatorialRadiusMetres);
    const auto toHorizon = [&](double heightMetres) {
        return std::sqrt((heightMetres - terrain.minMetres()) / outlook.dropPerSquareMetre);
    };
    outlook.horizonMetres = std::fmin(
        toHorizon(outlook.eyeMetres) + toHorizon(terrain.maxMetres() + observer.targetHeightMetres),
        g.equatorialRadiusMetres);
    outlook.radiusMetres = observer.radiusMetres;
    if (!isExaminedWhole(grid))
        outlook.radiusMetres =
            std::min(observer.radiusMetres.value_or(INFINITY), outlook.horizonMetres);
    outlook.window = windowAround(grid, outlook);
    return outlook;
}

ViewshedSetup setupOf(const GridDescription &grid, const Observer &observer, const Outlook &outlook)
{
    const GridWindow &window = outlook.window;
    ViewshedSetup setup{};
    setup.columns = int(window.columns);
    setup.rows = int(window.rows);
    setup.observerColumn = int(outlook.sample.column - double(window.column));
    setup.observerRow = int(outlook.sample.row - double(window.row));
    setup.eyeHeight = float(outlook.eyeMetres);
    setup.targetHeight = float(observer.targetHeightMetres);
    setup.radiusSquared = float(std::pow(outlook.radiusMetres.value_or(INFINITY), 2));
    setup.dropPerSquareMetre = float(outlook.dropPerSquareMetre);

    const glm::dmat2 &steps = outlook.steps;
    const double columnSquared = glm::dot(steps[0], steps[0]);
    setup.columnSquared[0] = float(columnSquared);
    setup.mixed = float(2 * glm::dot(steps[0], steps[1]));
    setup.rowSquared = float(glm::dot(steps[1], steps[1]));
    if (grid.georeference.isDegrees) {
        // The haversine formula's cos(latitude) cos(latitude + r step), to second order.
        const double latitude = glm::radians(toMap(grid.georeference, outlook.sample).y);
        const double step = glm::radians(grid.georeference.rowStep.y);
        setup.columnSquared[1] = float(-columnSquared * std::tan(latitude) * step);
        setup.columnSquared[2] = float(-columnSquared * step * step / 2);
    }
    return setup;
}

/// Shares the rays of the four quarters among groups, and returns how many those are.
std::size_t planRays(ViewshedSetup &setup)
{
    const std::array reaches{setup.columns - 1 - setup.observerColumn, setup.observerColumn,
                             setup.rows - 1 - setup.observerRow, setup.observerRow};
    int groups = 0;
    for (std::size_t quarter = 0; quarter < reaches.size(); ++quarter) {
        setup.reach[quarter] = reaches[quarter];
        setup.firstGroup[quarter] = groups;
        groups += 2 * reaches[quarter] / (ANALYSIS_LANES - 1) + 1;
    }
    return std::size_t(groups);
}

void requireRoom(const DeviceInfo &device, const GridDescription &grid, const Outlook &outlook)
{
    constexpr double gibibyte = 1 << 30;
    const std::size_t bytes = cellsOf(outlook.window) * sizeof(float);
    constexpr std::size_t indexedBytes = std::numeric_limits<int>::max() * sizeof(float);
    const std::size_t room =
        std::min({device.largestBufferBytes, device.memoryBytes / 4, indexedBytes});
    if (bytes <= room)
        return;
    throw Error(QString("%1: this viewshed covers %2×%3 cells and needs %4 GiB, and %5 can spare "
                        "%6 GiB. Give it a smaller radius (⟦radius⟧).")
                    .arg(grid.name, QString::number(outlook.window.columns),
                         QString::number(outlook.window.rows),
                         QString::number(2 * double(bytes) / gibibyte, 'f', 1), device.id,
                         QString::number(2 * double(room) / gibibyte, 'f', 1)));
}

/// Whether, on a grid in degrees, a great circle may stray from a straight ray by half a cell.
bool needsArcs(const GridDescription &grid, const Outlook &outlook)
{
    const Georeference &g = grid.georeference;
    if (!hasParallelsForRows(g))
        return false;
    const GridWindow &window = outlook.window;
    const auto reach = [](double sample, std::int64_t first, std::int64_t count) {
        return std::max(sample - double(first), double(first + count) - sample);
    };
    const double wide =
        glm::radians(reach(outlook.sample.column, window.column, window.columns) * g.columnStep.x);
    const double tall =
        glm::radians(reach(outlook.sample.row, window.row, window.rows) * std::abs(g.rowStep.y));
    const double latitude = std::min(glm::radians(std::abs(toMap(g, outlook.sample).y)) + tall / 2,
                                     std::numbers::pi / 2);
    const double stray =
        wide * std::sin(latitude) * std::hypot(wide * std::cos(latitude), 1.5 * tall) / 8;
    return stray > 0.5 * glm::radians(std::abs(g.rowStep.y)) || wide > 0.3;
}

} // namespace

GridWindow Viewshed::windowFor(const Observer &observer) const
{
    return outlookOf(*m_terrain, observer).window;
}

ViewshedSummary Viewshed::compute(const Analysis &analysis, const Observer &observer,
                                  const ResultSink &sink)
{
    const GridDescription &grid = m_terrain->description();
    const Outlook outlook = outlookOf(*m_terrain, observer);
    const GridWindow &window = outlook.window;
    requireRoom(analysis.device.info(), grid, outlook);

    if (window != m_windowOnDevice) {
        analysis.task.report("Reading heights", 0);
        m_windowOnDevice = {};
        uploadHeights(analysis, *m_terrain, window, m_heights);
        m_windowOnDevice = window;
    }
    const Buffer &visible = m_visible.reserve(analysis, cellsOf(window) * sizeof(float));
    ViewshedSetup setup = setupOf(grid, observer, outlook);
    if (needsArcs(grid, outlook)) {
        m_arcs.compute(analysis, grid, window, setup, *m_heights, visible);
    } else {
        const std::size_t groups = planRays(setup);
        analysis.queue.launchInPieces({"castSightRays", groups, ANALYSIS_LANES},
                                      double(window.columns + window.rows), analysis.task,
                                      {*m_heights, setup, visible});
    }
    if (sink)
        sink(0, window, visible);

    ValueSummary summary;
    summarize(analysis, grid, window, visible, m_rows, summary);
    return {outlook.eyeMetres, summary.integral, summary.areaSquareMetres, outlook.radiusMetres};
}

} // namespace tellurion
