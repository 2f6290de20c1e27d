#pragma once

#include "core/sky/sky.h"
#include "ui/models/orbit_model.h"
#include "ui/render/orbits/strokes.h"

namespace tellurion {

/// A disc of a greater radius needs no mark or label.
inline constexpr double largestMarkedPoints = 60;

/// How a massive body is drawn.
struct PlanetLooks {
    QRgb color = 0xb4aca4;
    double dotPoints = 1.6;  ///< the radius of the dot that stands for it from afar
    double radiusMetres = 0; ///< equatorial
    double flattening = 0;
    glm::dvec2 poleDegrees{0, 90}; ///< right ascension and declination, unless it is `rotating`
    float belts = 0;
    float dustiness = 0.8F;
    bool hasRings = false;
    bool isMajor = false;  ///< it has an orbit line, and a label from afar
    bool isListed = false; ///< by a file. The other asteroids only pull, and are not drawn.
    std::optional<RotatingBody> rotating = {};
};

std::vector<PlanetLooks> planetLooks(const SolarSystem &system);

/// A massive body in one frame: the Sun, a planet, a moon or a heavy asteroid.
struct Planet {
    PlanetLooks looks;
    glm::dvec3 world; ///< from the ground, its apparent place
    glm::dvec3 toSun;
    std::size_t parent = 0;  ///< what it goes round
    bool hasGlobe = false;   ///< a global terrain stands for it
    bool hasTerrain = false; ///< any terrain lies on it
    double groundMetres = 0; ///< the equatorial radius of an ellipsoid below all terrain on it
    glm::dmat3 axes{1};      ///< from its body-fixed frame to the world

    std::optional<Eclipse> eclipse = {};

    Figure figure() const { return {looks.radiusMetres, looks.flattening}; }
    /// The place in the frame in which that ellipsoid is the unit sphere.
    glm::dvec3 inRadii(const glm::dvec3 &place) const;
};

/// The eye, where it stands on a body whose rotation is known.
struct GroundObserver {
    Site site;
    std::size_t body = 0;
    State home; ///< that body's barycentric state
    Time time;
    glm::dvec3 world;

    static std::optional<GroundObserver> of(const Frame &frame, const Snapshot &snapshot,
                                            std::span<const PlanetLooks> looks);
    /// Of a body with this barycentric state, after light time and aberration.
    glm::dvec3 apparentPlace(const State &state) const;
};

/// Where a body with this state appears to an observer with state `home`, as a vector in metres.
glm::dvec3 apparentOffset(const Site &site, Time time, const State &home, const State &state);

/// In the order of the system.
std::vector<Planet> placePlanets(const Frame &frame, const Snapshot &snapshot,
                                 std::span<const PlanetLooks> looks,
                                 const std::optional<GroundObserver> &groundObserver);

/// Whether a planet lies between the eye and a place outside it.
bool isHidden(const glm::dvec3 &world, const Screen &screen, std::span<const Planet> planets);
/// Whether a planet is far enough from its parent in the picture to be told apart.
bool standsApart(const Planet &planet, const Screen &screen, std::span<const Planet> planets);
/// Its colour, deepened on a light background.
glm::vec3 inkOf(const Planet &planet, const Screen &screen);

/// `sunShare` is what the Moon leaves of the Sun's disc for the eye. With none, the corona shows.
void addSunGlow(Strokes &strokes, const Screen &screen, const Planet &sun, double skyOpacity,
                double sunShare);
/// For the planets that are too far to show a disc, and with `areMinorShown` the listed asteroids.
void addPlanetDots(Strokes &strokes, const Screen &screen, std::span<const Planet> planets,
                   bool areMinorShown, double sunShare);

} // namespace tellurion
