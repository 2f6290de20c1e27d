#include "core/measure/gap_filling.h"

#include "core/base/task.h"
#include "core/measure/bilinear_patches.h"

#include <algorithm>
#include <map>

namespace tellurion {
namespace {

/// Reads one level of a terrain's pyramid.
class LevelReader {
public:
    LevelReader(const Terrain &terrain, int level)
        : m_terrain(terrain), m_layout(terrain.layout()), m_level(level)
    {
    }

    /// Whether a box of places, column and row, misses the terrain.
    bool misses(glm::dvec2 low, glm::dvec2 high) const
    {
        return high.y < -0.5 || low.y > double(m_terrain.rows()) - 0.5
               || (!m_layout.wraps && (high.x < -0.5 || low.x > m_layout.cellsX + 0.5));
    }

    float heightAt(glm::dvec2 place)
    {
        if (misses(place, place))
            return NAN;
        if (m_layout.wraps)
            place.x -= m_layout.cellsX * std::floor(place.x / m_layout.cellsX);
        const auto [x, right] = split(place.x, m_layout.cellsX);
        const auto [y, down] = split(place.y + m_layout.firstGridRow, m_layout.cellsY);
        const float *upper = tile({m_level, x / tileCells, y / tileCells})
                             + tileOffset(x % tileCells, y % tileCells);
        const float *lower = upper + tileSide;
        const float top = upper[0] + (upper[1] - upper[0]) * right;
        return top + (lower[0] + (lower[1] - lower[0]) * right - top) * down;
    }

private:
    /// The level's cell that holds a place on the lattice, and how far into it that is.
    std::pair<int, float> split(double place, int cells) const
    {
        place = std::clamp(place, 0.0, double(cells));
        const int cell = std::min(int(place), cells - 1) >> m_level;
        const int start = cell << m_level;
        return {cell, float(place - start) / float(std::min(1 << m_level, cells - start))};
    }

    const float *tile(TileKey key)
    {
        constexpr std::size_t mostTiles = 48;
        if (m_last && key == m_lastKey)
            return m_last;
        const int index = m_layout.tileIndex(key);
        if (m_tiles.size() >= mostTiles && !m_tiles.contains(index))
            m_tiles.clear();
        const auto [found, isNew] = m_tiles.try_emplace(index, tileSamples);
        if (isNew)
            m_terrain.readTile(key, found->second);
        m_lastKey = key;
        return m_last = found->second.data();
    }

    const Terrain &m_terrain;
    const TerrainLayout &m_layout;
    int m_level;
    std::map<int, std::vector<float>> m_tiles;
    TileKey m_lastKey;
    const float *m_last = nullptr;
};

struct GapFiller {
    HeightGrid &grid;
    LevelReader reader;
    std::span<float> rowOf(const GridWindow &patch, std::int64_t row) const
    {
        return {&grid.heights[(patch.row + row) * grid.columns + patch.column],
                std::size_t(patch.columns)};
    }

    bool hasGap(const GridWindow &patch) const
    {
        for (std::int64_t row = 0; row < patch.rows; ++row) {
            if (std::ranges::any_of(rowOf(patch, row), [](float h) { return std::isnan(h); }))
                return true;
        }
        return false;
    }

    bool fill(const BilinearPatch &patch)
    {
        if (!patch.isFound
            || (patch.isWhole
                && reader.misses(patch.low - 2.0 * patch.bend, patch.high + 2.0 * patch.bend)))
            return true;
        const glm::dvec2 cells =
            glm::max(glm::dvec2(patch.cells.columns - 1, patch.cells.rows - 1), 1.0);
        const glm::dvec2 allowed =
            0.1 * (patch.high - patch.low) / std::max(cells.x, cells.y) + 1e-6;
        if (!patch.isWhole || patch.bend.x > allowed.x || patch.bend.y > allowed.y)
            return false;
        for (std::int64_t row = 0; row < patch.cells.rows; ++row) {
            glm::dvec2 place = patch.at({0, double(row) / cells.y});
            const glm::dvec2 step = (patch.at({1, double(row) / cells.y}) - place) / cells.x;
            for (float &height : rowOf(patch.cells, row)) {
                if (std::isnan(height))
                    height = reader.heightAt(place);
                place += step;
            }
        }
        return true;
    }
};

} // namespace

void fillGaps(HeightGrid &grid, const Terrain &terrain, double spacingMetres,
              const std::function<std::optional<GridPoint>(GridPoint)> &onTerrain, Task &task)
{
    const CellSize cell = middleCellOf(terrain.description());
    const double cells = 1.1 * spacingMetres / std::max(cell.columnMetres, cell.rowMetres);
    const int level = std::min(std::ilogb(std::max(cells, 1.0)), terrain.layout().topLevel());
    GapFiller filler{grid, {terrain, level}};
    for (const GridWindow &patch : blocksOf({0, 0, grid.columns, grid.rows}, 128, 128)) {
        task.throwIfCancelled();
        splitUntilBilinear(patch, {onTerrain}, std::bind_front(&GapFiller::fill, &filler),
                           std::bind_front(&GapFiller::hasGap, &filler));
    }
}

} // namespace tellurion
