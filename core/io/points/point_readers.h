#pragma once

#include "core/io/grids/variable.h"
#include "core/io/hdf5/hdf5.h"
#include "core/io/points/stored_points.h"
#include "core/text/text_input.h"

namespace tellurion {

/// A table of numbers, with a header or without.
std::shared_ptr<const PointSet> readTextPoints(TextInput &input, LoadContext &context);

/// Whether the request is for points, by its options, its inner path or the file's product.
bool asksForPoints(const VariableFile &file, const LoadContext &context);
bool hasPointCoordinates(const VariableFile &file, const QString &path);
/// Those of the dataset or group that the inner path names, or of all that it matches. Unless they
/// `areWanted`, null if it has none.
std::shared_ptr<const PointSet> readVariablePoints(const VariableFile &file, bool areWanted,
                                                   LoadContext &context);

/// The heights of all beams of an ICESat-2 file, as a path with a wildcard. Else empty.
QString heightsOfIcesat2(const VariableFile &file);
/// Adds what the product's specification says of a dataset.
void describeIcesat2(const QString &path, StoredPoints &points);

/// In a session.
void writePoints(hid_t group, const PointSet &points, Task &task);
std::shared_ptr<const PointSet> readStoredPoints(hid_t group);

} // namespace tellurion
