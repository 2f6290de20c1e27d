#pragma once

#include "core/sky/rotation.h"

#include <vector>

namespace tellurion {

class Ephemeris;
struct GridDescription;

/// The Sun's way through one day, from local midnight to local midnight.
struct SolarDay {
    Time noon;
    double intervalHours = 0;
    /// Body-fixed unit vectors to the Sun, in the middle of each of 360 equal intervals.
    std::vector<glm::dvec3> sunDirections;
};

/// The day in the middle of a terrain. On the Earth, the one that bears the UTC date of `time`; on
/// the Moon and Mars, the one that holds `time`. Throws as rotatingBodyOf does.
SolarDay solarDayOn(const GridDescription &grid, Time time, const Ephemeris &ephemeris);

} // namespace tellurion
