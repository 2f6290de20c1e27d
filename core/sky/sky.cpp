#include "core/sky/sky.h"

#include "core/base/error.h"
#include "core/terrain/georeference.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <erfa.h>
#include <erfam.h>

#include <cmath>

namespace tellurion {
namespace {

/// To first order in v/c, which leaves 0.002 arcseconds.
glm::dvec3 aberrated(const glm::dvec3 &offset, const glm::dvec3 &velocityAuPerDay)
{
    return glm::normalize(glm::normalize(offset) + velocityAuPerDay / ERFA_DC);
}

double degreesFromZeroTo360(double radians)
{
    return glm::degrees(eraAnp(radians));
}

double degreesAboveXy(const glm::dvec3 &vector)
{
    return glm::degrees(std::atan2(vector.z, std::hypot(vector.x, vector.y)));
}

} // namespace

glm::dmat3 eastNorthUp(MapPoint lonLatDegrees)
{
    const double lon = glm::radians(lonLatDegrees.x);
    const double lat = glm::radians(lonLatDegrees.y);
    const glm::dvec3 east(-std::sin(lon), std::cos(lon), 0);
    const glm::dvec3 up(std::cos(lat) * std::cos(lon), std::cos(lat) * std::sin(lon),
                        std::sin(lat));
    return {east, glm::cross(up, east), up};
}

Site siteAt(const Georeference &georeference, MapPoint lonLatDegrees, double heightMetres)
{
    const std::optional<RotatingBody> body = rotatingBodyNamed(georeference.body);
    if (!body)
        throw Error("the sky is known only from the Earth, the Moon and Mars, and this terrain is "
                    "on none of them. Name its body with --crs.");
    Site site{*body, {}, eastNorthUp(lonLatDegrees)};
    eraGd2gce(georeference.equatorialRadiusMetres, georeference.flattening,
              glm::radians(lonLatDegrees.x), glm::radians(lonLatDegrees.y), heightMetres,
              &site.positionMetres.x);
    return site;
}

Horizontal toHorizontal(const glm::dmat3 &eastNorthUp, const glm::dvec3 &bodyFixedDirection)
{
    const glm::dvec3 local = glm::transpose(eastNorthUp) * bodyFixedDirection;
    return {degreesFromZeroTo360(std::atan2(local.x, local.y)), degreesAboveXy(local)};
}

SkyPlace observe(const Site &site, Time time, const State &home, const PositionByDate &target)
{
    const glm::dmat3 toIcrf = bodyFixedToIcrf(site.body, time);
    const glm::dvec3 fromCentre = toIcrf * site.positionMetres / ERFA_DAU;
    const glm::dvec3 spin = toIcrf[2] * (ERFA_D2PI / siderealDayDays(site.body));
    const glm::dvec3 position = home.position + fromCentre;
    const glm::dvec3 velocity = home.velocity + glm::cross(spin, fromCentre);

    // Each round shrinks the error by the target's speed over that of light.
    constexpr int lightTimeRounds = 2;
    glm::dvec3 offset = target(time) - position;
    for (int round = 0; round < lightTimeRounds; ++round)
        offset = target(time.plusDays(-glm::length(offset) / ERFA_DC)) - position;

    const glm::dvec3 apparent = aberrated(offset, velocity);
    return {toHorizontal(site.eastNorthUp, glm::transpose(toIcrf) * apparent), apparent,
            degreesFromZeroTo360(std::atan2(offset.y, offset.x)), degreesAboveXy(offset),
            glm::length(offset)};
}

glm::dvec3 sunDirection(RotatingBody body, Time time, const State &home,
                        const glm::dvec3 &sunPositionAu)
{
    // The Sun moves 0.01 arcseconds while its light is under way.
    return glm::transpose(bodyFixedToIcrf(body, time))
           * aberrated(sunPositionAu - home.position, home.velocity);
}

} // namespace tellurion
