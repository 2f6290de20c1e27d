#pragma once

#include "backends/engines/terrain/terrain_placement.h"

namespace tellurion {

/// Finds the tiles that a view needs, by the selection's own test on whole tiles, so that no frame
/// waits for an answer from the device.
class TilePlanner {
public:
    /// `placement` must outlive the planner, and each view must be of its present frame. None of
    /// the `nodes` is empty.
    TilePlanner(const TerrainPlacement &placement, std::span<const TerrainNode> nodes);

    /// The tiles in sight whose patches may be drawn: coarse before fine, then near before far.
    /// Stops soon after `most`.
    std::vector<TileKey> meshTiles(const SplitView &view, std::size_t most) const;

    /// The tiles that shading reads: level L within 2^(L+1) × `finestRangeMetres` of the eye, and
    /// within 2^L × `reachMetres` of such ground in sight, for its shadows.
    std::vector<TileKey> shadingTiles(const SplitView &view, float finestRangeMetres,
                                      float reachMetres, std::size_t most) const;

    /// Those of meshTiles() that can be drawn with no neighbour two levels apart, roughly from near
    /// to far. `tileSlots` gives each tile's place on the device by its index, or -1.
    std::vector<CandidateTile> candidates(const std::vector<TileKey> &meshTiles,
                                          std::span<const int> tileSlots) const;

private:
    template<typename IsNeeded>
    std::vector<TileKey> descend(const SplitView &view, float reachMetres, std::size_t most,
                                 IsNeeded isNeeded) const;
    std::optional<TileKey> neighbour(TileKey tile, int side) const;

    const TerrainPlacement &m_placement;
    const TerrainLayout &m_layout;
    /// For each tile, the union of the parents of its nodes.
    std::vector<QuadNode> m_parents;
};

} // namespace tellurion
