#pragma once

#include "operations/grid_sink.h"

namespace tellurion {

/// For the cells of a region, or for all. Throws as windowOf does.
inline GridPlan planOfRegion(const GridDescription &grid, const std::optional<MapRegion> &region,
                             std::vector<GridLayer> layers)
{
    const GridWindow window = windowOf(grid, region);
    return {grid, window, region ? std::optional(window) : std::nullopt, std::move(layers)};
}

} // namespace tellurion
