#pragma once

#include "core/orbits/time.h"

#include <glm/mat3x3.hpp>

namespace tellurion {

/// The bodies whose orientation is known by date.
enum class RotatingBody { Earth, Moon, Mars };

/// By Georeference::body, in any letter case.
std::optional<RotatingBody> rotatingBodyNamed(const QString &name);
/// "Earth", "Moon" or "Mars".
QString nameOf(RotatingBody body);
/// As BuiltInIndex.
std::size_t builtInIndexOf(RotatingBody body);

/// Turns body-fixed vectors (x to longitude 0, z to the north pole, longitudes east) to ICRF axes.
/// The Earth's takes UT1 for UTC and leaves out polar motion: within 0.004° since 1972.
/// Some microseconds a call. Safe from any thread.
glm::dmat3 bodyFixedToIcrf(RotatingBody body, Time time);

/// One turn against the stars.
double siderealDayDays(RotatingBody body);
/// From noon to noon, on average.
double solarDayDays(RotatingBody body);

} // namespace tellurion
