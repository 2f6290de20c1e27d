#pragma once

#include "backends/engines/terrain/growing_buffer.h"
#include "core/terrain/tile_loader.h"

namespace tellurion {

class Task;

/// The tiles of one terrain that are on a device, each with its tops, and a table of their
/// slots. It grows to its budget, and then the tile that was needed longest ago makes room.
class TileAtlas {
public:
    /// `wake` is called from any thread when another update() would add tiles.
    TileAtlas(const std::shared_ptr<const Terrain> &terrain, Device &device, int mostTiles,
              std::function<void()> wake);

    /// How many tiles fit in so much memory.
    static int tilesIn(double megabytes, const Device &device);

    /// Uploads some of the `needed` tiles, coarse ones first, or waits for them all. They are at
    /// most mostTiles(), and all different. Damaged tiles are warnings on `task`.
    void update(Queue &queue, const std::vector<TileKey> &needed, TileLoader::Wait wait,
                Task &task);
    /// Starts to read tiles that the next update may need.
    void readAhead(const std::vector<TileKey> &tiles);

    /// Whether the last update left no needed tile missing.
    bool isComplete() const { return m_isComplete; }
    bool hasTiles() const { return m_tiles != nullptr; }
    bool hasDamage() const { return m_hasDamage; }
    int mostTiles() const { return m_mostTiles; }
    /// By TerrainLayout::tileIndex; -1 for a tile that is not here.
    std::span<const int> tileSlots() const { return m_slotOfTile; }
    const Buffer &tiles() const { return *m_tiles; }
    const Buffer &slotTable() const { return *m_slotTable; }

private:
    void reserve(Queue &queue, std::size_t tiles);
    void load(Queue &queue, const std::vector<TileKey> &missing, TileLoader::Wait wait, Task &task);
    void upload(Queue &queue, const TileLoader::Tile &tile);

    const TerrainLayout &m_layout;
    int m_mostTiles;
    std::function<void()> m_wake;
    Device &m_device;
    std::unique_ptr<Buffer> m_tiles;
    GrowingBuffer m_slotTable;
    std::vector<int> m_tileOfSlot; ///< -1 for a free one
    std::vector<int> m_slotOfTile;
    std::vector<std::uint64_t> m_neededAt; ///< for each tile, the last update that needed it
    std::uint64_t m_update = 0;
    bool m_isComplete = true;
    bool m_isTableStale = true;
    bool m_hasDamage = false;
    TileLoader m_loader;
};

} // namespace tellurion
