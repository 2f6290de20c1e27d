#pragma once

#include "core/orbits/approach.h"

#include <span>

namespace tellurion {

class SolarSystem;

/// A whole file with the columns body, with, jd_tdb, utc, distance_km, speed_km_s and impact.
QByteArray encounterCsv(const SolarSystem &system, std::span<const Approach> approaches);

} // namespace tellurion
