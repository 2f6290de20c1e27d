#pragma once

#include <array>

namespace tellurion {

class Terrain;

/// The median error in metres of whole patches at levels 1 to 4, holes aside, which sets how many
/// triangles a view needs. A large terrain is sampled. All 0 for one under 512 cells a side.
std::array<double, 4> medianPatchErrors(const Terrain &terrain);

} // namespace tellurion
