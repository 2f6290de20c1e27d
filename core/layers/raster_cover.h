#pragma once

#include "core/layers/cover.h"
#include "core/layers/raster.h"
#include "core/scene/color_map.h"

namespace tellurion {

/// Where values or an image lie on a terrain.
struct LaidRaster {
    /// Warns of what it assumes. Throws Error, with the cause, if the two cannot be matched or do
    /// not meet.
    LaidRaster(const GridDescription &raster, bool isStretched, const GridDescription &terrain,
               Task &task);

    /// From the terrain's samples to the raster's.
    std::function<std::optional<GridPoint>(GridPoint)> find;
    MapBox box;              ///< holds the raster, in the terrain's columns and rows
    double coveredShare = 0; ///< of the terrain, roughly
    double samplesPerCell = 1;
};

std::shared_ptr<const Cover> imageCover(std::shared_ptr<const Image> image, const LaidRaster &laid,
                                        double opacity);
/// `colors` run from `low` to `high`. With `hidesLow`, only values above `low` are painted.
std::shared_ptr<const Cover> valuesCover(std::shared_ptr<const Values> values,
                                         const LaidRaster &laid, const ColorMap &colors, double low,
                                         double high, double opacity, bool hidesLow);

} // namespace tellurion
