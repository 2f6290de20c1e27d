#include "ui/models/device_grid.h"

#include "backends/device.h"
#include "backends/kernels/analysis_types.h"

namespace tellurion {
namespace {

std::int64_t dividedUp(std::int64_t count, int spacing)
{
    return (count + spacing - 1) / spacing;
}

GatherSetup gatherOf(const DeviceGrid &grid, const GridWindow &block)
{
    const std::int64_t left = block.column - grid.window.column;
    const std::int64_t top = block.row - grid.window.row;
    const std::int64_t column = dividedUp(left, grid.spacing);
    const std::int64_t row = dividedUp(top, grid.spacing);
    return {.sourceFirst =
                int((row * grid.spacing - top) * block.columns + column * grid.spacing - left),
            .sourceColumns = int(block.columns),
            .targetFirst = int(row * grid.columns + column),
            .targetColumns = grid.columns,
            .columns = int(dividedUp(left + block.columns, grid.spacing) - column),
            .rows = int(dividedUp(top + block.rows, grid.spacing) - row),
            .spacing = grid.spacing};
}

} // namespace

ResultSink DeviceGridSink::begin(const Analysis &analysis, const GridPlan &plan)
{
    const GridWindow &window = plan.computed;
    int spacing = 1;
    while (dividedUp(window.columns, spacing) * dividedUp(window.rows, spacing) > m_mostValues)
        ++spacing;
    m_grid = {window, spacing, int(dividedUp(window.columns, spacing)),
              int(dividedUp(window.rows, spacing))};
    const std::size_t count = m_grid.bytes() / sizeof(float);
    Queue &queue = analysis.queue;
    queue.launch(Launch::over("fillMissing", count, 256),
                 {m_values->reserve(analysis, m_grid.bytes()), std::uint32_t(count)});
    queue.finish(); // so that a failure before the first block may free the values
    return [this, &queue](std::size_t layer, const GridWindow &block, const Buffer &values) {
        const GatherSetup setup = gatherOf(m_grid, block);
        if (layer == 0)
            queue.launch(Launch::over("gatherValues", std::size_t(setup.columns) * setup.rows, 256),
                         {values, setup, **m_values});
        queue.finish();
    };
}

DeviceGrid DeviceGridSink::grid() const
{
    DeviceGrid grid = m_grid;
    grid.quantity = {layers.front().title, layers.front().units, layers.front().coloring};
    grid.values = m_values;
    return grid;
}

} // namespace tellurion
