#include "core/sky/solar_day.h"

#include "core/sky/sky.h"
#include "core/terrain/grid_mapping.h"

#include <glm/trigonometric.hpp>

#include <cmath>

namespace tellurion {

SolarDay solarDayOn(const GridDescription &grid, Time time, const Ephemeris &ephemeris)
{
    const RotatingBody body = rotatingBodyOf(grid);
    const double longitudeDegrees = lonLatOf(grid, centreOf(grid)).value().x;
    const auto sunAt = [&](Time when) { return sunDirection(body, when, ephemeris); };
    const double dayDays = solarDayDays(body);
    if (body == RotatingBody::Earth) {
        // Julian days begin at noon in Greenwich. The millisecond keeps a midnight in its own date.
        const Time::SplitJulianDate utc = time.utc();
        const double days = (utc.first - Time::j2000JulianDate) + utc.second;
        const double meanNoon =
            std::floor(days + 0.5 + 1e-8) - std::remainder(longitudeDegrees, 360) / 360;
        time = time.plusDays(meanNoon - days);
    }
    for (int round = 0; round < 2; ++round) {
        const glm::dvec3 sun = sunAt(time);
        const double eastOfHere = glm::degrees(std::atan2(sun.y, sun.x)) - longitudeDegrees;
        time = time.plusDays(std::remainder(eastOfHere, 360) / 360 * dayDays);
    }

    constexpr int intervals = 360;
    SolarDay day{time, dayDays * 24 / intervals, {}};
    for (int i = 0; i < intervals; ++i)
        day.sunDirections.push_back(sunAt(time.plusDays(((i + 0.5) / intervals - 0.5) * dayDays)));
    return day;
}

} // namespace tellurion
