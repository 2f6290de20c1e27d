#pragma once

#include "core/orbits/satellite.h"
#include "ui/render/orbits/labels.h"
#include "ui/render/orbits/planets.h"

namespace tellurion {

/// The osculating ellipse of each major planet about its parent, brightest just behind it. An orbit
/// fades when it is too small to see, and when it is far larger than what the camera looks at.
void addOrbitLines(Strokes &strokes, const Screen &screen, const Snapshot &snapshot,
                   std::span<const Planet> planets, double eyeDistanceMetres);

/// The same for a pinned body about the Sun, on any conic, and in a heavier line.
void addPinnedOrbit(Strokes &strokes, const Snapshot &snapshot, BodyIndex body,
                    const glm::vec3 &ink, double eyeDistanceMetres);

/// The places on the Earth that have a satellite overhead, from half a revolution before `time` to
/// one after it.
void addGroundTrack(Strokes &strokes, const Satellite &satellite, Time time, const Planet &earth,
                    const glm::vec3 &ink);

/// For a sense of scale near the Earth: the geostationary ring, and a name on it and on the Moon's
/// orbit.
void addEarthRings(Strokes &strokes, std::vector<Label> &labels, const Screen &screen,
                   const Snapshot &snapshot, std::span<const Planet> planets,
                   double eyeDistanceMetres);

/// Circles in the ecliptic at powers of ten from 100 au, for a view that has left the planets.
void addDistanceRings(Strokes &strokes, std::vector<Label> &labels, const Screen &screen,
                      const Planet &sun, double eyeDistanceMetres);

} // namespace tellurion
