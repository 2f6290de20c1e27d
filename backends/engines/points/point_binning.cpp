#include "backends/engines/points/point_binning.h"

#include "backends/device.h"
#include "backends/kernels/point_types.h"
#include "core/base/error.h"
#include "core/base/many_rows.h"
#include "core/base/task.h"
#include "core/io/grids/raster.h"
#include "core/measure/grid_windows.h"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tellurion {
namespace {

static_assert(int(BinMethod::Count) == BIN_COUNT);

constexpr std::uint32_t noCell = 0xffffffff;

/// 0.3 is on an edge of cells of 0.1, although its quotient falls short of 3.
double cellsBelow(double coordinate, double cell)
{
    const double quotient = coordinate / cell;
    return std::floor(quotient + 4e-16 * std::abs(quotient));
}

struct CellFinder {
    const PointSet &points;
    GridWindow band;
    double cell;
    double west;  ///< in cells
    double north; ///< of the band's first row

    std::uint32_t operator()(std::size_t i) const
    {
        const double row = north - cellsBelow(points.y[i], cell);
        return row < 0 || row >= double(band.rows)
                   ? noCell
                   : std::uint32_t(row * double(band.columns)
                                   + (cellsBelow(points.x[i], cell) - west));
    }
};

std::vector<float> mediansOf(const CellFinder &cellOf)
{
    std::vector<std::pair<std::uint32_t, float>> sorted(cellOf.points.size());
    forEachOfMany(sorted.size(), [&](std::size_t i) {
        sorted[i] = {cellOf(i), cellOf.points.columns[0].values[i]};
    });
    std::erase_if(sorted, [](const auto &point) { return point.first == noCell; });
    tbb::parallel_sort(sorted);
    std::vector<float> medians(cellsOf(cellOf.band), NAN);
    for (std::size_t first = 0, end = 0; first < sorted.size(); first = end) {
        while (end < sorted.size() && sorted[end].first == sorted[first].first)
            ++end;
        medians[sorted[first].first] =
            std::midpoint(sorted[(first + end - 1) / 2].second, sorted[(first + end) / 2].second);
    }
    return medians;
}

void accumulateBins(const Analysis &analysis, const CellFinder &cellOf, int method, Buffer &results)
{
    constexpr std::size_t pointsAtOnce = 1 << 22;
    const PointSet::Column &column = cellOf.points.columns.front();
    const int exponent = std::ilogb(std::max({-column.range.first, column.range.second, 1e-37}));
    const float scale = std::ldexp(1.0F, (60 - exponent) / 2);
    const auto cellCount = std::uint32_t(cellsOf(cellOf.band));
    const std::size_t bytes = std::size_t(cellCount) * BIN_WORDS * sizeof(std::uint32_t);

    Queue &queue = analysis.queue;
    ScratchBuffer words;
    ScratchBuffer cellsThere;
    ScratchBuffer valuesThere;
    queue.zero(words.reserve(analysis, bytes), 0, bytes);
    std::vector<std::uint32_t> cells;
    for (std::size_t first = 0; first < column.values.size() && !analysis.task.isCancelled();
         first += cells.size()) {
        cells.resize(std::min(pointsAtOnce, column.values.size() - first));
        forEachOfMany(cells.size(), [&](std::size_t i) { cells[i] = cellOf(first + i); });
        const std::size_t size = cells.size() * sizeof(float);
        cellsThere.assign(analysis, cells);
        queue.write(valuesThere.reserve(analysis, size), 0, &column.values[first], size);
        queue.launch(
            Launch::over("binPoints", cells.size(), 256),
            {*cellsThere, *valuesThere, std::uint32_t(cells.size()), method, scale, *words});
    }
    queue.launch(Launch::over("finishBins", cellCount, 256),
                 {*words, cellCount, method, scale, results});
    queue.finish();
    analysis.task.throwIfCancelled();
}

} // namespace

GridDescription gridAround(const PointSet &points, double cell)
{
    const MapBounds &box = points.bounds;
    const double west = cellsBelow(box.west, cell);
    const double columns = std::max(cellsBelow(box.east, cell) - west + 1, 2.0);
    const double rows =
        std::max(cellsBelow(box.north, cell) - cellsBelow(box.south, cell) + 1, 2.0);
    if (!(std::max(columns, rows) <= double(maxGridSide)
          && columns * rows <= double(maxGridSamples)))
        throw Error(QString("a ⟦cell⟧ of %1 would give %2×%3 cells, and the limit is %4 in all. It "
                            "is in the points' own unit.")
                        .arg(cell)
                        .arg(columns)
                        .arg(rows)
                        .arg(maxGridSamples));
    Georeference place = points.georeference();
    place.origin = {(west + 0.5) * cell, (cellsBelow(box.north, cell) + 0.5) * cell};
    place.columnStep = {cell, 0};
    place.rowStep = {0, -cell};
    if (place.isDegrees && cell > 90)
        throw Error("⟦cell⟧ is in degrees for these points, and can be at most 90.");
    return {points.name, std::int64_t(columns), std::int64_t(rows), place, {}};
}

ValueSummary binPoints(const Analysis &analysis, const PointSet &points,
                       const GridDescription &grid, BinMethod method, const ResultSink &sink)
{
    constexpr std::int64_t cellsAtOnce = 1 << 24;
    const double cell = grid.georeference.columnStep.x;
    ScratchBuffer results;
    ScratchBuffer scratch;
    ValueSummary summary;
    for (const GridWindow &band :
         blocksOf({0, 0, grid.columns, grid.rows}, grid.columns, cellsAtOnce / grid.columns)) {
        analysis.task.report("Gridding", double(band.row) / double(grid.rows));
        const CellFinder cellOf{points, band, cell, cellsBelow(points.bounds.west, cell),
                                cellsBelow(points.bounds.north, cell) - double(band.row)};
        results.reserve(analysis, cellsOf(band) * sizeof(float));
        if (method == BinMethod::Median)
            analysis.queue.write(*results, mediansOf(cellOf));
        else
            accumulateBins(analysis, cellOf, int(method), *results);
        summarize(analysis, grid, band, *results, scratch, summary);
        if (sink)
            sink(0, band, *results);
    }
    return summary;
}

} // namespace tellurion
