#pragma once

#include "core/terrain/terrain.h"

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
/// a pyramid that later calls find by the source's identity. Throws Error or Cancelled.
std::shared_ptr<const Terrain>
loadTerrain(GridSource &source, Task &task,
            const PyramidCache &cache = PyramidCache::fromEnvironment());

} // namespace tellurion
