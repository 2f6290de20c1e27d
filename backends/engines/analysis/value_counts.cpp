#include "backends/engines/analysis/value_counts.h"

#include "backends/device.h"
#include "core/base/task.h"
#include "core/terrain/terrain.h"

namespace tellurion {
namespace {

std::vector<float> evenSamplesOf(const Terrain &grid, std::int64_t most, const Task &task)
{
    std::vector<float> samples;
    if (grid.columns() * grid.rows() <= most) {
        samples.resize(grid.columns() * grid.rows());
        grid.read({0, 0, grid.columns(), grid.rows()}, samples);
        return samples;
    }
    const std::vector<TerrainLayout::Level> &levels = grid.layout().levels;
    const auto level = std::find_if(levels.begin(), levels.end() - 1, [&](const auto &one) {
        return std::int64_t(one.samplesX) * one.samplesY <= most;
    });
    std::vector<float> tile(tileSamples);
    for (int i = 0; i < level->tilesX * level->tilesY; ++i) {
        task.throwIfCancelled();
        const auto [y, x] = std::div(i, level->tilesX);
        grid.readTile({int(level - levels.begin()), x, y}, tile);
        for (int row = 0; row < std::min(tileCells, level->samplesY - y * tileCells); ++row)
            std::copy_n(&tile[tileOffset(0, row)],
                        std::min(tileCells, level->samplesX - x * tileCells),
                        std::back_inserter(samples));
    }
    return samples;
}

} // namespace

Distribution distributionOf(const Analysis &analysis,
                            std::span<const std::shared_ptr<const Terrain>> grids)
{
    constexpr std::int64_t mostSamples = std::int64_t(2049) * 2049;
    const Distribution::Bins bins(
        float(std::ranges::min(grids, {}, &Terrain::minMetres)->minMetres()),
        float(std::ranges::max(grids, {}, &Terrain::maxMetres)->maxMetres()));
    Queue &queue = analysis.queue;
    ScratchBuffer counts;
    ScratchBuffer values;
    const std::size_t bytes = Distribution::binCount * sizeof(std::uint32_t);
    queue.zero(counts.reserve(analysis, bytes), 0, bytes);
    for (const std::shared_ptr<const Terrain> &grid : grids) {
        queue.finish(); // so that a failure to read may free the buffers
        const std::vector<float> samples =
            evenSamplesOf(*grid, mostSamples / std::ssize(grids), analysis.task);
        queue.write(values.reserve(analysis, samples.size() * sizeof(float)), samples);
        queue.launch(Launch::over("countByOrder", samples.size(), 256),
                     {*values, std::uint32_t(samples.size()), bins.firstKey, bins.lastKey,
                      bins.shift, *counts});
    }
    return {bins, queue.read<std::uint32_t>(*counts, Distribution::binCount)};
}

} // namespace tellurion
