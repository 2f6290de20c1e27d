#pragma once

#include "backends/engines/analysis/analysis.h"
#include "core/measure/histogram.h"

#include <cmath>
#include <span>

namespace tellurion {

struct Vectors;

/// Metres that are added to a terrain, along the base grid's east and north.
struct Shift {
    double east = 0;
    double north = 0;
    double up = 0;
};

/// The change inside one outline. Without a compared cell, only its area means anything.
struct FeatureChange {
    std::size_t feature = 0; ///< its place among the vectors, from 0
    double gainCubicMetres = 0;
    double lossCubicMetres = 0;
    double areaSquareMetres = 0; ///< of its cells, with heights or without
    double comparedSquareMetres = 0;
    double meanMetres = 0;
    double netErrorCubicMetres = NAN;
    double totalCubicMetres = NAN; ///< with its voids filled
    double totalErrorCubicMetres = NAN;
};

/// Another terrain minus the base, over the cells of the base that are inside the outlines, if
/// there are any, and where both have heights. What cannot be known is NaN.
struct Difference {
    double gainCubicMetres = 0; ///< both positive, and without the changes that are too small
    double lossCubicMetres = 0;
    double comparedSquareMetres = 0;
    double meanMetres = 0; ///< weighted by area, like the root mean square
    double rmsMetres = 0;
    double lowestMetres = 0;
    double highestMetres = 0;
    Histogram histogram; ///< of cells, by metres

    double voidFraction = NAN; ///< of the area inside, where a height is missing
    double stableSquareMetres = 0;
    double stableMedianMetres = NAN;
    double stableNmadMetres = NAN;
    double correlationMetres = NAN;   ///< the distance beyond which errors are independent
    double netErrorCubicMetres = NAN; ///< 1σ
    std::optional<Shift> shift = {};  ///< that was made
    std::optional<glm::dvec2> tilt =
        {}; ///< that was removed, in metres for each to the east and north
    std::optional<double> heightBias = {}; ///< the same, for each metre up
    /// Of the outlines that have a compared cell, with their voids filled by bands of height.
    double totalCubicMetres = NAN;
    double totalErrorCubicMetres = NAN;
    double totalSquareMetres = NAN;
    QString datumShift = {}; ///< empty if the two share a datum
    double datumShiftAccuracyMetres = NAN;
    std::vector<FeatureChange> features = {}; ///< every polygon
};

/// Which ground is measured, and which is known not to have changed.
struct ChangeOutlines {
    std::shared_ptr<const Vectors> inside = {}; ///< null for everywhere
    /// If null, `inside`. With neither, most of the ground is taken to be stable.
    std::shared_ptr<const Vectors> stableOutside = {};
    bool aligns = false; ///< each other terrain is first made to fit on stable ground

    bool operator==(const ChangeOutlines &) const = default;
};

struct Alignment;
class ResamplingPlanner;
/// Sets the shift, the tilt and the bias of a result.
void describeAlignment(const Alignment &fit, const ResamplingPlanner &planner,
                       const GridWindow &window, Difference &result);

/// Compares each of `others` with a window of `base`, a block at a time, so that memory is bounded
/// and the base is read once. The others are brought to its vertical datum, and resampled
/// bilinearly or, if much finer, averaged, never beyond their outermost samples. Layer i of the
/// sink takes the differences of others[i], in metres.
std::vector<Difference> compareTerrains(const Analysis &analysis, const Terrain &base,
                                        std::span<const std::shared_ptr<const Terrain>> others,
                                        const GridWindow &window, double leastChangeMetres,
                                        const ResultSink &sink = {},
                                        const ChangeOutlines &outlines = {});

} // namespace tellurion
