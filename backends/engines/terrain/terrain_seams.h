#pragma once

#include "core/stage/stage.h"

#include <array>
#include <span>

namespace tellurion {

/// What adjoins one side of a terrain, as one tile of a survey does the next.
struct TerrainSeam {
    /// The most that the ground steps down across it; empty if nothing adjoins.
    std::optional<double> dropMetres;
    bool isWhole = false; ///< all along the side
};

struct TerrainSeams {
    /// In the order west, east, north, south.
    std::array<TerrainSeam, 4> sides;
    /// The same for all terrains that adjoin, directly or through others.
    std::size_t sheet = 0;
};

/// For each terrain. It may read one tile of each.
std::vector<TerrainSeams> seamsOf(std::span<const PlacedTerrain> terrains);

/// Whether the positions of two terrains' geometries compare.
bool shareAFrame(const PlacedTerrain &a, const PlacedTerrain &b);

} // namespace tellurion
