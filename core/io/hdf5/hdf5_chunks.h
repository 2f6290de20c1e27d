// Whole datasets, read and written with the work of their filters shared among all cores. The
// library would do it on one, under its lock.
#pragma once

#include <hdf5.h>

namespace tellurion::hdf5 {

/// As H5Dread and H5Dwrite of all elements, which they leave any dataset to that is small or is not
/// laid out as writeDataset does. Throw Error.
void readWhole(hid_t dataset, hid_t memoryType, void *target);
void writeWhole(hid_t dataset, hid_t memoryType, const void *source);

} // namespace tellurion::hdf5
