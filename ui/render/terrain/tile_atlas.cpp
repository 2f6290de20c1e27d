#include "ui/render/terrain/tile_atlas.h"

#include "core/base/task.h"

#include <algorithm>

namespace tellurion {
namespace {

/// About 8 MB, so that a frame in the window stays short.
constexpr int mostUploadsPerFrame = 32;
/// Growing stalls a frame, so a terrain of up to 34 MB gets all its room at once.
constexpr std::size_t fewestLayers = 128;

} // namespace

TileAtlas::TileAtlas(const std::shared_ptr<const Terrain> &terrain, int mostTiles,
                     std::function<void()> wake)
    : m_layout(terrain->layout()), m_mostTiles(mostTiles), m_wake(std::move(wake)),
      m_slotOfTile(m_layout.tileCount, -1), m_neededAt(m_layout.tileCount),
      m_loader(terrain, m_wake)
{
    m_slotBuffer = createGlBuffer(m_slotOfTile.size() * sizeof(int), m_slotOfTile.data());
    reserve(1);
}

int TileAtlas::tilesIn(double megabytes)
{
    // Every OpenGL 4.5 has this many layers.
    return std::min(int(megabytes * 1e6 / double(tileSamples * sizeof(float))), 2048);
}

void TileAtlas::update(const std::vector<TileKey> &needed, TileLoader::Wait wait, Task &task)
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
    reserve(needed.size());
    // Two views may show this terrain, and one that lacks nothing must not cancel the other's
    // tiles.
    m_isComplete = missing.empty();
    if (m_isComplete)
        return;
    m_loader.request(missing);

    std::size_t stillMissing = missing.size();
    for (int taken = 1; const std::optional<TileLoader::Tile> tile = m_loader.take(wait); ++taken) {
        if (!tile->fault.isEmpty()) {
            task.warn(tile->fault);
            m_hasDamage = true;
        }
        upload(*tile);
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

void TileAtlas::reserve(std::size_t tiles)
{
    // Room to spare keeps the tiles that the camera has just left.
    const std::size_t limit = std::min(m_mostTiles, m_layout.tileCount);
    if (m_tileOfSlot.size() >= std::min(tiles + tiles / 8, limit))
        return;
    const std::size_t layers = std::min(std::max(tiles + tiles / 2, fewestLayers), limit);
    GlTexture texture = createGlTexture(GL_TEXTURE_2D_ARRAY);
    glTextureStorage3D(texture, 1, GL_R32F, tileSide, tileSide, GLsizei(layers));
    checkGl("make room for the terrain's tiles; lower terrain.tile_memory");
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTextureParameteri(texture, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    if (!m_tileOfSlot.empty()) {
        glCopyImageSubData(m_texture, GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, texture, GL_TEXTURE_2D_ARRAY,
                           0, 0, 0, 0, tileSide, tileSide, GLsizei(m_tileOfSlot.size()));
    }
    m_texture = std::move(texture);
    m_tileOfSlot.resize(layers, -1);
}

void TileAtlas::upload(const TileLoader::Tile &tile)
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
        setSlot(*place, -1);
    *place = m_layout.tileIndex(tile.key);
    setSlot(*place, slot);
    glTextureSubImage3D(m_texture, 0, 0, 0, slot, tileSide, tileSide, 1, GL_RED, GL_FLOAT,
                        tile.heightsMetres.data());
}

void TileAtlas::setSlot(int tile, int slot)
{
    m_slotOfTile[tile] = slot;
    glNamedBufferSubData(m_slotBuffer, GLintptr(tile * sizeof slot), sizeof slot, &slot);
}

} // namespace tellurion
