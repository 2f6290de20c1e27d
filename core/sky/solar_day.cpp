#include "core/sky/solar_day.h"

#include "core/sky/sky.h"
#include "core/terrain/grid_mapping.h"

#include <glm/trigonometric.hpp>

#include <cmath>

namespace tellurion {

SolarDay solarDayOn(const GridDescription &grid, Time time, const Ephemeris &ephemeris)
{
    const RotatingBody body = rotatingBodyOf(grid);
    const glm::dvec3 up = siteAt(grid, toMap(grid.georeference, centreOf(grid)), 0).eastNorthUp[2];
    const double longitudeDegrees = glm::degrees(std::atan2(up.y, up.x));
    const auto sunAt = [&](Time when) { return sunDirection(body, when, ephemeris); };
    const double dayDays = std::abs(solarDayDays(body));
    if (body == RotatingBody::Earth) {
        // Julian days begin at noon in Greenwich. The millisecond keeps a midnight in its own date.
        const Time::SplitJulianDate utc = time.utc();
        const double days = (utc.first - Time::j2000JulianDate) + utc.second;
        const double meanNoon = std::floor(days + 0.5 + 1e-8) - longitudeDegrees / 360;
        time = time.plusDays(meanNoon - days);
    }
    // Two rounds do on the Earth. Mercury's Sun stands still near perihelion, and takes many.
    constexpr int mostRounds = 200;
    for (int round = 0; round < mostRounds; ++round) {
        const glm::dvec3 sun = sunAt(time);
        const double eastOfHere =
            std::remainder(glm::degrees(std::atan2(sun.y, sun.x)) - longitudeDegrees, 360);
        time = time.plusDays(eastOfHere / 360 * solarDayDays(body));
        if (std::abs(eastOfHere) < 1e-3)
            break;
    }

    constexpr int intervals = 360;
    SolarDay day{time, dayDays * 24 / intervals, {}};
    for (int i = 0; i < intervals; ++i)
        day.sunDirections.push_back(sunAt(time.plusDays(((i + 0.5) / intervals - 0.5) * dayDays)));
    return day;
}

} // namespace tellurion
