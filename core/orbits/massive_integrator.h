#pragma once

#include "core/orbits/ephemeris.h"

namespace tellurion {

/// Carries `states`, those of the bodies of `system`, over a multiple of 4 days, forwards or back,
/// and returns their paths. Throws Error if two bodies collide, and Cancelled if `task` is.
Segments integrateMassiveBodies(const Ephemeris &system, std::vector<State> &states, Time from,
                                Time to, const Task *task);

} // namespace tellurion
