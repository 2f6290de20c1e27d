#pragma once

#include "core/io/hdf5/hdf5.h"

namespace tellurion {

// Datasets that are written and read a few rows at a time. A row is one index of the first
// dimension. All throw Error.

/// A dataset with no rows yet. `action` is what a message says could not be done to `group`.
hdf5::Handle createGrowing(hid_t group, const QString &name, hid_t type,
                           std::vector<hsize_t> rowShape, const std::vector<hsize_t> &chunk,
                           const QString &units, const char *action);
/// Without `values` the rows take no room, and floats read as NaN.
void appendRows(hid_t dataset, hid_t memoryType, hsize_t count, const void *values);

/// The dataset's space, with these rows selected.
hdf5::Handle selectRows(hid_t dataset, hsize_t first, hsize_t count);

/// Each row must have `width` numbers.
template<typename Number>
std::vector<Number> readRows(hid_t group, const QString &name, hsize_t first, hsize_t count,
                             hsize_t width = 1)
{
    const hdf5::Handle dataset = hdf5::open(group, name);
    const hsize_t length = count * width;
    const hdf5::Handle stored = selectRows(dataset, first, count);
    const hdf5::Handle wanted(H5Screate_simple(1, &length, nullptr));
    std::vector<Number> values(length);
    hdf5::check(
        H5Dread(dataset, hdf5::nativeType<Number>(), wanted, stored, H5P_DEFAULT, values.data()),
        dataset, "read");
    return values;
}

} // namespace tellurion
