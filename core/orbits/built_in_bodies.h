#pragma once

#include "core/orbits/bodies.h"
#include "core/orbits/body_name.h"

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

struct PhysicalData {
    double gm = 0;       ///< au³/day²
    double radiusKm = 0; ///< equatorial for the Sun and planets, else mean
};

/// The data of a built-in body, by its number, name or designation.
std::optional<PhysicalData> physicalData(const QString &name);

/// BodyName::parse, completed for a built-in body: "Pluto" gains its number, and "4" its name.
BodyName completedName(const QString &name);

} // namespace tellurion
