#include "core/terrain/terrain.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/terrain/computed_grid.h"
#include "core/terrain/pyramid_builder.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

class MemoryTiles : public TileStore, public TileSink {
public:
    explicit MemoryTiles(const GridDescription &grid) : m_layout(grid), m_tiles(m_layout.tileCount)
    {
    }

    void put(TileKey tile, std::span<const float> heightsMetres) override
    {
        const GridWindow part = storedPart(tile);
        std::vector<float> &stored = m_tiles[m_layout.tileIndex(tile)];
        stored.resize(part.columns * part.rows);
        copyOverlap(heightsMetres, wholeTile, stored, part);
    }

    void read(TileKey tile, std::span<float> heightsMetres) const override
    {
        const std::vector<float> &stored = m_tiles[m_layout.tileIndex(tile)];
        if (stored.size() < tileSamples)
            std::ranges::fill(heightsMetres, NAN);
        copyOverlap(stored, storedPart(tile), heightsMetres, wholeTile);
    }

private:
    static constexpr GridWindow wholeTile{0, 0, tileSide, tileSide};

    /// Most of a tile of a thin grid lies beyond it.
    GridWindow storedPart(TileKey tile) const
    {
        const TerrainLayout::Level &level = m_layout.levels[tile.level];
        return {0, 0, std::min(tileSide, level.samplesX + 2 - tile.x * tileCells),
                std::min(tileSide, level.samplesY + 2 - tile.y * tileCells)};
    }
    TerrainLayout m_layout;
    std::vector<std::vector<float>> m_tiles;
};

/// The finest tile, of `tiles` along an axis, that holds a lattice sample.
int tileHolding(std::int64_t sample, int tiles)
{
    return std::min(int(sample / tileCells), tiles - 1);
}

} // namespace

Terrain::Terrain(GridDescription description, TerrainSummary summary,
                 std::unique_ptr<TileStore> tiles)
    : m_description(std::move(description)), m_layout(m_description), m_summary(std::move(summary)),
      m_tiles(std::move(tiles))
{
}

std::shared_ptr<const Terrain> Terrain::inMemory(GridSource &source, Task &task)
{
    auto tiles = std::make_unique<MemoryTiles>(source.description());
    TerrainSummary summary = buildPyramid(source, *tiles, task);
    return std::make_shared<Terrain>(source.description(), std::move(summary), std::move(tiles));
}

std::shared_ptr<const Terrain> Terrain::inMemory(const GridDescription &description,
                                                 std::span<const float> heightsMetres)
{
    const GridWindow whole{0, 0, description.columns, description.rows};
    Q_ASSERT(std::ssize(heightsMetres) == whole.columns * whole.rows);
    const auto read = [&](const GridWindow &window, std::span<float> samples) {
        copyOverlap(heightsMetres, whole, samples, window);
    };
    Task task;
    return inMemory(*gridReadBy(description, read), task);
}

double Terrain::missingFraction() const
{
    return double(m_summary.missingSamples) / double(columns() * rows());
}

void Terrain::readTile(TileKey tile, std::span<float> heightsMetres) const
{
    try {
        m_tiles->read(tile, heightsMetres);
    } catch (const Error &error) {
        const std::int64_t size = std::int64_t(tileCells) << tile.level;
        const GridPoint first{double(tile.x * size), double(tile.y * size)};
        const GridPoint last{double(std::min((tile.x + 1) * size, columns() - 1)),
                             double(std::min((tile.y + 1) * size, rows() - 1))};
        const auto place = [&](GridPoint point) {
            const MapPoint map = toMap(georeference(), point);
            return QString("%1,%2").arg(map.x, 0, 'g', 9).arg(map.y, 0, 'g', 9);
        };
        throw Error(error.message()
                    + QString(" The damaged tile is of level %1, and covers columns %2 to %3 and "
                              "rows %4 to %5 (%6 to %7).")
                          .arg(tile.level)
                          .arg(qint64(first.column))
                          .arg(qint64(last.column))
                          .arg(qint64(first.row))
                          .arg(qint64(last.row))
                          .arg(place(first), place(last)));
    }
}

Terrain::Tile Terrain::recentTile(TileKey key, std::size_t capacity) const
{
    {
        const std::scoped_lock lock(m_recentMutex);
        const auto found = std::find_if(m_recentTiles.begin(), m_recentTiles.end(),
                                        [&](const auto &entry) { return entry.first == key; });
        if (found != m_recentTiles.end()) {
            m_recentTiles.splice(m_recentTiles.begin(), m_recentTiles, found);
            return found->second;
        }
    }
    auto tile = std::make_shared<std::vector<float>>(tileSamples);
    readTile(key, *tile);

    // Bands from top to bottom then read each tile once, wherever they are cut.
    capacity = std::max<std::size_t>(capacity, std::clamp(2 * m_layout.levels[0].tilesX, 32, 256));
    const std::scoped_lock lock(m_recentMutex);
    m_recentTiles.emplace_front(key, tile);
    if (m_recentTiles.size() > capacity)
        m_recentTiles.pop_back();
    return tile;
}

