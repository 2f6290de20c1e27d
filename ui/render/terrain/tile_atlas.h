#pragma once

#include "core/terrain/tile_loader.h"
#include "ui/render/gl.h"

namespace tellurion {

class Task;

/// The tiles of one terrain that are on the GPU: an array texture, and a table of each tile's slot
/// in it. It grows to its budget, and then the tile that was needed longest ago makes room.
class TileAtlas {
public:
    /// `wake` is called from any thread when another update() would add tiles.
    TileAtlas(const std::shared_ptr<const Terrain> &terrain, int mostTiles,
              std::function<void()> wake);

    /// How many tiles fit in so much memory.
    static int tilesIn(double megabytes);

    /// Uploads some of the `needed` tiles, coarse ones first, or waits for them all. They are at
    /// most mostTiles(), and all different. Damaged tiles are warnings on `task`.
    void update(const std::vector<TileKey> &needed, TileLoader::Wait wait, Task &task);

    /// Whether the last update left no needed tile missing.
    bool isComplete() const { return m_isComplete; }
    bool hasDamage() const { return m_hasDamage; }
    int mostTiles() const { return m_mostTiles; }
    /// By TerrainLayout::tileIndex; -1 for a tile that is not here.
    std::span<const int> tileSlots() const { return m_slotOfTile; }
    GLuint texture() const { return m_texture; }
    GLuint slotBuffer() const { return m_slotBuffer; }

private:
    void reserve(std::size_t tiles);
    void upload(const TileLoader::Tile &tile);
    void setSlot(int tile, int slot);

    const TerrainLayout &m_layout;
    int m_mostTiles;
    std::function<void()> m_wake;
    GlTexture m_texture;
    GlBuffer m_slotBuffer;
    std::vector<int> m_tileOfSlot; ///< -1 for a free one
    std::vector<int> m_slotOfTile;
    std::vector<std::uint64_t> m_neededAt; ///< for each tile, the last update that needed it
    std::uint64_t m_update = 0;
    bool m_isComplete = true;
    bool m_hasDamage = false;
    TileLoader m_loader;
};

} // namespace tellurion
