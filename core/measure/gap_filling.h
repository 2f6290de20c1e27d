#pragma once

#include "core/terrain/terrain.h"

#include <functional>

namespace tellurion {

/// Heights row by row, with NaN for missing data.
struct HeightGrid {
    int columns = 0;
    int rows = 0;
    std::vector<float> heights = std::vector<float>(std::size_t(columns) * rows, NAN);
};

/// Gives the missing samples of a grid the bilinear heights of a terrain, from the coarsest level
/// of its pyramid that is no coarser than `spacingMetres`. `onTerrain` is asked for few places
/// where it is nearly linear, and is followed within a tenth of a sample. Memory is bounded.
void fillGaps(HeightGrid &grid, const Terrain &terrain, double spacingMetres,
              const std::function<std::optional<GridPoint>(GridPoint)> &onTerrain, Task &task);

} // namespace tellurion
