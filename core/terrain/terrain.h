#pragma once

#include "core/terrain/grid_mapping.h"
#include "core/terrain/terrain_layout.h"

#include <glm/glm.hpp>
#include <list>
#include <memory>
#include <mutex>

namespace tellurion {

class Task;

/// Where the tiles of a terrain are kept.
class TileStore {
public:
    virtual ~TileStore() = default;
    /// Fills tileSamples heights, with NaN for missing data and beyond the lattice. Safe from any
    /// thread. Throws Error with the cause.
    virtual void read(TileKey tile, std::span<float> heightsMetres) const = 0;
};

/// What one pass over a grid finds out.
struct TerrainSummary {
    std::vector<TerrainNode> nodes;
    double minMetres = 0; ///< both 0 if every sample is missing
    double maxMetres = 0;
    std::int64_t missingSamples = 0;
    /// The grid's own last column where it lies on the first. The mesh closes on the first.
    std::vector<float> repeatedColumn;
};

/// A height grid of any size with its quadtree. It never changes, and is safe from any thread.
/// Make one with loadTerrain (core/io/pyramids/pyramid_cache.h) or openPyramid
/// (core/io/pyramids/pyramid_file.h). Whatever reads heights may wait for a file, and throws Error,
/// naming the place, at a damaged tile.
class Terrain {
public:
    Terrain(GridDescription description, TerrainSummary summary, std::unique_ptr<TileStore> tiles);

    /// Reads the whole source, and keeps every tile in memory.
    static std::shared_ptr<const Terrain> inMemory(GridSource &source, Task &task);
    /// The same for heights that are at hand, row by row.
    static std::shared_ptr<const Terrain> inMemory(const GridDescription &description,
                                                   std::span<const float> heightsMetres);

    const GridDescription &description() const { return m_description; }
    const QString &name() const { return m_description.name; }
    std::int64_t columns() const { return m_description.columns; }
    std::int64_t rows() const { return m_description.rows; }
    const Georeference &georeference() const { return m_description.georeference; }

    /// Of the samples that are not missing; both 0 if there is none.
    double minMetres() const { return m_summary.minMetres; }
    double maxMetres() const { return m_summary.maxMetres; }
    double missingFraction() const;

    /// Full-resolution samples of a window inside the grid, row by row, with NaN for missing data.
    void read(const GridWindow &window, std::span<float> heightsMetres) const;

    /// The same among the samples of a level of the lattice. It keeps a view's worth of tiles.
    void readLevel(int level, const GridWindow &window, std::span<float> heightsMetres) const;
    /// Bilinear, from full-resolution samples; level in the outer half cell, except across the seam
    /// of a global grid. Empty outside the grid, and where a missing sample would have weight.
    std::optional<double> heightAt(MapPoint point) const;
    std::optional<double> heightAtGrid(GridPoint point) const;

    /// The highest sample of the 32×32 cells that hold `point`, if any. It reads no tile.
    std::optional<double> ceilingAt(GridPoint point) const;

    /// The tile that heightAtGrid() reads for a point inside the grid, and whether it need not
    /// wait.
    TileKey finestTileAt(GridPoint point) const;
    bool isAtHand(TileKey finest) const;

    const TerrainLayout &layout() const { return m_layout; }
    const TerrainSummary &summary() const { return m_summary; }
    void readTile(TileKey tile, std::span<float> heightsMetres) const;
    const TileStore &tiles() const { return *m_tiles; }

private:
    using Tile = std::shared_ptr<const std::vector<float>>;
    Tile recentTile(TileKey key, std::size_t capacity = 0) const;
    void readLattice(int level, const GridWindow &window, std::span<float> heightsMetres,
                     std::size_t capacity) const;
    /// The place on the lattice, and the cell that holds it.
    std::pair<GridPoint, glm::ivec2> cellAt(GridPoint point) const;

    GridDescription m_description;
    TerrainLayout m_layout;
    TerrainSummary m_summary;
    std::unique_ptr<TileStore> m_tiles;

    mutable std::mutex m_recentMutex;
    mutable std::list<std::pair<TileKey, Tile>> m_recentTiles; ///< the newest first
};

/// A terrain as a source again, to copy, convert or join it.
std::unique_ptr<GridSource> asGridSource(std::shared_ptr<const Terrain> terrain);

} // namespace tellurion
