#pragma once

class QString;

/// The HDF5 library trusts a file's structures, and some damage makes it crash or loop. So a child
/// process, `tellurion info --probe`, goes through them first.
namespace tellurion {

/// In the child: reads every attribute and the first strings of every dataset, ignoring errors.
/// The process dies if one of them is damaged, or if that takes too much CPU time.
void walkHdf5Structures(const QString &path);

/// Whether `path` is an HDF5 file. Ask this before opening one from outside: it throws Error if the
/// child died. A file is probed once, until it changes.
bool isHdf5File(const QString &path);

} // namespace tellurion
