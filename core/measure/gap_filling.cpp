#include "core/measure/gap_filling.h"

#include "core/base/task.h"
#include "core/measure/grid_windows.h"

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
    const std::function<std::optional<GridPoint>(GridPoint)> &onTerrain;

    /// Top left, top right, bottom left and bottom right.
    using Corners = std::array<glm::dvec2, 4>;

    static glm::dvec2 between(const Corners &corners, glm::dvec2 part)
    {
        return glm::mix(glm::mix(corners[0], corners[1], part.x),
                        glm::mix(corners[2], corners[3], part.x), part.y);
    }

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

    void fillStraight(const GridWindow &patch, const Corners &corners, glm::dvec2 cells)
    {
        for (std::int64_t row = 0; row < patch.rows; ++row) {
            glm::dvec2 place = between(corners, {0, double(row) / cells.y});
            const glm::dvec2 step =
                (between(corners, {1, double(row) / cells.y}) - place) / cells.x;
            for (float &height : rowOf(patch, row)) {
                if (std::isnan(height))
                    height = reader.heightAt(place);
                place += step;
            }
        }
    }

    void fill(const GridWindow &patch)
    {
        constexpr std::array<glm::dvec2, 7> probes{
            {{0, 0}, {1, 0}, {0, 1}, {1, 1}, {0.5, 0.5}, {0.5, 0}, {0, 0.5}}};
        if (!hasGap(patch))
            return;
        const glm::dvec2 span(patch.columns - 1, patch.rows - 1);
        const glm::dvec2 cells = glm::max(span, 1.0);
        const bool isAllCorners = patch.columns <= 2 && patch.rows <= 2;
        const std::size_t wanted = isAllCorners ? 4 : probes.size();
        Corners corners{};
        glm::dvec2 low(INFINITY);
        glm::dvec2 high(-INFINITY);
        glm::dvec2 bend(0);
        std::size_t found = 0;
        for (std::size_t i = 0; i < wanted; ++i) {
            const std::optional<GridPoint> point =
                onTerrain({double(patch.column) + probes[i].x * span.x,
                           double(patch.row) + probes[i].y * span.y});
            if (!point || !std::isfinite(point->column + point->row))
                continue;
            ++found;
            const glm::dvec2 place(point->column, point->row);
            low = glm::min(low, place);
            high = glm::max(high, place);
            if (i < corners.size())
                corners[i] = place;
            else
                bend = glm::max(bend, glm::abs(place - between(corners, probes[i])));
        }
        if (found == 0 || (found == wanted && reader.misses(low - 2.0 * bend, high + 2.0 * bend)))
            return;
        const glm::dvec2 allowed = 0.1 * (high - low) / std::max(cells.x, cells.y) + 1e-6;
        if (found == wanted && bend.x <= allowed.x && bend.y <= allowed.y) {
            fillStraight(patch, corners, cells);
        } else if (cellsOf(patch) > 1) {
            for (const GridWindow &quarter :
                 blocksOf(patch, (patch.columns + 1) / 2, (patch.rows + 1) / 2))
                fill(quarter);
        }
    }
};

} // namespace

void fillGaps(HeightGrid &grid, const Terrain &terrain, double spacingMetres,
              const std::function<std::optional<GridPoint>(GridPoint)> &onTerrain, Task &task)
{
    const CellSize cell = cellSizeAt(terrain.georeference(), centreOf(terrain.description()));
    const double cells = 1.1 * spacingMetres / std::max(cell.columnMetres, cell.rowMetres);
    const int level = std::min(std::ilogb(std::max(cells, 1.0)), terrain.layout().topLevel());
    GapFiller filler{grid, {terrain, level}, onTerrain};
    for (const GridWindow &patch : blocksOf({0, 0, grid.columns, grid.rows}, 128, 128)) {
        task.throwIfCancelled();
        filler.fill(patch);
    }
}

} // namespace tellurion
