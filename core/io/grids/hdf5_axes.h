#pragma once

#include "core/io/grids/raster.h"

#include <hdf5.h>

namespace tellurion {

/// The two dimensions of a dataset that the grid spans. Any others have a length of 1.
struct GridDimensions {
    int row = 0;
    int column = 1;
};

/// Sets the placement and xyUnits of `facts` from dimension scales, or from coordinate variables
/// beside the dataset.
void readAxes(hid_t dataset, hid_t group, GridDimensions dimensions, RasterFacts &facts,
              LoadContext &context);

/// Whether a dataset of this name holds coordinates.
bool isAxisName(const QString &name);

} // namespace tellurion
