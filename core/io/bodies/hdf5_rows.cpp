#include "core/io/bodies/hdf5_rows.h"

#include <cmath>

namespace tellurion {

hdf5::Handle createGrowing(hid_t group, const QString &name, hid_t type,
                           std::vector<hsize_t> rowShape, const std::vector<hsize_t> &chunk,
                           const QString &units, const char *action)
{
    std::vector<hsize_t> shape = std::move(rowShape);
    shape.insert(shape.begin(), 0);
    std::vector<hsize_t> largest = shape;
    largest[0] = H5S_UNLIMITED;
    const hdf5::Handle space(H5Screate_simple(int(shape.size()), shape.data(), largest.data()));
    const hdf5::Handle creation(H5Pcreate(H5P_DATASET_CREATE));
    H5Pset_chunk(creation, int(chunk.size()), chunk.data());
    H5Pset_fletcher32(creation);
    if (const double unwritten = NAN; H5Tget_class(type) == H5T_FLOAT)
        H5Pset_fill_value(creation, H5T_NATIVE_DOUBLE, &unwritten);
    hdf5::Handle dataset(hdf5::check(
        H5Dcreate2(group, name.toUtf8(), type, space, H5P_DEFAULT, creation, H5P_DEFAULT), group,
        action));
    hdf5::setAttribute(dataset, "units", units);
    return dataset;
}

void appendRows(hid_t dataset, hid_t memoryType, hsize_t count, const void *values)
{
    std::vector<hsize_t> shape = hdf5::shapeOf(dataset);
    shape.at(0) += count;
    hdf5::check(H5Dset_extent(dataset, shape.data()), dataset, "extend");
    const hdf5::Handle stored = selectRows(dataset, shape[0] - count, count);
    shape[0] = count;
    const hdf5::Handle given(H5Screate_simple(int(shape.size()), shape.data(), nullptr));
    if (count > 0 && values)
        hdf5::check(H5Dwrite(dataset, memoryType, given, stored, H5P_DEFAULT, values), dataset,
                    "write");
}

hdf5::Handle selectRows(hid_t dataset, hsize_t first, hsize_t count)
{
    std::vector<hsize_t> shape = hdf5::shapeOf(dataset);
    if (shape.empty())
        hdf5::fail(dataset, "read");
    std::vector<hsize_t> start(shape.size(), 0);
    start[0] = first;
    shape[0] = count;
    hdf5::Handle space(H5Dget_space(dataset));
    H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr);
    return space;
}

} // namespace tellurion
