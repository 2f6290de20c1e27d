#pragma once

#include <QStringList>

namespace tellurion {

class Task;

/// Whether the files are results of `propagate --part`. HDF5 parts say so; CSV files count as parts
/// if `propagate` wrote them all and they start with the same massive body at the same date.
bool areParts(const QStringList &paths, Task &task);

/// Whether a file holds states at one date and nothing else, so that their later states can take
/// its place.
bool holdsOnlyStates(const QString &path, Task &task);

/// Joins parts, with all their dates and statuses, into the .h5, .csv or .slf file that one run
/// would have written. HDF5 parts may come in any order; CSV parts are joined in the order given.
/// Throws Error if a part is missing, repeated or from another run.
void joinParts(const QStringList &paths, const QString &outputPath, Task &task);

} // namespace tellurion
