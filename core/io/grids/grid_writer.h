#pragma once

#include "core/orbits/time.h"
#include "core/terrain/grid_source.h"
#include "core/terrain/quantity.h"

#include <memory>
#include <vector>

namespace tellurion {

class Task;

/// One quantity on a grid: an HDF5 dataset or a GeoTIFF band.
struct GridLayer {
    QString name;  ///< "difference"; made unique and free of slashes for HDF5
    QString units; ///< "m", or "1" for a pure number
    QString title = name;
    Coloring coloring = {};
    bool isHeight = false; ///< so the grid's vertical datum holds for it
    /// If the layers have dates, they are the steps of one dataset.
    std::optional<Time> date = {};
};

/// Streams results, with their georeference, to a file that appears whole or not at all. Values
/// are float32, and NaN where they are missing or were never written. Throws Error.
class GridWriter {
public:
    virtual ~GridWriter() = default;
    /// Any window inside the grid, row by row. Top to bottom is the fast order.
    virtual void write(std::size_t layer, const GridWindow &window,
                       std::span<const float> values) = 0;
    /// The layers give their titles and colours only now, since those may depend on the values.
    virtual void commit(const std::vector<GridLayer> &layers) = 0;
};

/// A writer of CF-style HDF5 (.h5, .hdf5) or, through the GDAL helper, of GeoTIFF (.tif, .tiff).
/// Any other suffix throws UsageError.
std::unique_ptr<GridWriter> openGridWriter(const QString &path, const GridDescription &grid,
                                           const std::vector<GridLayer> &layers);

/// Writes a whole source as one layer.
void writeGrid(const QString &path, GridSource &grid, const GridLayer &layer, Task &task);

} // namespace tellurion
