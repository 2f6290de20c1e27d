// JPL's states of the built-in bodies at even intervals, and their paths between those.
#pragma once

#include "core/orbits/ephemeris.h"

namespace tellurion {

/// Anchor k is k times anchorDays after builtInEpoch. The dates served reach less than half of that
/// beyond the first and the last.
inline constexpr double anchorDays = 368;
inline constexpr int firstAnchor = -472;
inline constexpr int lastAnchor = 619;

/// Barycentric, by BuiltInIndex: from DE440, and the asteroids' from SB441-N16.
std::vector<State> anchorStates(int anchor);

/// The paths of `system`, which is all built-in bodies, from an anchor to the next. They meet both
/// in position and velocity.
Segments integrateFromAnchor(const Ephemeris &system, int anchor);

} // namespace tellurion
