#pragma once

#include <QString>

#include <hdf5.h>

#include <memory>

namespace tellurion {

class GridSource;
struct LoadContext;

/// Whether the object is a numeric dataset with exactly two dimensions longer than 1.
bool isGridDataset(hid_t object);

/// Opens such a dataset, with what CF attributes, dimension scales or BAG metadata say about it.
std::shared_ptr<GridSource> openHdf5Grid(hid_t file, const QString &datasetPath,
                                         const QString &name, LoadContext &context);

} // namespace tellurion
