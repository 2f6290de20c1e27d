#pragma once

#include "core/terrain/terrain.h"

namespace tellurion {

/// The finest level of a terrain that fits one tile, with a smooth surface through its voids.
/// What lies on the terrain is drawn on that surface where there is no ground.
class TerrainOverview {
public:
    /// Reads that tile. `terrain` must outlive it.
    explicit TerrainOverview(const Terrain &terrain);

    int level() const { return m_level; }
    /// Laid out as a tile is. None is NaN.
    const std::vector<float> &heightsMetres() const { return m_heights; }
    /// Of the sample nearest a place.
    double heightNear(GridPoint point) const;
    /// The furthest that the ground lies above or below its samples' mesh.
    double errorMetres() const;

    /// The terrain's quadtree, with no node empty and with bounds that hold the voids' surface.
    std::vector<TerrainNode> spanningNodes() const;

private:
    void widen(TerrainNode &node, glm::ivec2 firstCell, glm::ivec2 lastCell) const;

    const Terrain &m_terrain;
    int m_level = 0;
    glm::ivec2 m_size{0};
    std::vector<float> m_heights;
};

} // namespace tellurion
