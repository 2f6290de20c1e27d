#pragma once

#include "core/io/reading/load_context.h"

namespace tellurion {

using TileLoading = std::function<LoadedFile(const FileRequest &, Task &)>;

/// Joins the rasters in a folder, in the order of their names. Each is open only while its rows are
/// read. False if the folder has none.
bool loadTileFolder(LoadContext &context, LoadedFile &loaded, const TileLoading &load);

} // namespace tellurion
