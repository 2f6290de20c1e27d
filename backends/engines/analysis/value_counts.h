#pragma once

#include "backends/engines/analysis/analysis.h"
#include "core/measure/distribution.h"

#include <span>

namespace tellurion {

/// Of the samples of some grids. Beyond four million in all, it takes every second row and column,
/// every fourth, and so on. Every cell counts alike.
Distribution distributionOf(const Analysis &analysis,
                            std::span<const std::shared_ptr<const Terrain>> grids);
/// The same for any numbers.
Distribution distributionOf(const Analysis &analysis, const std::vector<float> &values);

} // namespace tellurion
