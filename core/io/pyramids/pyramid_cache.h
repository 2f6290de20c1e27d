#pragma once

#include "core/terrain/terrain.h"

#include <functional>

namespace tellurion {

/// Where the pyramids of users' grids are kept.
struct PyramidCache {
    QString folder;
    /// The least recently used pyramids go when the folder holds more. The newest always stays.
    std::int64_t capacityBytes = 0;
    /// A grid of at most this many samples stays in memory, and needs no file.
    std::int64_t inMemorySamples = std::int64_t(1) << 24;

    /// $TELLURION_CACHE_DIR, else ~/.cache/tellurion/pyramids; $TELLURION_CACHE_GB, else 20.
    static PyramidCache fromEnvironment();
};

/// Makes a terrain from any source, which is not needed afterwards. A large grid is read once, into
/// a pyramid that later calls find by the source's identity. If a tile of that turns out damaged,
/// the pyramid is made again from what `reopen` gives. Throws Error or Cancelled.
using Reopen = std::function<std::shared_ptr<GridSource>(Task &)>;
std::shared_ptr<const Terrain>
loadTerrain(GridSource &source, Task &task,
            const PyramidCache &cache = PyramidCache::fromEnvironment(), const Reopen &reopen = {});

} // namespace tellurion
