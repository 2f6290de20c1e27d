#pragma once

#include "backends/engines/terrain/ground_picture.h"
#include "core/settings/terrain_style.h"
#include "ui/render/frame.h"

namespace tellurion {

/// How one terrain is lit in one frame: what the kernels work out, and the colours of its parts.
struct GroundLight {
    /// `selection` is prepared. `typicalSlopes` has one for each level.
    GroundLight(const Frame &frame, const PlacedTerrain &placed, TerrainSelection &selection,
                ColorBy colorBy, std::span<const double> typicalSlopes);

    GroundPicture::Part part;
    /// Linear RGB, with the exposure.
    glm::vec3 sunlight{0};
    glm::vec3 skylight{0};
};

} // namespace tellurion
