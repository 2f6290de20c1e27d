#pragma once

#include "core/geodata/vectors.h"
#include "core/orbits/time.h"
#include "core/terrain/quantity.h"
#include "core/terrain/terrain.h"

#include <functional>

namespace tellurion {

/// What a formula or a summary reads: a grid, with all steps of its time axis, or else outlines.
struct GridSeries {
    QString name;
    GridDescription grid = {};
    Quantity quantity = {};
    std::vector<Time> dates = {}; ///< none without a time axis
    /// Level L has every 2^Lth sample. A file that is read once has only level 0; all else can be
    /// read from any thread. Throws Error.
    std::function<std::shared_ptr<GridSource>(int step, int level)> open = {};
    int levels = 1;
    std::shared_ptr<const Vectors> vectors = {};
};

/// How many levels of a terrain have two samples each way.
int coarseLevelsOf(const Terrain &terrain);
/// One of those. Safe from any thread.
std::shared_ptr<GridSource> coarseGrid(std::shared_ptr<const Terrain> terrain, int level);
/// Throws Error unless the two have the same dates, or one has none.
void requireSameDates(const GridSeries &a, const GridSeries &b);

} // namespace tellurion
