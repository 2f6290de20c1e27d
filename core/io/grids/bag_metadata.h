#pragma once

#include "core/io/grids/raster.h"
#include "core/io/hdf5/hdf5.h"

namespace tellurion {

struct BagMetadata {
    std::optional<Placement> placement; ///< rows run north, as BAG stores them
    QString verticalCrs;
    QString crs; ///< WKT or an EPSG code; empty before BAG 1.5, which lists projection parameters
};

struct LoadContext;

/// What the group /BAG_root says about its grid.
RasterFacts factsOfBag(hid_t group, LoadContext &context);

/// Reads the ISO 19139 XML of a Bathymetric Attributed Grid.
BagMetadata parseBagMetadata(const QByteArray &xml);

} // namespace tellurion
