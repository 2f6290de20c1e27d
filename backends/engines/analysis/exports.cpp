#include "backends/engines/analysis/exports.h"

#include "backends/device.h"
#include "core/base/task.h"
#include "core/io/grid_writer.h"
#include "core/terrain/terrain.h"

namespace tellurion {
namespace {

struct ExportTarget {
    const QString &path;
    const GridDescription &grid;
    std::optional<GridWindow> frame; ///< the whole grid if empty
    std::vector<GridLayer> layers;
};

template<typename Compute>
auto exported(const Analysis &analysis, const ExportTarget &target, const Compute &compute)
{
    if (target.path.isEmpty())
        return compute(ResultSink());
    const GridWindow frame =
        target.frame.value_or(GridWindow{0, 0, target.grid.columns, target.grid.rows});
    const std::unique_ptr<GridWriter> writer =
        openGridWriter(target.path, describeWindow(target.grid, frame), target.layers);
    auto result = compute([&](std::size_t layer, const GridWindow &block, const Buffer &values) {
        for (const GridWindow &band : blocksOf(block, block.columns, tileCells)) {
            analysis.task.throwIfCancelled();
            const std::vector<float> all = analysis.queue.read<float>(
                values, cellsOf(band), (band.row - block.row) * block.columns);
            for (const WindowPart &part : partsIn(target.grid, band, frame)) {
                std::vector<float> piece(cellsOf(part.inFrame));
                for (std::int64_t row = 0; row < band.rows; ++row) {
                    std::copy_n(&all[row * band.columns + part.offset], part.inFrame.columns,
                                &piece[row * part.inFrame.columns]);
                }
                writer->write(layer, part.inFrame, piece);
            }
        }
    });
    writer->commit();
    return result;
}

} // namespace

std::vector<Difference> exportDifferences(const Analysis &analysis, const Terrain &base,
                                          std::span<const std::shared_ptr<const Terrain>> others,
                                          const std::optional<MapRegion> &region,
                                          double leastChangeMetres, const QString &path)
{
    std::vector<GridLayer> layers;
    for (std::size_t number = 1; number <= others.size(); ++number)
        layers.push_back(
            {others.size() == 1 ? "difference" : QString("difference_%1").arg(number), "m"});
    const GridWindow window = windowOf(base.description(), region);
    return exported(
        analysis, {path, base.description(), region ? std::optional(window) : std::nullopt, layers},
        [&](const ResultSink &sink) {
            return compareTerrains(analysis, base, others, window, leastChangeMetres, sink);
        });
}

ViewshedSummary exportViewshed(const Analysis &analysis, std::shared_ptr<const Terrain> terrain,
                               const Observer &observer, const QString &path)
{
    Viewshed viewshed(std::move(terrain));
    const GridDescription &grid = viewshed.terrain().description();
    std::optional<GridWindow> frame;
    if (cellsOf(wholeGrid(grid)) > mostCellsAtOnce)
        frame = viewshed.windowFor(observer);
    return exported(analysis, {path, grid, frame, {{"visible", "1"}}}, [&](const ResultSink &sink) {
        return viewshed.compute(analysis, observer, sink);
    });
}

SunHoursSummary exportSunHours(const Analysis &analysis, const Terrain &terrain,
                               const std::optional<MapRegion> &region, const SolarDay &day,
                               const QString &path)
{
    const GridWindow window = windowOf(terrain.description(), region);
    return exported(analysis,
                    {path,
                     terrain.description(),
                     region ? std::optional(window) : std::nullopt,
                     {{"sun_hours", "h"}}},
                    [&](const ResultSink &sink) {
                        return countSunHours(analysis, terrain, window, day, sink);
                    });
}

} // namespace tellurion
