#pragma once

#include "core/io/load.h"

namespace tellurion {

struct LoadContext;

/// Adds what an HDF5 file holds, or what its inner path names, to `loaded`.
void loadHdf5(LoadContext &context, LoadedFile &loaded);

/// The files that a session links to. Throws Error if one is missing or has changed.
std::vector<FileRequest> linkedFiles(const QString &sessionPath, Task &task);

} // namespace tellurion
