#pragma once

#include "core/terrain/terrain.h"

namespace tellurion {

/// Takes the tiles of a pyramid as they are cut.
class TileSink {
public:
    virtual ~TileSink() = default;
    /// Called from several threads at once.
    virtual void put(TileKey tile, std::span<const float> heightsMetres) = 0;
    /// Called on the builder's own thread after each row of tiles, while no put() runs.
    virtual void endRow() {}
};

/// Reads `source` once from top to bottom, cuts every level into tiles and measures the nodes, on
/// all cores. Needs about 4 KB for each column. An infinite height counts as missing.
TerrainSummary buildPyramid(GridSource &source, TileSink &sink, Task &task);

} // namespace tellurion
