#include "backends/engines/terrain/tile_atlas.h"

#include "backends/kernels/terrain_picture_types.h"
#include "core/base/task.h"

#include <algorithm>

namespace tellurion {
namespace {

/// About 8 MB, so that a frame in the window stays short.
constexpr int mostUploadsPerFrame = 32;
/// Growing stalls a frame, so a terrain of up to 150 MB gets all its room at once.
constexpr std::size_t fewestSlots = 512;
constexpr std::size_t slotBytes = TILE_FLOATS * sizeof(float);

static_assert(TILE_SIDE == tileSide && TILE_CELLS == tileCells);

/// Missing samples are passed over.
float higherOf(float top, float height)
{
    return height > top ? height : top;
}

/// Appends a tile's tops to its samples.
void appendTops(std::vector<float> &tile)
{
    constexpr float nothing = -1e30F;
    constexpr int firstSide = 64;
    constexpr int cells = tileCells / firstSide;
    std::array<float, std::size_t(firstSide) * firstSide> squares{};
    for (int y = 0; y < firstSide; ++y) {
        std::array<float, tileCells + 1> columns{};
        columns.fill(nothing);
        for (int row = y * cells; row <= (y + 1) * cells; ++row)
            std::ranges::transform(columns, std::span(&tile[tileOffset(0, row)], columns.size()),
                                   columns.begin(), higherOf);
        for (int x = 0; x < firstSide; ++x)
            squares[y * firstSide + x] =
                std::ranges::max(std::span(columns).subspan(std::size_t(x) * cells, cells + 1));
    }
    tile.reserve(TILE_FLOATS);
    for (int side = firstSide; side >= 1; side /= 2) {
        const std::size_t first = tile.size();
        for (int y = 0; y < side; ++y) {
            const int below = std::min(y + 1, side - 1);
            for (int x = 0; x < side; ++x) {
                const int next = std::min(x + 1, side - 1);
                tile.push_back(std::max({squares[y * side + x], squares[y * side + next],
                                         squares[below * side + x], squares[below * side + next]}));
            }
        }
        // Every other top is the greatest height of one square of the next size.
        for (int i = 0, half = side / 2; i < half * half; ++i)
            squares[i] = tile[first + std::size_t(i / half) * 2 * side + std::size_t(i % half) * 2];
    }
}

} // namespace

TileAtlas::TileAtlas(const std::shared_ptr<const Terrain> &terrain, Device &device, int mostTiles,
                     std::function<void()> wake)
    : m_layout(terrain->layout()), m_mostTiles(mostTiles), m_wake(std::move(wake)),
      m_device(device), m_slotTable(device), m_slotOfTile(m_layout.tileCount, -1),
      m_neededAt(m_layout.tileCount), m_loader(terrain, m_wake, appendTops)
{
}

int TileAtlas::tilesIn(double megabytes, const Device &device)
{
    return int(std::min(std::size_t(megabytes * 1e6), device.info().largestBufferBytes)
               / slotBytes);
}

void TileAtlas::readAhead(const std::vector<TileKey> &tiles)
{
    std::vector<TileKey> missing;
    std::ranges::copy_if(tiles, std::back_inserter(missing),
                         [&](TileKey tile) { return m_slotOfTile[m_layout.tileIndex(tile)] < 0; });
    if (m_isComplete && !missing.empty())
        m_loader.request(missing);
}

void TileAtlas::update(Queue &queue, const std::vector<TileKey> &needed, TileLoader::Wait wait,
                       Task &task)
{
    Q_ASSERT(std::ssize(needed) <= m_mostTiles);
    ++m_update;
    std::vector<TileKey> missing;
    for (const TileKey tile : needed) {
        m_neededAt[m_layout.tileIndex(tile)] = m_update;
        if (m_slotOfTile[m_layout.tileIndex(tile)] < 0)
            missing.push_back(tile);
    }
    std::stable_sort(missing.begin(), missing.end(),
                     [](TileKey a, TileKey b) { return a.level > b.level; });
    reserve(queue, std::max<std::size_t>(needed.size(), 1));
    // Two views may show this terrain, and one that lacks nothing must not cancel the other's
    // tiles.
    m_isComplete = missing.empty();
    if (!m_isComplete)
        load(queue, missing, wait, task);
    if (m_isTableStale)
        m_slotTable.assign(queue, m_slotOfTile);
    m_isTableStale = false;
}

void TileAtlas::load(Queue &queue, const std::vector<TileKey> &missing, TileLoader::Wait wait,
                     Task &task)
{
    m_loader.request(missing);

    std::size_t stillMissing = missing.size();
    m_isTableStale = true;
    for (int taken = 1; stillMissing > 0; ++taken) {
        std::optional<TileLoader::Tile> tile = m_loader.take(wait);
        if (!tile)
            break;
        if (!tile->fault.isEmpty()) {
            task.warn(tile->fault);
            m_hasDamage = true;
        }
        upload(queue, *tile);
        stillMissing -= m_neededAt[m_layout.tileIndex(tile->key)] == m_update ? 1 : 0;
        if (wait == TileLoader::Wait::UntilOneIsRead) {
            task.throwIfCancelled();
        } else if (taken == mostUploadsPerFrame) {
            m_wake();
            break;
        }
    }
    m_isComplete = stillMissing == 0;
}

void TileAtlas::reserve(Queue &queue, std::size_t tiles)
{
    // Room to spare keeps the tiles that the camera has just left.
    const std::size_t limit = std::min(m_mostTiles, m_layout.tileCount);
    if (m_tileOfSlot.size() >= std::min(tiles + tiles / 8, limit))
        return;
    const std::size_t count = std::min(std::max(2 * tiles, fewestSlots), limit);
    std::unique_ptr<Buffer> larger = m_device.allocate(count * slotBytes);
    if (m_tiles) {
        queue.copy(*m_tiles, 0, *larger, 0, m_tiles->bytes());
        queue.finish();
    }
    m_tiles = std::move(larger);
    m_tileOfSlot.resize(count, -1);
}

void TileAtlas::upload(Queue &queue, const TileLoader::Tile &tile)
{
    // Fine tiles have the lower indices, so among equals they leave before their parents.
    const auto worth = [&](int index) {
        return std::pair(index < 0 ? 0 : m_neededAt[index], index);
    };
    const auto place = std::min_element(m_tileOfSlot.begin(), m_tileOfSlot.end(),
                                        [&](int a, int b) { return worth(a) < worth(b); });
    const int slot = int(place - m_tileOfSlot.begin());
    if (*place >= 0 && m_neededAt[*place] == m_update)
        return;
    if (*place >= 0)
        m_slotOfTile[*place] = -1;
    *place = m_layout.tileIndex(tile.key);
    m_slotOfTile[*place] = slot;
    queue.write(*m_tiles, slot * slotBytes, tile.heightsMetres.data(), slotBytes);
}

} // namespace tellurion
