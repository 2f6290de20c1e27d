#pragma once

#include "backends/engines/analysis/analysis.h"

#include <span>

namespace tellurion {

struct SolarDay;

struct SunHoursSummary {
    double meanHours = 0; ///< weighted by area
    double leastHours = 0;
    double mostHours = 0;
};

/// How long each cell of a window sees the Sun's centre above its skyline.
/// Ground outside the window casts its shadows in; missing data casts none. Memory is
/// bounded. The sink takes hours. The terrain has a place on its body (lonLatOf).
SunHoursSummary countSunHours(const Analysis &analysis, const Terrain &terrain,
                              const GridWindow &window, const SolarDay &day,
                              const ResultSink &sink = {},
                              std::span<const std::shared_ptr<const Terrain>> far = {});

} // namespace tellurion
