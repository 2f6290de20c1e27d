#pragma once

#include "backends/engines/analysis/horizon_block.h"

namespace tellurion {

/// A body at even dates.
struct BodyPath {
    std::vector<glm::dvec3> positions; ///< where it appears, in body-fixed metres
    double stepHours = 0;
    double spanHours = 0; ///< the most that it can be hidden for
};

/// The skyline of the one observer of a block, in degrees, at azimuths clockwise from the frame's
/// y.
std::vector<double> traceSkyline(const Analysis &analysis, const HorizonBlock &block,
                                 std::span<const double> azimuthsDegrees);

/// For each cell of a window, the fraction of the dates at which the body is above its skyline, and
/// the longest time for which it is not, in hours: layers 0 and 1. Over many dates, skylines are
/// interpolated between whole degrees of azimuth. The terrain has a place on its body.
std::vector<ValueSummary> mapVisibility(const Analysis &analysis, const HorizonScene &scene,
                                        const GridWindow &window, const BodyPath &path,
                                        const ResultSink &sink);

} // namespace tellurion
