#pragma once

#include "core/terrain/grid_source.h"

#include <glm/vec4.hpp>

#include <array>

namespace tellurion {

/// A grid of values that tints a terrain's ground before it is shaded.
struct TerrainTint {
    unsigned glBuffer = 0; ///< floats, row by row; NaN tints nothing
    /// Value (i, j) belongs to the sample in column window.column + i × spacing and row
    /// window.row + j × spacing. On a global grid the columns may run past either end.
    GridWindow window;
    int spacing = 1;
    int columns = 0;
    int rows = 0;
    float low = 0;
    float high = 1;
    std::array<glm::vec4, 256> colors{}; ///< sRGB and opacity, from low to high
};

} // namespace tellurion
