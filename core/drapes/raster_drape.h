#pragma once

#include "core/drapes/drape.h"
#include "core/geodata/raster.h"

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
/// Its texels are no colours, but the bits of floats, and 0 where there is no value. So it is
/// painted alone.
std::shared_ptr<const Drape> valuesDrape(std::shared_ptr<const Values> values,
                                         const ProjectedRaster &projected);

} // namespace tellurion
