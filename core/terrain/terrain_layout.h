#pragma once

#include "core/terrain/grid_source.h"

#include <optional>
#include <vector>

namespace tellurion {

/// Cells along the side of a patch, the piece of mesh that one node of the quadtree draws.
inline constexpr int patchCells = 32;
/// Cells along the side of a tile, the unit of storage and of streaming.
inline constexpr int tileCells = 256;
inline constexpr int patchesPerTile = tileCells / patchCells;
/// Samples along the side of a stored tile: its own 257, and one more all round for slopes.
inline constexpr int tileSide = tileCells + 3;
inline constexpr std::size_t tileSamples = std::size_t(tileSide) * tileSide;

/// Where sample (x, y) of a tile is stored. Both run from -1 to 257.
constexpr std::size_t tileOffset(int x, int y)
{
    return std::size_t(y + 1) * tileSide + std::size_t(x + 1);
}

struct TileKey {
    int level = 0;
    int x = 0;
    int y = 0;
    bool operator==(const TileKey &) const = default;
};

/// One node of the quadtree, as kernels and shaders read it. Bounds, error and the Gap flag cover
/// the node, its descendants and their edge neighbours, so that a node that must be split has no
/// neighbour two levels coarser.
struct TerrainNode {
    enum Flag : std::uint32_t {
        Empty = 1, ///< every sample of the node itself is missing
        Gap = 2    ///< the outline of a hole passes through
    };

    float lowMetres = 0; ///< above highMetres where there is no height at all
    float highMetres = 0;
    float errorMetres = 0; ///< the furthest that a sample lies above or below the patch
    std::uint32_t flags = 0;
};

/// How a grid is cut into levels, nodes and tiles.
///
/// They cut the *lattice*: the grid, plus for a global one a last column that repeats the first and
/// a row at each pole. Sample i of level L is lattice sample min(i × 2^L, cells), never an average,
/// so patches of different levels agree where they meet. Level 0 is the finest.
struct TerrainLayout {
    struct Level {
        int samplesX = 0;
        int samplesY = 0;
        int nodesX = 0;
        int nodesY = 0;
        int tilesX = 0;
        int tilesY = 0;
        int firstNode = 0;
        int firstTile = 0;
    };

    /// Throws Error, with the figures, for a grid that is too small or too large.
    explicit TerrainLayout(const GridDescription &grid);

    int cellsX = 0;
    int cellsY = 0;
    bool wraps = false; ///< the last lattice column is the first again
    /// Whether the first, and the last, lattice row lies at a pole.
    bool startsAtPole = false;
    bool endsAtPole = false;
    int firstGridRow = 0; ///< the lattice row of the grid's row 0: 1 if a pole was added

    std::vector<Level> levels; ///< the last has one node
    int nodeCount = 0;
    int tileCount = 0;

    int topLevel() const { return int(levels.size()) - 1; }
    /// One of the four tiles of the next finer level, row by row, if there is such a tile.
    std::optional<TileKey> child(TileKey tile, int quarter) const;
    int nodeIndex(int level, int x, int y) const
    {
        return levels[level].firstNode + y * levels[level].nodesX + x;
    }
    int tileIndex(TileKey tile) const
    {
        return levels[tile.level].firstTile + tile.y * levels[tile.level].tilesX + tile.x;
    }
};

} // namespace tellurion
