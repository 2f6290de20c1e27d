#pragma once

#include "core/orbits/time.h"
#include "core/terrain/figure.h"

#include <glm/mat3x3.hpp>

namespace tellurion {

/// The bodies whose orientation is known by date.
enum class RotatingBody { Earth, Moon, Mars, Mercury, Venus };

/// By Georeference::body, in any letter case.
std::optional<RotatingBody> rotatingBodyNamed(const QString &name);
/// "Earth", "Moon" and so on.
QString nameOf(RotatingBody body);
/// As BuiltInIndex.
std::size_t builtInIndexOf(RotatingBody body);

/// Turns body-fixed vectors (x to longitude 0, z to the north pole, longitudes east) to ICRF axes.
/// The Earth's takes UT1 for UTC and leaves out polar motion: within 0.004° since 1972.
/// Some microseconds a call. Safe from any thread.
glm::dmat3 bodyFixedToIcrf(RotatingBody body, Time time);

/// The ellipsoid of WGS 84, or of the IAU's report for 2015.
Figure figureOf(RotatingBody body);

/// One turn against the stars; negative for Venus, which turns backwards.
double siderealDayDays(RotatingBody body);
/// From noon to noon, on average. It has the same sign.
double solarDayDays(RotatingBody body);

} // namespace tellurion
