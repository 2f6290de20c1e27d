#include "backends/engines/analysis/analysis.h"

#include "backends/device.h"
#include "backends/kernels/analysis_types.h"
#include "core/base/task.h"
#include "core/measure/ground_scale.h"
#include "core/terrain/terrain_layout.h"

#include <algorithm>

namespace tellurion {

ScratchBuffer::ScratchBuffer() = default;
ScratchBuffer::~ScratchBuffer() = default;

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
    const auto rowCount = std::size_t(block.rows);
    const Buffer &onDevice = scratch.reserve(analysis, rowCount * sizeof(RowSummary));
    analysis.queue.launch({"summarizeRows", rowCount, ANALYSIS_LANES},
                          {values, std::uint32_t(block.columns), onDevice});
    const GroundScale scale(grid);
    GridPoint middle{double(block.column) + double(block.columns - 1) / 2, double(block.row)};
    for (const RowSummary &row : analysis.queue.read<RowSummary>(onDevice, rowCount)) {
        const double area = scale.cellAreaAt(middle);
        summary.areaSquareMetres += row.count * area;
        summary.integral += row.sum * area;
        summary.lowest = std::min<double>(summary.lowest, row.lowest);
        summary.highest = std::max<double>(summary.highest, row.highest);
        ++middle.row;
    }
}

} // namespace tellurion
