#pragma once

#include "backends/engines/analysis/analysis.h"
#include "core/measure/derivative.h"

#include <span>

namespace tellurion {

/// Slope or aspect in degrees, hill shade or sky view, a block at a time. Only the sky view looks
/// at the `far` terrains.
ValueSummary deriveGrid(const Analysis &analysis, const Terrain &terrain, const GridWindow &window,
                        Derivative derivative, std::span<const std::shared_ptr<const Terrain>> far,
                        const ResultSink &sink);

} // namespace tellurion
