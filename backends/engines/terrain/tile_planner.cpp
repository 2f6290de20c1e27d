#include "backends/engines/terrain/tile_planner.h"

#include "backends/kernels/prelude.h"

#include <algorithm>
#include <limits>

namespace tellurion {
namespace {

#include "backends/kernels/terrain_split.h"

static_assert(PATCH_CELLS == patchCells && TILE_PATCHES == patchesPerTile);
static_assert(sizeof(QuadNode) == sizeof(TerrainNode) && unsigned(NODE_GAP) == TerrainNode::Gap);

TileKey parentOf(TileKey tile)
{
    return {tile.level + 1, tile.x / 2, tile.y / 2};
}

} // namespace

TilePlanner::TilePlanner(const TerrainPlacement &placement, std::span<const TerrainNode> nodes)
    : m_placement(placement), m_layout(placement.terrain().layout())
{
    constexpr float largest = std::numeric_limits<float>::max();
    m_parents.assign(m_layout.tileCount, {largest, -largest, 0, 0});
    for (int level = 0; level <= m_layout.topLevel(); ++level) {
        const int above = std::min(level + 1, m_layout.topLevel());
        for (int y = 0; y < m_layout.levels[above].nodesY; ++y) {
            for (int x = 0; x < m_layout.levels[above].nodesX; ++x) {
                const TerrainNode &node = nodes[m_layout.nodeIndex(above, x, y)];
                QuadNode &all = m_parents[m_layout.tileIndex(
                    {level, 2 * x / patchesPerTile, 2 * y / patchesPerTile})];
                all = {std::min(all.low, node.lowMetres), std::max(all.high, node.highMetres),
                       std::max(all.error, node.errorMetres), all.flags | node.flags};
            }
        }
    }
}

template<typename IsNeeded>
std::vector<TileKey> TilePlanner::descend(const SplitView &view, float reachMetres,
                                          std::size_t most, IsNeeded isNeeded) const
{
    std::vector<TileKey> tiles;
    std::vector<std::pair<float, TileKey>> level;
    const auto consider = [&](TileKey tile) {
        const QuadNode &parents = m_parents[m_layout.tileIndex(tile)];
        const Box box = boxOf(&view.place, m_placement.knots().data(), parents, tile.x, tile.y,
                              tileCells << tile.level, 0);
        const float distance = distanceSquared(&view, &box);
        if (isInSight(&view, &box, reachMetres * float(1 << tile.level)) != 0
            && (tile.level == m_layout.topLevel() || isNeeded(tile, parents, distance))) {
            level.emplace_back(distance, tile);
        }
    };
    consider({m_layout.topLevel(), 0, 0});
    while (!level.empty() && tiles.size() <= most) {
        std::stable_sort(level.begin(), level.end(),
                         [](const auto &a, const auto &b) { return a.first < b.first; });
        const std::size_t first = tiles.size();
        for (const auto &entry : level)
            tiles.push_back(entry.second);
        level.clear();
        for (std::size_t i = first; i < tiles.size(); ++i) {
            for (int quarter = 0; quarter < 4; ++quarter) {
                if (const auto finer = m_layout.child(tiles[i], quarter))
                    consider(*finer);
            }
        }
    }
    return tiles;
}

std::vector<TileKey> TilePlanner::meshTiles(const SplitView &view, std::size_t most) const
{
    // A little eager, so that no rounding lets the kernel split into a tile that was not asked for.
    SplitView eager = view;
    eager.limit *= 0.98F;
    return descend(view, 0, most, [&](TileKey tile, const QuadNode &parents, float) {
        return exceedsLimit(&eager,
                            discrepancyOf(&eager, m_placement.knots().data(), parents,
                                          tile.level + 1, tile.x, tile.y, tileCells << tile.level))
               != 0;
    });
}

std::vector<TileKey> TilePlanner::shadingTiles(const SplitView &view, float finestRangeMetres,
                                               float reachMetres, std::size_t most) const
{
    return descend(
        view, reachMetres, most, [&](TileKey tile, const QuadNode &, float distanceSquared) {
            const float range = (2.02F * finestRangeMetres + reachMetres) * float(1 << tile.level);
            return distanceSquared < range * range;
        });
}

std::vector<CandidateTile> TilePlanner::candidates(const std::vector<TileKey> &meshTiles,
                                                   std::span<const int> tileSlots) const
{
    // A tile out of sight blocks nothing: a crack along it would be out of sight too.
    std::vector<bool> blocked(m_layout.tileCount);
    const auto isBlocked = [&](std::optional<TileKey> tile) {
        return tile && blocked[m_layout.tileIndex(*tile)];
    };
    for (const TileKey tile : meshTiles) {
        bool mustWait = tileSlots[m_layout.tileIndex(tile)] < 0;
        if (tile.level < m_layout.topLevel()) {
            mustWait = mustWait || isBlocked(parentOf(tile));
            for (int side = 0; side < SIDES; ++side)
                mustWait = mustWait || isBlocked(parentOf(neighbour(tile, side).value_or(tile)));
        }
        blocked[m_layout.tileIndex(tile)] = mustWait;
    }

    std::vector<CandidateTile> ready;
    for (const TileKey tile : meshTiles) {
        if (isBlocked(tile))
            continue;
        unsigned bits = 0;
        for (int i = 0; i < SIDES; ++i) {
            bits |= unsigned(isBlocked(neighbour(tile, i))) << i;
            bits |= unsigned(isBlocked(m_layout.child(tile, i))) << (FIRST_CHILD_BIT + i);
        }
        const TerrainLayout::Level &level = m_layout.levels[tile.level];
        ready.push_back({tile.level, tile.x, tile.y, tileSlots[m_layout.tileIndex(tile)],
                         level.firstNode, level.nodesX, level.nodesY, bits});
    }
    std::stable_sort(ready.begin(), ready.end(),
                     [](const auto &a, const auto &b) { return a.level < b.level; });
    return ready;
}

std::optional<TileKey> TilePlanner::neighbour(TileKey tile, int side) const
{
    const TerrainLayout::Level &level = m_layout.levels[tile.level];
    tile.x += int(side == 1) - int(side == 0);
    tile.y += int(side == 3) - int(side == 2);
    if (m_layout.wraps)
        tile.x = (tile.x + level.tilesX) % level.tilesX;
    if (tile.x < 0 || tile.y < 0 || tile.x >= level.tilesX || tile.y >= level.tilesY)
        return {};
    return tile;
}

} // namespace tellurion
