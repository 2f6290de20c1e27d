#pragma once

#include "ui/render/orbits/sky.h"

namespace tellurion {

/// Draws what has a true size: the sky, the planets that are near enough to show a disc, and the
/// Earth's haze. Each needs blending on. Shaders are built when they are first needed.
class Globes {
public:
    /// Where nothing else is drawn yet.
    void drawSky(const Screen &screen, const Sky &sky);
    /// Writes depth. Returns whether any planet is large enough to hide other bodies.
    bool drawPlanets(const Screen &screen, std::span<const Planet> planets, const Sky &sky);
    void drawHaze(const Screen &screen, const Planet &earth, double opacity);

private:
    void drawPlanet(const Screen &screen, const Planet &planet, bool isSun, const Sky &sky);

    std::optional<GlProgram> m_sky;
    std::optional<GlProgram> m_globe;
    std::optional<GlProgram> m_haze;
};

} // namespace tellurion
