#pragma once

#include "core/orbits/body_index.h"
#include "core/sky/place_types.h"
#include "core/sky/sky.h"

/// The host's way to core/sky/place.h.
namespace tellurion {

class SolarSystem;

/// The ephemeris may have to integrate first. Throws Error if it lacks the site's body.
SkyObserver observerAt(const Site &site, Time time, const Ephemeris &ephemeris);

/// Someone in flight, with no horizon. `state` is barycentric.
SkyObserver observerInFlight(const State &state, Time time, const Ephemeris &ephemeris);

/// An asteroid without a G has 0.15.
SkyBrightness brightnessOf(const SolarSystem &system, BodyIndex body);

/// `target` is barycentric, at the observer's instant.
SkyFigures figuresOf(const State &target, SkyBrightness brightness, const SkyObserver &observer);

SkyPlace placeOf(const SkyFigures &seen, const SkyObserver &observer);

/// The unit vector to where something very far away appears, after aberration.
glm::dvec3 apparentDirection(const glm::dvec3 &direction, const SkyObserver &observer);

/// The unit vector of a right ascension and a declination, and back.
glm::dvec3 directionOf(double raDegrees, double decDegrees);
glm::dvec2 raDecOf(const glm::dvec3 &direction);

} // namespace tellurion
