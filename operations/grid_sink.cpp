#include "operations/grid_sink.h"

#include "backends/device.h"
#include "core/base/error.h"
#include "core/base/task.h"
#include "core/measure/grid_windows.h"
#include "core/terrain/terrain_layout.h"

namespace tellurion {

ResultSink HostGridSink::begin(const Analysis &analysis, const GridPlan &plan)
{
    const GridWindow frame =
        plan.frame.value_or(GridWindow{0, 0, plan.grid.columns, plan.grid.rows});
    GridDescription described = describeWindow(plan.grid, frame);
    described.georeference.verticalDatum.clear();
    open(described, plan.layers);
    return [this, &analysis, &grid = plan.grid, frame](std::size_t layer, const GridWindow &block,
                                                       const Buffer &values) {
        for (const GridWindow &band : blocksOf(block, block.columns, tileCells)) {
            analysis.task.throwIfCancelled();
            const std::vector<float> all = analysis.queue.read<float>(
                values, cellsOf(band), (band.row - block.row) * block.columns);
            for (const WindowPart &part : partsIn(grid, band, frame)) {
                std::vector<float> piece(cellsOf(part.inFrame));
                for (std::int64_t row = 0; row < band.rows; ++row)
                    std::copy_n(&all[row * band.columns + part.offset], part.inFrame.columns,
                                &piece[row * part.inFrame.columns]);
                write(layer, part.inFrame, piece);
            }
        }
    };
}

GridFile::GridFile(QString path) : m_path(std::move(path))
{
    if (!isGridFileName(m_path))
        throw UsageError(m_path + ": this result is written to a name that ends in .h5 or .tif.");
}

void GridFile::open(const GridDescription &frame, const std::vector<GridLayer> &layers)
{
    m_writer = openGridWriter(m_path, frame, layers);
}

void GridFile::write(std::size_t layer, const GridWindow &window, std::span<const float> values)
{
    m_writer->write(layer, window, values);
}

void GridArrays::open(const GridDescription &frame, const std::vector<GridLayer> &named)
{
    grid = frame;
    layers = named;
    values.assign(layers.size(), std::vector<float>(std::size_t(grid.columns * grid.rows), NAN));
}

void GridArrays::write(std::size_t layer, const GridWindow &window, std::span<const float> block)
{
    for (std::int64_t row = 0; row < window.rows; ++row)
        std::copy_n(&block[row * window.columns], window.columns,
                    &values[layer][(window.row + row) * grid.columns + window.column]);
}

} // namespace tellurion
