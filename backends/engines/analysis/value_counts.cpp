#include "backends/engines/analysis/value_counts.h"

#include "backends/device.h"
#include "core/base/task.h"
#include "core/geodata/point_set.h"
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

static constexpr std::int64_t mostCountedSamples = std::int64_t(2049) * 2049;

static Distribution countSamples(const Analysis &analysis, const Distribution::Bins &bins,
                                 const std::vector<float> &samples)
{
    Queue &queue = analysis.queue;
    ScratchBuffer counts;
    ScratchBuffer values;
    const std::size_t bytes = Distribution::binCount * sizeof(std::uint32_t);
    queue.zero(counts.reserve(analysis, bytes), 0, bytes);
    values.assign(analysis, samples);
    queue.launch(
        Launch::over("countByOrder", samples.size(), 256),
        {*values, std::uint32_t(samples.size()), bins.firstKey, bins.lastKey, bins.shift, *counts});
    return {bins, queue.read<std::uint32_t>(*counts, Distribution::binCount)};
}

Distribution distributionOf(const Analysis &analysis,
                            std::span<const std::shared_ptr<const Terrain>> grids)
{
    std::vector<float> samples;
    for (const std::shared_ptr<const Terrain> &grid : grids)
        std::ranges::copy(
            evenSamplesOf(*grid, mostCountedSamples / std::ssize(grids), analysis.task),
            std::back_inserter(samples));
    return countSamples(analysis,
                        {float(std::ranges::min(grids, {}, &Terrain::minMetres)->minMetres()),
                         float(std::ranges::max(grids, {}, &Terrain::maxMetres)->maxMetres())},
                        samples);
}

Distribution distributionOf(const Analysis &analysis, const std::vector<float> &values)
{
    const auto [lowest, highest] = extremesOf(values);
    std::vector<float> samples{NAN};
    for (std::size_t i = 0; i < values.size(); i += values.size() / mostCountedSamples + 1)
        samples.push_back(values[i]);
    return countSamples(analysis, {float(std::min(lowest, highest)), float(highest)}, samples);
}

} // namespace tellurion
