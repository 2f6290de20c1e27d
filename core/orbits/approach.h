#pragma once

#include "core/orbits/bodies.h"
#include "core/orbits/body_index.h"

namespace tellurion {

class Ephemeris;

/// A least distance between a small body and a massive one, or an impact on its ellipsoid.
struct Approach {
    BodyIndex body;
    BodyIndex with;
    Time time;
    double distanceAu = 0; ///< centre to centre
    double speedAuPerDay = 0;
    bool isImpact = false;
    State relative = {}; ///< the small body as seen from the massive one
};

struct ApproachSearch {
    Time from;
    Time to;
    std::vector<std::size_t> with; ///< in the Ephemeris, each once
    double withinAu = 0.05;
};

/// Where the incoming asymptote of an approach's osculating hyperbola meets the plane through the
/// massive body's centre. The axes are Öpik's: ζ is opposite to that body's heliocentric velocity
/// as projected on the plane, and ξ, the asymptote and ζ are right-handed.
struct BPlanePoint {
    double xiKm = 0;
    double zetaKm = 0;
    double vInfinityKmPerSecond = 0;
};

/// Empty if the small body is bound to the massive one.
std::optional<BPlanePoint> bPlanePointOf(const Ephemeris &ephemeris, const Approach &approach);

/// The radius on the b-plane inside which gravity bends a path onto the body's equatorial radius.
double captureRadiusKm(const Ephemeris &ephemeris, std::size_t body, double vInfinityKmPerSecond);

} // namespace tellurion
