#pragma once

#include "core/geodata/vectors.h"
#include "core/terrain/grid_source.h"

/// Lines that need no file.
namespace tellurion {

/// From Natural Earth, at 1:50 million.
Vectors earthCoasts();
Vectors earthBorders();

/// A round angle that gives about `count` steps over a span.
double roundDegreeStep(double spanDegrees, double count);
/// Some meridians and parallels across a grid. Throws Error if it has no place on a body.
Vectors graticuleOver(const GridDescription &grid);

} // namespace tellurion
