#pragma once

#include "core/orbits/bodies.h"

#include <optional>

namespace tellurion {

/// Indices in the built-in system. Mars and the bodies beyond it are the barycentres of their
/// moons.
enum BuiltInIndex : std::size_t {
    SunIndex,
    MercuryIndex,
    VenusIndex,
    EarthIndex,
    MoonIndex,
    MarsIndex,
    JupiterIndex,
    SaturnIndex,
    UranusIndex,
    NeptuneIndex,
    PlutoIndex,
    FirstAsteroidIndex
};

/// The Sun, planets, Moon and Pluto of JPL's DE440, then the 16 heaviest asteroids if asked for:
/// barycentric, at builtInEpoch.
std::vector<Body> builtInBodies(bool withAsteroids);

const Identity &builtInIdentity(std::size_t index);
std::optional<std::size_t> builtInIndexOf(const Identity &identity);
/// By its name alone, in any letter case: "Ceres", "Mars", "Mars Barycenter".
std::optional<std::size_t> builtInIndexNamed(std::string_view name);

/// Empty for a body that is not built in.
QString builtInName(const Identity &identity);
/// Equatorial for the Sun and the planets, else mean; 0 for a body that is not built in.
double radiusKmOf(const Identity &identity);

} // namespace tellurion
