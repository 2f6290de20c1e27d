#pragma once

#include "backends/engines/terrain/terrain_sight.h"
#include "ui/render/gl.h"

namespace tellurion {

inline constexpr int mostCascades = 4;

/// The Sun's view of the ground that the camera sees between two depths.
struct ShadowCascade {
    TerrainCamera sun; ///< in the layer's frame
    glm::dmat4 toClip; ///< from the anchor's frame; depth is 1 towards the Sun
    double texelMetres = 0;
    double endDepthMetres = 0;
};

struct ShadowRequest {
    glm::dvec3 toSun{0, 0, 1}; ///< in the layer's frame
    /// A box that holds the terrain, in the anchor's frame.
    glm::dvec3 low{0};
    glm::dvec3 high{0};
    /// The depth up to which one map is fine enough, and that beyond which none is drawn.
    double detailDepthMetres = 1;
    double farDepthMetres = 1e30;
    int mapSize = 2048;
};

/// From near to far; none if no ground is in reach. They depend on the whole picture, not its tile.
std::vector<ShadowCascade> fitCascades(const TerrainAnchor &anchor, const TerrainCamera &camera,
                                       const ShadowRequest &request);

/// The depth maps of the cascades, for one terrain at a time.
class ShadowMaps {
public:
    explicit ShadowMaps(int size);

    /// Binds a cascade's framebuffer, sets the viewport and clears.
    void begin(int cascade) const;
    GLuint texture() const { return m_texture; }

private:
    GlTexture m_texture;
    GlFramebuffer m_framebuffer;
    int m_size;
};

} // namespace tellurion
