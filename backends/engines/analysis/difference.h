#pragma once

#include "backends/engines/analysis/analysis.h"
#include "core/measure/histogram.h"

#include <span>

namespace tellurion {

/// Another terrain minus the base, over the cells of the base where both have heights.
struct Difference {
    double gainCubicMetres = 0; ///< both positive, and without the changes that are too small
    double lossCubicMetres = 0;
    double comparedSquareMetres = 0;
    double meanMetres = 0; ///< weighted by area, like the root mean square
    double rmsMetres = 0;
    double lowestMetres = 0;
    double highestMetres = 0;
    Histogram histogram; ///< of cells, by metres
};

/// Compares each of `others` with a window of `base`, a block at a time, so that memory is bounded
/// and the base is read once. The others are resampled bilinearly, and never beyond their outermost
/// samples. Layer i of the sink takes the differences of others[i], in metres.
std::vector<Difference> compareTerrains(const Analysis &analysis, const Terrain &base,
                                        std::span<const std::shared_ptr<const Terrain>> others,
                                        const GridWindow &window, double leastChangeMetres,
                                        const ResultSink &sink = {});

} // namespace tellurion
