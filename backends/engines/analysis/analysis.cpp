#include "backends/engines/analysis/analysis.h"

#include "backends/kernels/analysis_types.h"
#include "core/base/task.h"
#include "core/measure/ground_scale.h"
#include "core/terrain/terrain_layout.h"

#include <algorithm>

namespace tellurion {

Buffer &ScratchBuffer::reserve(const Analysis &analysis, std::size_t bytes)
{
    if (!m_buffer || m_buffer->bytes() < bytes) {
        analysis.queue.finish();
        m_buffer.reset();
        m_buffer = analysis.device.allocate(bytes);
    }
    return *m_buffer;
}

Buffer &uploadHeights(const Analysis &analysis, const Terrain &terrain, const GridWindow &window,
                      ScratchBuffer &target)
{
    Buffer &buffer = target.reserve(analysis, cellsOf(window) * sizeof(float));
    for (std::int64_t done = 0; done < window.rows;) {
        analysis.task.throwIfCancelled();
        // Bands end where tiles do, so that no tile is inflated twice.
        const std::int64_t row = window.row + done;
        const std::int64_t rows = std::min(tileCells - row % tileCells, window.rows - done);
        const std::vector<float> band =
            readHeights(terrain, {window.column, row, window.columns, rows});
        analysis.queue.write(buffer, done * window.columns * sizeof(float), band.data(),
                             band.size() * sizeof(float));
        done += rows;
    }
    return buffer;
}

void summarize(const Analysis &analysis, const GridDescription &grid, const GridWindow &block,
               const Buffer &values, ScratchBuffer &scratch, ValueSummary &summary)
{
    const GroundScale scale(grid);
    const std::int64_t width = std::min(scale.columnsOfEvenArea(), block.columns);
    const std::int64_t pieces = (block.columns - 1) / width + 1;
    const auto count = std::size_t(block.rows * pieces);
    const Buffer &onDevice = scratch.reserve(analysis, count * sizeof(RowSummary));
    analysis.queue.launch({"summarizeRows", count, ANALYSIS_LANES},
                          {values, std::uint32_t(block.columns), std::uint32_t(width), onDevice});
    const SmoothField areas = scale.cellAreasIn(block);
    std::int64_t index = 0;
    for (const RowSummary &piece : analysis.queue.read<RowSummary>(onDevice, count)) {
        const auto [row, across] = std::div(index++, pieces);
        const double area =
            areas.at(double(across * width + std::min((across + 1) * width, block.columns) - 1) / 2,
                     double(row));
        summary.areaSquareMetres += piece.count * area;
        summary.integral += piece.sum * area;
        summary.lowest = std::min<double>(summary.lowest, piece.lowest);
        summary.highest = std::max<double>(summary.highest, piece.highest);
    }
}

} // namespace tellurion
