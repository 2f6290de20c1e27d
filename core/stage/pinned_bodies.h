#pragma once

#include "core/orbits/solar_system.h"

namespace tellurion {

class Settings;

/// The Sun, a planet, the Moon or Pluto, and not an asteroid.
bool isMajorBody(const SolarSystem &system, std::size_t massive);

/// The bodies that bodies.pinned means, each once. A name that means none adds to `problems`.
std::vector<BodyIndex> pinnedBodies(const SolarSystem &system, const Settings &settings,
                                    QStringList &problems);
/// The value of bodies.pinned for these.
QString pinnedText(const SolarSystem &system, std::span<const BodyIndex> bodies);

/// How far from the Sun a picture must reach to hold these bodies' orbits and the Earth's. Of an
/// orbit that leaves the planets behind, it holds the part up to the body at `positionAu`.
double reachOfOrbitsAu(const SolarSystem &system, std::span<const BodyIndex> bodies,
                       const std::function<glm::dvec3(BodyIndex)> &positionAu);

} // namespace tellurion
