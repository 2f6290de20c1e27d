#pragma once

#include <QStringList>

namespace tellurion {

/// Whether two paths lead to one file, by any spelling or link, whether or not it exists yet.
bool isSameFile(const QString &a, const QString &b);

/// Throws UsageError if an output would replace an input or another output, or take an input away
/// as its side file. Empty paths and "-" are no files.
void checkOutputs(const QStringList &outputs, const QStringList &inputs);

} // namespace tellurion
