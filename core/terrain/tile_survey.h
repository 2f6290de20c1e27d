#pragma once

#include "core/terrain/terrain_layout.h"

#include <array>
#include <limits>

/// Measures how far the samples of one full-resolution tile lie from the meshes that stand for
/// them.
///
/// The mesh is made of blocks of 2×2 cells, each a fan of eight triangles about its centre. Beside
/// a coarser patch the vertex in the middle of a block's outer side is dropped: it is *stitched*.
namespace tellurion {

/// The coarsest level whose blocks fit in one full-resolution tile.
inline constexpr int coarsestMeasuredLevel = 7;

enum Side { West, East, North, South }; ///< towards the first and last column, and row

/// The largest vertical distance from a sample to a patch, in metres.
struct PatchError {
    float plain = 0;
    std::array<float, 4> stitched{}; ///< within the triangles that stitching a Side changes

    void include(const PatchError &other);
};

struct HeightRange {
    float low = std::numeric_limits<float>::max();
    float high = std::numeric_limits<float>::lowest();
    bool hasMissing = false;

    bool hasHeights() const { return low <= high; }
    float span() const { return hasHeights() ? high - low : 0; }
    void include(const HeightRange &other);
};

struct TileSurvey {
    struct Patch {
        int level = 0;
        int x = 0; ///< among the nodes of its level
        int y = 0;
        PatchError error;          ///< over the part of the patch that lies in the tile
        float roughnessMetres = 0; ///< the plain error in those cells that have all their corners
        HeightRange range;         ///< level 0 only
    };
    std::vector<Patch> patches;
};

/// Where a block holds a missing sample, its error is the span of its other samples.
TileSurvey surveyTile(const TerrainLayout &layout, TileKey finestTile,
                      std::span<const float> heightsMetres);

} // namespace tellurion
