#pragma once

#include <QStringList>

namespace tellurion {

/// Whether two paths lead to one file, by any spelling or link, whether or not it exists yet.
bool isSameFile(const QString &a, const QString &b);

/// Throws UsageError unless the path has one of the suffixes, or is "-" and the first is csv. h5
/// stands for hdf5 too, and tif for tiff.
void checkSuffix(const QString &path, const QStringList &suffixes);

/// Throws UsageError if an output would replace an input or another output, or take an input away
/// as its side file. Empty paths and "-" are no files.
void checkOutputs(const QStringList &outputs, const QStringList &inputs);

} // namespace tellurion
