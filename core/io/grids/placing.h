#pragma once

#include "core/io/grids/raster.h"
#include "core/terrain/crs.h"

namespace tellurion {

/// A raster's place on its body, and how its stored order was turned to get there.
struct PlacedRaster {
    Georeference georeference;
    bool flipsColumns = false;
    bool flipsRows = false;
    QString verticalUnit; ///< of a compound CRS, or empty
    bool hasDepthAxis = false;
};

/// Decides where a raster lies, from what the file says and from --cell-size and --crs.
PlacedRaster placeRaster(const RasterFacts &facts, LoadContext &context);

} // namespace tellurion