void Terrain::readLattice(int level, const GridWindow &window, std::span<float> heightsMetres,
                          std::size_t capacity) const
{
    const TerrainLayout::Level &finest = m_layout.levels[level];
    const std::int64_t top = window.row;
    const std::int64_t right = window.column + window.columns - 1;
    const std::int64_t bottom = top + window.rows - 1;
    const int firstX = tileHolding(window.column, finest.tilesX);
    const int lastX = tileHolding(right, finest.tilesX);
    const int lastY = tileHolding(bottom, finest.tilesY);

    for (int tileY = tileHolding(top, finest.tilesY); tileY <= lastY; ++tileY) {
        const auto copyTile = [&](int tileX) {
            const Tile tile = recentTile({level, tileX, tileY}, capacity);
            const std::int64_t tileLeft = std::int64_t(tileX) * tileCells;
            const std::int64_t tileTop = std::int64_t(tileY) * tileCells;
            const std::int64_t x0 = std::max(window.column, tileLeft);
            const std::int64_t x1 = tileX == lastX ? right : tileLeft + tileCells - 1;
            const std::int64_t y1 = tileY == lastY ? bottom : tileTop + tileCells - 1;
            for (std::int64_t y = std::max(top, tileTop); y <= y1; ++y) {
                std::copy_n(&(*tile)[tileOffset(int(x0 - tileLeft), int(y - tileTop))], x1 - x0 + 1,
                            &heightsMetres[(y - top) * window.columns + x0 - window.column]);
            }
        };
        if (firstX == lastX)
            copyTile(firstX);
        else
            tbb::parallel_for(firstX, lastX + 1, copyTile);
    }
}

void Terrain::readLevel(int level, const GridWindow &window, std::span<float> heightsMetres) const
{
    constexpr std::size_t tilesOfAView = 640;
    readLattice(level, window, heightsMetres,
                level > 0 || window.columns <= tileSide ? tilesOfAView : 0);
}

void Terrain::read(const GridWindow &window, std::span<float> heightsMetres) const
{
    Q_ASSERT(window.column >= 0 && window.column + window.columns <= columns());
    Q_ASSERT(window.row >= 0 && window.row + window.rows <= rows());
    if (window.columns <= 0 || window.rows <= 0)
        return;
    readLattice(0, {window.column, window.row + m_layout.firstGridRow, window.columns, window.rows},
                heightsMetres, 0);
    if (!m_summary.repeatedColumn.empty() && window.column + window.columns == columns()) {
        for (std::int64_t y = 0; y < window.rows; ++y)
            heightsMetres[(y + 1) * window.columns - 1] = m_summary.repeatedColumn[window.row + y];
    }
}

std::optional<double> Terrain::heightAt(MapPoint point) const
{
    return heightAtGrid(toGrid(m_description, point));
}

std::pair<GridPoint, glm::ivec2> Terrain::cellAt(GridPoint point) const
{
    const double turn = m_layout.cellsX;
    const double column = m_layout.wraps ? point.column - turn * std::floor(point.column / turn)
                                         : std::clamp(point.column, 0.0, turn);
    const double row = std::clamp(point.row, 0.0, double(rows() - 1)) + m_layout.firstGridRow;
    return {{column, row},
            {std::min(int(column), m_layout.cellsX - 1), std::min(int(row), m_layout.cellsY - 1)}};
}

TileKey Terrain::finestTileAt(GridPoint point) const
{
    const glm::ivec2 cell = cellAt(point).second;
    return {0, cell.x / tileCells, cell.y / tileCells};
}

bool Terrain::isAtHand(TileKey finest) const
{
    const std::scoped_lock lock(m_recentMutex);
    return std::ranges::any_of(m_recentTiles,
                               [&](const auto &entry) { return entry.first == finest; });
}

std::optional<double> Terrain::heightAtGrid(GridPoint point) const
{
    if (!contains(m_description, point))
        return {};
    const auto [place, cell] = cellAt(point);
    const auto [column, row] = place;
    const int x = cell.x;
    const int y = cell.y;
    const Tile tile = recentTile({0, x / tileCells, y / tileCells});

    // A point given in map coordinates lands on a sample only to within rounding.
    constexpr double negligibleWeight = 1e-7;
    double sum = 0;
    double weights = 0;
    for (const int dy : {0, 1}) {
        for (const int dx : {0, 1}) {
            const double weight = (1 - std::abs(column - x - dx)) * (1 - std::abs(row - y - dy));
            if (weight > negligibleWeight) {
                sum += weight * (*tile)[tileOffset(x % tileCells + dx, y % tileCells + dy)];
                weights += weight;
            }
        }
    }
    return std::isnan(sum) ? std::nullopt : std::optional(sum / weights);
}

std::optional<double> Terrain::ceilingAt(GridPoint point) const
{
    if (!contains(m_description, point))
        return {};
    const glm::ivec2 cell = cellAt(point).second;
    const TerrainNode &leaf =
        m_summary.nodes[m_layout.nodeIndex(0, cell.x / patchCells, cell.y / patchCells)];
    return (leaf.flags & TerrainNode::Empty) != 0 ? std::nullopt
                                                  : std::optional<double>(leaf.highMetres);
}

std::unique_ptr<GridSource> asGridSource(std::shared_ptr<const Terrain> terrain)
{
    const GridDescription &grid = terrain->description();
    return gridReadBy(grid, std::bind_front(&Terrain::read, std::move(terrain)));
}

} // namespace tellurion
