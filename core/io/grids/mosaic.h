#pragma once

#include "core/terrain/grid_source.h"

#include <memory>
#include <vector>

namespace tellurion {

class Task;

/// Joins unrotated tiles of one coordinate system into a grid with the finest of their cell sizes.
/// Samples on that lattice are copied, and others resampled bilinearly, with a warning. Where tiles
/// overlap the later one wins, except where its data is missing. Heights are brought to the first
/// vertical datum that a tile states. Throws Error.
std::shared_ptr<GridSource> mosaicOf(std::vector<std::shared_ptr<GridSource>> tiles,
                                     const QString &name, Task &task, const QString &identity = {});

} // namespace tellurion
