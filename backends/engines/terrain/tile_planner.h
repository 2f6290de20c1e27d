#pragma once

#include "backends/kernels/terrain_types.h"
#include "core/terrain/terrain.h"

#include <glm/vec3.hpp>

namespace tellurion {

/// Finds the tiles that a view needs, by the selection's own test on whole tiles, so that no frame
/// waits for an answer from the device.
class TilePlanner {
public:
    /// `terrain` must outlive the planner.
    explicit TilePlanner(const Terrain &terrain);

    /// The tiles in sight whose patches may be drawn: coarse before fine, then near before far.
    /// Stops soon after `most`.
    std::vector<TileKey> meshTiles(const SplitView &view, std::size_t most) const;

    /// The tiles in sight that shading reads: level L within 2^(L+1) × `finestRangeMetres` of the
    /// eye.
    std::vector<TileKey> shadingTiles(const SplitView &view, float finestRangeMetres,
                                      std::size_t most) const;

    /// Those of meshTiles() that can be drawn with no neighbour two levels apart, roughly from near
    /// to far. `tileSlots` gives each tile's place on the GPU by its index, or -1.
    std::vector<CandidateTile> candidates(const std::vector<TileKey> &meshTiles,
                                          std::span<const int> tileSlots) const;

    /// The lowest and highest corner of a box that holds a tile, in the anchor's frame.
    std::pair<glm::vec3, glm::vec3> boundsOf(const SplitView &view, TileKey tile) const;

private:
    template<typename IsNeeded>
    std::vector<TileKey> descend(const SplitView &view, std::size_t most, IsNeeded isNeeded) const;
    std::optional<TileKey> neighbour(TileKey tile, int side) const;
    std::optional<TileKey> child(TileKey tile, int quarter) const;

    const TerrainLayout &m_layout;
    /// For each tile, the union of the parents of its nodes.
    std::vector<QuadNode> m_parents;
};

} // namespace tellurion
