#include "core/sky/circumstances.h"

#include "core/sky/figures.h"

#include <erfam.h>

#include <algorithm>

namespace tellurion {
namespace {

glm::dvec3 astrometricDirection(const State &state, const SkyObserver &observer)
{
    const SkyFigures seen = figuresOf(state, {0, 0, LawSun}, observer);
    return directionOf(seen.raDegrees, seen.decDegrees);
}

glm::dvec3 standpointOf(const SkyObserver &observer)
{
    return {observer.state[0], observer.state[1], observer.state[2]};
}

} // namespace

Surroundings::Surroundings(const Ephemeris &ephemeris, Time time, const SkyObserver &observer)
    : m_observer(observer), m_sun{{observer.sun[0], observer.sun[1], observer.sun[2]},
                                  ephemeris.radiusAu(0)}
{
    constexpr double leastRadiusAu = 1000e3 / ERFA_DAU;
    for (std::size_t body = 1; body < ephemeris.bodies().size(); ++body) {
        const double radiusAu = ephemeris.radiusAu(body);
        if (radiusAu < leastRadiusAu)
            continue;
        const State state = ephemeris.state(body, time);
        m_casters.push_back({state, radiusAu});
        // Nobody on the Moon's ground has it in the sky.
        if (body == ephemeris.moon()
            && glm::distance(state.position, standpointOf(observer)) > 1.007 * radiusAu)
            m_toMoon = apparentDirection(astrometricDirection(state, observer), observer);
    }
}

bool Surroundings::isSunlit(const glm::dvec3 &direction, double distanceAu) const
{
    const glm::dvec3 place = standpointOf(m_observer) + direction * distanceAu;
    return std::ranges::none_of(m_casters, [&](const Caster &caster) {
        constexpr double longestShadowAu = 2; // Neptune's ends at 1.6
        const State &state = caster.state;
        const glm::dvec3 offset = state.position - state.velocity * (distanceAu / ERFA_DC) - place;
        const double apartAu = glm::length(offset);
        // A planet is not in its own shadow.
        if (apartAu > longestShadowAu || apartAu < caster.radiusAu / 2)
            return false;
        const Ball passed{place + offset - state.velocity * (apartAu / ERFA_DC), caster.radiusAu};
        return sunShareAt(place, m_sun, passed) <= 0.5;
    });
}

void Surroundings::describe(const SkyFigures &seen, Circumstances &found) const
{
    const glm::dvec3 direction = directionOf(seen.raDegrees, seen.decDegrees);
    found.isSunlit = isSunlit(direction, seen.distanceAu) ? 1 : 0;
    if (m_toMoon) {
        const glm::dvec3 apparent = apparentDirection(direction, m_observer);
        found.moonSeparationDegrees = glm::degrees(std::atan2(
            glm::length(glm::cross(apparent, *m_toMoon)), glm::dot(apparent, *m_toMoon)));
    }
}

void setEllipse(Circumstances &circumstances, const Spread &spread, const SkyObserver &observer)
{
    if (spread.axes.empty())
        return;
    std::vector<glm::dvec3> shifts;
    glm::dvec3 centre(0);
    for (const Spread::Axis &axis : spread.axes) {
        const glm::dvec3 below = astrometricDirection(axis.below, observer);
        const glm::dvec3 above = astrometricDirection(axis.above, observer);
        shifts.push_back((above - below) * (ERFA_DR2AS / (2 * axis.sigmas)));
        centre += above + below;
    }
    const glm::dvec3 east = directionOf(raDecOf(centre).x + 90, 0);
    const glm::dvec3 north = glm::cross(glm::normalize(centre), east);
    const auto covariance = [&](const glm::dvec3 &a, const glm::dvec3 &b) {
        double sum = 0;
        for (const glm::dvec3 &shift : shifts)
            sum += glm::dot(shift, a) * glm::dot(shift, b);
        return sum;
    };
    const double angle =
        std::atan2(2 * covariance(east, north), covariance(north, north) - covariance(east, east))
        / 2;
    const glm::dvec3 major = north * std::cos(angle) + east * std::sin(angle);
    const glm::dvec3 minor = east * std::cos(angle) - north * std::sin(angle);
    circumstances.sigmaMajorArcsec = std::sqrt(covariance(major, major));
    circumstances.sigmaMinorArcsec = std::sqrt(covariance(minor, minor));
    circumstances.sigmaAngleDegrees = glm::degrees(angle) + (angle < 0 ? 180 : 0);
}

} // namespace tellurion
