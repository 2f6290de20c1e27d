#pragma once

#include "backends/engines/analysis/difference.h"
#include "core/geodata/point_set.h"

namespace tellurion {

/// Points minus a terrain, which is read bilinearly. Each point counts the same.
struct PointDifference {
    /// Its mean, RMS, extremes, histogram and alignment.
    Difference figures;
    double medianMetres = NAN;
    double nmadMetres = NAN;
    /// Those that were compared, in their order, with the columns difference_m, height_m and
    /// terrain_m. Their heights are on the terrain's datum, and aligned.
    std::shared_ptr<const PointSet> points;
};

/// Over a window of the terrain, and inside the outlines. Throws Error if no point lies there, or
/// Cancelled.
PointDifference comparePoints(const Terrain &base, const PointSet &points, const GridWindow &window,
                              const ChangeOutlines &outlines, Task &task);

} // namespace tellurion
