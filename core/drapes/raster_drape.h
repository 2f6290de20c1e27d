#pragma once

#include "core/drapes/drape.h"
#include "core/geodata/raster.h"
#include "core/settings/color_map.h"

namespace tellurion {

/// Where values or an image lie on a terrain.
struct ProjectedRaster {
    /// Warns of what it assumes. Throws Error, with the cause, if the two cannot be matched or do
    /// not meet.
    ProjectedRaster(const GridDescription &raster, bool isStretched, const GridDescription &terrain,
                    Task &task);

    /// From the terrain's samples to the raster's.
    std::function<std::optional<GridPoint>(GridPoint)> find;
    MapBox box;              ///< holds the raster, in the terrain's columns and rows
    double coveredShare = 0; ///< of the terrain, roughly
    double samplesPerCell = 1;
};

std::shared_ptr<const Drape> imageDrape(std::shared_ptr<const Image> image,
                                        const ProjectedRaster &projected, double opacity);
/// `colors` run from `low` to `high`. With `hidesLow`, only values above `low` are painted.
std::shared_ptr<const Drape> valuesDrape(std::shared_ptr<const Values> values,
                                         const ProjectedRaster &projected, const ColorMap &colors,
                                         double low, double high, double opacity, bool hidesLow);

} // namespace tellurion
