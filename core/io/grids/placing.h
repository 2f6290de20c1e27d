#pragma once

#include "core/io/grids/raster.h"

namespace tellurion {

class GdalHelper;
class Task;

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

/// Sets the lattice of a projected grid from its CRS. Errors start with `subject`.
void addLonLatLattice(Georeference &place, std::int64_t columns, std::int64_t rows,
                      const QString &subject, GdalHelper &gdal, const Task &task);

/// The name in a WKT text, with its authority's code if it has one: "WGS 84 (EPSG:4326)".
QString crsLabel(const QString &wkt);

} // namespace tellurion
