#include "backends/engines/calculation/live_values.h"

#include "backends/device_list.h"
#include "core/base/task.h"

#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>

namespace tellurion {

class LiveValues::Tiles : public TileStore {
public:
    Tiles(std::shared_ptr<const LiveValues> live, const GridDescription &grid, int level, int step)
        : m_live(std::move(live)), m_layout(grid), m_level(level), m_step(step)
    {
    }

    /// Neighbouring parts of a picture want the same tile, often at once, and share its computing.
    void read(TileKey tile, std::span<float> samples) const override
    {
        std::unique_lock lock(m_mutex);
        auto found = std::ranges::find(m_begun, tile, [](const auto &one) { return one->key; });
        if (found == m_begun.end()) {
            constexpr std::size_t keptTiles = 128;
            m_begun.resize(std::min(m_begun.size(), keptTiles - 1));
            found = m_begun.insert(m_begun.begin(), std::make_shared<Begun>());
            (*found)->key = tile;
        }
        const std::shared_ptr<Begun> begun = *found;
        lock.unlock();
        const std::scoped_lock own(begun->mutex);
        if (begun->samples.empty()) {
            compute(tile, samples);
            begun->samples.assign(samples.begin(), samples.end());
        } else {
            std::ranges::copy(begun->samples, samples.begin());
        }
    }

private:
    struct Begun {
        TileKey key;
        std::mutex mutex;
        std::vector<float> samples;
    };

    void compute(TileKey tile, std::span<float> samples) const
    {
        const int level = std::min(m_level + tile.level, int(m_live->m_levels.size()) - 1);
        const GridWindow whole = wholeGrid(m_live->m_levels[level]->grid());
        const TerrainLayout::Level &own = m_layout.levels[tile.level];
        // Only the finest level leaves out the lattice's rows at the poles.
        const int firstRow = level == 0 ? m_layout.firstGridRow : 0;
        const auto indexOf = [&](int sample, int first, std::int64_t count) {
            return std::clamp((std::int64_t(sample) << (m_level + tile.level - level)) - first, {},
                              count - 1);
        };
        const glm::ivec2 corner(tile.x * tileCells, tile.y * tileCells);
        const glm::ivec2 last =
            glm::min(glm::ivec2(own.samplesX, own.samplesY) - 1 - corner, tileCells);
        GridWindow window{indexOf(corner.x, 0, whole.columns),
                          indexOf(corner.y, firstRow, whole.rows)};
        window.columns = indexOf(corner.x + last.x, 0, whole.columns) - window.column + 1;
        window.rows = indexOf(corner.y + last.y, firstRow, whole.rows) - window.row + 1;
        const std::vector<float> values = m_live->read(level, window, m_step);

        // Values have no slopes to shade, so a tile's outer ring stays missing.
        std::ranges::fill(samples, NAN);
        for (int y = 0; y <= last.y; ++y) {
            const float *row = &values[(indexOf(corner.y + y, firstRow, whole.rows) - window.row)
                                       * window.columns];
            for (int x = 0; x <= last.x; ++x)
                samples[tileOffset(x, y)] =
                    row[indexOf(corner.x + x, 0, whole.columns) - window.column];
        }
        if (!m_layout.wraps || corner.x + last.x != own.samplesX - 1)
            return;
        const std::vector<float> first =
            m_live->read(level, {0, window.row, 1, window.rows}, m_step);
        for (int y = 0; y <= last.y; ++y)
            samples[tileOffset(last.x, y)] =
                first[indexOf(corner.y + y, firstRow, whole.rows) - window.row];
    }

    mutable std::mutex m_mutex;
    mutable std::vector<std::shared_ptr<Begun>> m_begun; ///< the newest first
    std::shared_ptr<const LiveValues> m_live;
    TerrainLayout m_layout;
    int m_level;
    int m_step;
};

LiveValues::LiveValues(const Formula &formula, const std::vector<GridSeries> &inputs,
                       Quantity quantity, Task &task)
    : m_device(openDevice("cpu", Precision::Any, task)), m_quantity(std::move(quantity))
{
    m_levels.push_back(std::make_unique<Calculation>(formula, inputs, 0, task));
    // Coarser cells would only repeat the warnings, in other words.
    Task unheard;
    while (std::ssize(m_levels) < m_levels.front()->base().levels) {
        task.throwIfCancelled();
        m_levels.push_back(
            std::make_unique<Calculation>(formula, inputs, int(m_levels.size()), unheard));
    }

    const auto cellsAt = [&](std::size_t level) {
        return cellsOf(wholeGrid(m_levels[level]->grid()));
    };
    std::size_t level = 0;
    while (cellsAt(0) > 1 << 22 && cellsAt(level) > 100'000 && level + 1 < m_levels.size())
        ++level;
    const int steps = std::max(int(dates().size()), 1);
    const int taken = std::min(steps, 8);
    m_isSummaryExact = level == 0 && taken == steps;
    const Calculation &sample = *m_levels[level];
    const std::unique_ptr<Queue> queue = m_device->createQueue();
    const Analysis analysis{*m_device, *queue, task};
    Calculation::Scratch scratch;
    ScratchBuffer rows;
    for (const GridWindow &block : sample.blocks()) {
        for (int i = 0; i < taken; ++i) {
            const Buffer &values =
                sample.compute(analysis, block, i * (steps - 1) / std::max(taken - 1, 1), scratch);
            summarize(analysis, sample.grid(), block, values, rows, m_summary);
            const std::vector<float> cells = queue->read<float>(values, cellsOf(block));
            m_missingShare +=
                double(std::ranges::count_if(cells, [](float one) { return std::isnan(one); }));
        }
    }
    m_missingShare /= double(cellsAt(level)) * taken;
}

std::vector<float> LiveValues::read(int level, const GridWindow &window, int step) const
{
    Task task;
    const std::unique_ptr<Queue> queue = m_device->createQueue();
    Calculation::Scratch scratch;
    return tbb::this_task_arena::isolate([&] {
        return queue->read<float>(
            m_levels[level]->compute({*m_device, *queue, task}, window, step, scratch),
            cellsOf(window));
    });
}

std::shared_ptr<const Values> LiveValues::valuesAt(int step) const
{
    const std::scoped_lock lock(m_mutex);
    if (std::shared_ptr<const Values> held = m_steps[step].lock())
        return held;
    GridDescription grid = m_levels.front()->grid();
    grid.name = m_quantity.title;
    grid.identity.clear();
    grid.georeference.verticalDatum.clear();
    const bool hasValues = m_summary.lowest <= m_summary.highest;
    Raster raster;
    for (int level = 0; level < std::ssize(m_levels) && std::min(grid.columns, grid.rows) >= 2;
         ++level) {
        TerrainSummary summary{{},
                               hasValues ? m_summary.lowest : 0,
                               hasValues ? m_summary.highest : 0,
                               std::int64_t(m_missingShare * double(grid.columns * grid.rows)),
                               {}};
        raster.levels.push_back(std::make_shared<Terrain>(
            grid, std::move(summary),
            std::make_unique<Tiles>(shared_from_this(), grid, level, step)));
        grid = {grid.name, (grid.columns + 1) / 2, (grid.rows + 1) / 2, {}, {}};
    }
    auto values = std::make_shared<const Values>(std::move(raster), m_quantity);
    m_steps[step] = values;
    return values;
}

} // namespace tellurion
