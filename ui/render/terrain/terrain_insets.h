#pragma once

#include "backends/engines/terrain/terrain_sight.h"
#include "core/scene/stage.h"

#include <glm/vec4.hpp>

/// Where a small, fine terrain lies on a large, coarse one, it replaces it: the coarse ground is
/// cut away, and each of the two gets a wall along the cut, from a floor up to its own surface.
/// So neither hides the other, they never fight for depth, and no gap opens between them.
namespace tellurion {

inline constexpr std::size_t mostInsets = 8;

struct WallVertex {
    glm::vec3 position; ///< in the anchor's frame
    glm::vec3 point;    ///< cells from the anchor, and the height in metres
};

/// What one terrain does for those that it lies on, and those that lie on it.
struct InsetWork {
    std::vector<glm::vec4> cutSides; ///< four half-spaces for each cut, as terrain.frag takes them
    std::vector<WallVertex> triangles;
};

/// Whether `inset` is fine and small enough to replace a part of `host`.
bool liesOn(const PlacedTerrain &inset, const PlacedTerrain &host);

/// `others` are the terrains that are drawn, and may include `terrain`.
InsetWork insetWorkFor(const PlacedTerrain &terrain, const TerrainAnchor &anchor,
                       std::span<const PlacedTerrain *const> others);

} // namespace tellurion
