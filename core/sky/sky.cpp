#include "core/sky/sky.h"

#include "core/base/error.h"
#include "core/orbits/ephemeris.h"
#include "core/terrain/grid_mapping.h"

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

RotatingBody rotatingBodyOf(const GridDescription &grid)
{
    if (!lonLatOf(grid, {}))
        throw Error(grid.name
                    + ": the sky needs to know where this terrain is, and it has no CRS. Give it "
                      "one with --crs.");
    const std::optional<RotatingBody> body = rotatingBodyNamed(grid.georeference.body);
    if (!body)
        throw Error(grid.name
                    + ": the sky is known from the Earth, the Moon and Mars, and this terrain is "
                      "on none of them. If it is, say so with --crs.");
    return *body;
}

Site siteAt(const GridDescription &grid, MapPoint point, double heightMetres)
{
    const RotatingBody body = rotatingBodyOf(grid);
    const MapPoint lonLat = lonLatOf(grid, toGrid(grid, point)).value();
    Site site{body, {}, eastNorthUp(lonLat)};
    eraGd2gce(grid.georeference.equatorialRadiusMetres, grid.georeference.flattening,
              glm::radians(lonLat.x), glm::radians(lonLat.y), heightMetres, &site.positionMetres.x);
    return site;
}

Horizontal toHorizontal(const glm::dmat3 &eastNorthUp, const glm::dvec3 &bodyFixedDirection)
{
    const glm::dvec3 local = glm::transpose(eastNorthUp) * bodyFixedDirection;
    return {degreesFromZeroTo360(std::atan2(local.x, local.y)), degreesAboveXy(local)};
}

SkyPlace observe(const Site &site, Time time, const State &home, const State &target)
{
    const glm::dmat3 toIcrf = bodyFixedToIcrf(site.body, time);
    const glm::dvec3 fromCentre = toIcrf * site.positionMetres / ERFA_DAU;
    const glm::dvec3 spin = toIcrf[2] * (ERFA_D2PI / siderealDayDays(site.body));
    const glm::dvec3 position = home.position + fromCentre;
    const glm::dvec3 velocity = home.velocity + glm::cross(spin, fromCentre);

    // Each round shrinks the error by the target's speed over that of light.
    constexpr int lightTimeRounds = 2;
    glm::dvec3 offset = target.position - position;
    for (int round = 0; round < lightTimeRounds; ++round)
        offset = target.position - target.velocity * (glm::length(offset) / ERFA_DC) - position;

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

glm::dvec3 sunDirection(RotatingBody body, Time time, const Ephemeris &ephemeris)
{
    return sunDirection(body, time, ephemeris.state(indexOf(body, ephemeris), time),
                        ephemeris.state(0, time).position);
}

std::size_t indexOf(RotatingBody body, const Ephemeris &ephemeris)
{
    if (const std::optional<std::size_t> index = ephemeris.indexOf(builtInIndexOf(body)))
        return *index;
    throw Error(
        QString("the terrain is on %1, and the loaded system has no massive body of that name.")
            .arg(nameOf(body)));
}

} // namespace tellurion
