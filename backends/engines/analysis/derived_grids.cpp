#include "backends/engines/analysis/derived_grids.h"

#include "backends/engines/analysis/horizon_block.h"
#include "backends/kernels/analysis_types.h"
#include "core/base/task.h"
#include "core/measure/ground_scale.h"

namespace tellurion {
namespace {

static_assert(int(Derivative::Slope) == DERIVE_SLOPE && int(Derivative::Aspect) == DERIVE_ASPECT
              && int(Derivative::Hillshade) == DERIVE_HILLSHADE);

ValueSummary deriveSkyView(const Analysis &analysis, const HorizonScene &scene,
                           const GridWindow &window, const ResultSink &sink)
{
    constexpr int rays = 32;
    HorizonBlock block(analysis, scene);
    ScratchBuffer bearings;
    bearings.assign(analysis, evenBearings(rays));
    const auto work = [&](std::span<const ScratchBuffer> results) {
        block.launch("measureSkyView", block.setup().cells, rays, *bearings, rays, *results[0]);
    };
    return block.map(window, 1, cellsPerBatchOn(analysis.device), "Finding the sky view", work,
                     sink)[0];
}

/// A slope is the true one. A bearing is the map's, from the grid's north.
std::vector<RiseScale> riseScalesOf(const Georeference &g, const GroundScale &scale,
                                    const GridWindow &block, int perRow, Derivative derivative)
{
    const glm::dmat2 onMap = g.steps();
    std::vector<RiseScale> scales;
    for (std::int64_t row = block.row; row < block.row + block.rows; ++row) {
        for (int i = 0; i < perRow; ++i) {
            glm::dmat2 steps = scale.stepsAt(
                {double(block.column) + double(block.columns - 1) * i / (perRow - 1), double(row)});
            if (scale.followsProjection() && derivative != Derivative::Slope)
                steps =
                    onMap * std::sqrt(std::abs(glm::determinant(steps) / glm::determinant(onMap)));
            const glm::mat2 cells = glm::inverse(steps);
            scales.push_back({cells[0].x, cells[0].y, cells[1].x, cells[1].y});
        }
    }
    return scales;
}

} // namespace

ValueSummary deriveGrid(const Analysis &analysis, const Terrain &terrain, const GridWindow &window,
                        Derivative derivative, std::span<const std::shared_ptr<const Terrain>> far,
                        const ResultSink &sink)
{
    if (derivative == Derivative::SkyView)
        return deriveSkyView(analysis, {terrain, far}, window, sink);
    const GridDescription &grid = terrain.description();
    const GroundScale scale(grid);
    const int scalesPerRow = scale.followsProjection() ? 17 : 2;
    ScratchBuffer heights;
    ScratchBuffer scales;
    ScratchBuffer results;
    ScratchBuffer rows;
    ValueSummary summary;
    const std::vector<GridWindow> blocks = blocksOf(window, 2048, 1024);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        analysis.task.report("Deriving", double(i) / double(blocks.size()));
        const GridWindow &block = blocks[i];
        const GridWindow around = widened(grid, block, 1, 1);
        const DeriveSetup setup{int(derivative),
                                int(block.columns),
                                int(block.rows),
                                int(block.column - around.column),
                                int(block.row - around.row),
                                int(around.columns),
                                int(around.rows),
                                scalesPerRow,
                                float(scalesPerRow - 1) / std::max(float(block.columns - 1), 1.0F)};
        uploadHeights(analysis, terrain, around, heights);
        scales.assign(analysis,
                      riseScalesOf(grid.georeference, scale, block, scalesPerRow, derivative));
        results.reserve(analysis, cellsOf(block) * sizeof(float));
        analysis.queue.launch(Launch::over("deriveFromRise", cellsOf(block)),
                              {*heights, *scales, setup, *results});
        if (sink)
            sink(0, block, *results);
        summarize(analysis, grid, block, *results, rows, summary);
    }
    return summary;
}

} // namespace tellurion
