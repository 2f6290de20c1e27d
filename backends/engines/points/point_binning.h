#pragma once

#include "backends/engines/analysis/analysis.h"
#include "core/geodata/point_set.h"

namespace tellurion {

enum class BinMethod { Mean, Median, Min, Max, Count };

/// The grid in the points' own coordinates whose cells have their edges at multiples of `cell`, and
/// hold their western and southern ones. Throws Error if it is too large.
GridDescription gridAround(const PointSet &points, double cell);

/// Gives the sink that grid. A cell with no point is missing, or has the count 0.
ValueSummary binPoints(const Analysis &analysis, const PointSet &points,
                       const GridDescription &grid, BinMethod method, const ResultSink &sink);

} // namespace tellurion
