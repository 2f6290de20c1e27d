#pragma once

#include "core/terrain/grid_source.h"

#include <memory>

namespace tellurion {

/// Fractal mountains with 90 m cells, as rough as the Himalaya. A height depends only on the seed,
/// the column and the row, so a smaller grid is a corner of a larger one.
std::unique_ptr<GridSource> generatedTerrain(std::int64_t columns, std::int64_t rows,
                                             std::uint64_t seed);

} // namespace tellurion
