#pragma once

#include "ui/render/orbits/screen.h"
#include "ui/render/orbits/shadows.h"

#include <map>

namespace tellurion {

/// Draws a buffer of BodyVertex: a few as sprites, and many by counting them into pixels.
class BodyCloud {
public:
    /// More bodies than this are counted.
    static constexpr std::size_t mostSprites = 40'000;

    struct Exposure {
        /// How many bodies a square point is expected to hold where the cloud is dense. It comes
        /// from the view and not from the picture, so tiles agree and films do not flicker.
        double bodiesPerPoint = 0;
        double brightness = 1;
        double opacity = 1;
        double focusMetres = 1; ///< sprites beyond this distance shrink and fade
        EarthShadow shadow = {};
    };

    /// Builds now the shaders that a flight with this many bodies would need on its way.
    void buildPrograms(const Screen &screen, std::size_t count);

    /// With blending on and depth writes off. `isDepthNeeded` if anything drawn so far hides
    /// bodies.
    void draw(const Screen &screen, const RenderTarget &target, GLuint vertices, std::size_t count,
              const Exposure &exposure, bool isDepthNeeded);

private:
    void drawSprites(const Screen &screen, GLuint vertices, std::size_t count,
                     const Exposure &exposure);
    void sum(const Screen &screen, const GlProgram &program, GLuint vertices, std::size_t count,
             glm::ivec2 rows);
    void tone(const Screen &screen, const Exposure &exposure, glm::ivec2 rows);
    const GlProgram &summingProgram(const Screen &screen, bool isDepthNeeded);

    std::optional<GlProgram> m_sprites;
    std::optional<GlProgram> m_toning;
    std::map<std::pair<long, bool>, GlProgram> m_summing; ///< by SIDE and HAS_DEPTH
    GlBuffer m_sums;
    GlTexture m_sumTexture; ///< a software renderer reads them faster this way
    std::size_t m_sumBytes = 0;
};

} // namespace tellurion
