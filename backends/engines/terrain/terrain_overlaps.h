#pragma once

#include "backends/engines/terrain/terrain_seams.h"
#include "backends/kernels/terrain_picture_types.h"

/// How terrains that show together bear on each other.
///
/// Where a small, fine terrain lies on a large, coarse one, it replaces it: the coarse ground is
/// cut away, and each of the two gets a wall along the cut, from a floor up to its own surface.
/// So neither hides the other, they never fight for depth, and no gap opens between them.
/// Any terrain casts shadows on those near it.
namespace tellurion {

/// A LatticeMap that no camera has been applied to.
struct TerrainLink {
    std::size_t other = 0; ///< the terrain whose lattice it finds
    /// From the layer's frame to the table's homogeneous coordinates.
    glm::dmat4x3 toTable{0};
    LatticeMap map{};
    bool replacesOther = false;
};

struct TerrainOverlaps {
    struct Of {
        std::vector<TerrainLink> cuts;
        std::vector<TerrainLink> casters;
        std::vector<WallPiece> walls;
    };

    explicit TerrainOverlaps(std::span<const PlacedTerrain> terrains);

    std::vector<TerrainSeams> seams; ///< for each terrain
    std::vector<Of> of;              ///< for each terrain
    std::vector<float> entries;      ///< of all tables
};

} // namespace tellurion
