#pragma once

#include "core/orbits/approach.h"

#include <vector>

namespace tellurion {

class SolarSystem;
class Task;

/// The least distances of the bodies whose state is given, at the dates that their motions cover,
/// in no order. Warns of those whose status is not ok. Throws Error or Cancelled.
std::vector<Approach> findGivenApproaches(const SolarSystem &system, const ApproachSearch &search,
                                          Task &task);

} // namespace tellurion
