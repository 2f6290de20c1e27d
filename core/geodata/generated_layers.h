#pragma once

#include "core/geodata/vectors.h"
#include "core/terrain/grid_source.h"

#include <memory>

/// Made-up layers of any size, for benchmarks.
namespace tellurion {

/// A patchwork of grainy fields with a pixel for each cell of a grid, as packPixel gives them.
std::unique_ptr<GridSource> generatedImage(const GridDescription &grid);

/// Ragged outlines spread evenly over a grid, in its coordinates.
Vectors generatedOutlines(const GridDescription &grid, int count, int pointsEach);

} // namespace tellurion
