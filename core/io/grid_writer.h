#pragma once

#include <QString>

namespace tellurion {

class GridSource;
class Task;

/// Whether writeGrid() takes this name: it ends in .h5, .hdf5, .tif or .tiff.
bool isGridFileName(const QString &path);

/// Streams a grid of results, with its georeference, to CF-style HDF5 or, through the GDAL helper,
/// to GeoTIFF. The file appears whole or not at all. Values are float32 with NaN for missing data.
/// `quantity` names the dataset or band ("difference"); `units` is "m", or "1" for a pure number.
/// Throws Error, or UsageError for another suffix.
void writeGrid(const QString &path, GridSource &grid, const QString &quantity, const QString &units,
               Task &task);

} // namespace tellurion
