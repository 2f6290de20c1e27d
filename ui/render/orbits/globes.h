#pragma once

#include "ui/render/orbits/sky.h"

#include <map>

namespace tellurion {

/// Draws what has a true size: the sky, the planets that are near enough to show a disc, and the
/// Earth's haze. Each needs blending on.
class Globes {
public:
    /// Builds now the shaders that would otherwise be built when they are first needed.
    void buildPrograms();

    /// Where nothing else is drawn yet.
    void drawSky(const Screen &screen, const Sky &sky);
    /// Writes depth. Returns whether any planet is large enough to hide other bodies.
    bool drawPlanets(const Screen &screen, std::span<const Planet> planets, const Sky &sky);
    void drawHaze(const Screen &screen, const Planet &earth, double opacity);

private:
    enum Shape { SkyShape, GlobeShape, HazeShape };

    const GlProgram &programOf(Shape shape);
    void drawPlanet(const Screen &screen, const Planet &planet, bool isSun, const Sky &sky);

    std::map<Shape, GlProgram> m_programs;
};

} // namespace tellurion
