#pragma once

#include "ui/render/orbits/faces.h"
#include "ui/render/orbits/sky.h"

#include <map>

namespace tellurion {

/// Draws what has a true size: the sky, the planets that are near enough to show a disc, and the
/// Earth's haze. Each needs blending on.
class Globes {
public:
    explicit Globes(Wake wake) : m_faces(std::move(wake)) {}

    /// Starts on the faces that these planets show. With `isAhead`, also builds and reads now what
    /// would otherwise hold up the frame that first needs it.
    void prepare(const Frame &frame, std::span<const Planet> planets, bool isAhead);
    bool isBusy() const { return m_faces.isBusy(); }

    void drawSky(const Screen &screen, const Sky &sky);
    /// Those that bear terrain count as behind it. It writes depth.
    enum class Side { BehindTerrain, BeforeTerrain };
    void drawPlanets(const Screen &screen, std::span<const Planet> planets, const Sky &sky,
                     Side side);
    /// Whether a planet, or its terrain, is large enough to hide other bodies.
    static bool canHideBodies(const Screen &screen, const Planet &planet);
    void drawHaze(const Screen &screen, const Planet &earth, double opacity);

private:
    enum Shape { SkyShape, GlobeShape, HazeShape };

    const GlProgram &programOf(Shape shape, bool isEclipsed = false);
    void drawPlanet(const Screen &screen, const Planet &planet, bool isSun, const Sky &sky);

    std::map<std::pair<Shape, bool>, GlProgram> m_programs;
    Faces m_faces;
    bool m_isFromGround = false;
};

} // namespace tellurion
