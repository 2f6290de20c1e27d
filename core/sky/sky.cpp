#include "core/sky/sky.h"

#include "core/base/error.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/solar_system.h"
#include "core/sky/figures.h"
#include "core/terrain/grid_mapping.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <erfam.h>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

namespace placing {
using std::exp, std::fabs, std::log10, std::max, std::pow, std::sqrt, std::tan;
#define FUNCTION inline
#define CONSTANT constexpr
#include "core/sky/place.h"
#undef FUNCTION
#undef CONSTANT
} // namespace placing

void storeState(const State &state, double *numbers)
{
    for (int k = 0; k < 3; ++k) {
        numbers[k] = state.position[k];
        numbers[3 + k] = state.velocity[k];
    }
}

/// With no Sun, so that a body moves straight while its light is under way.
SkyObserver sunlessObserver(const Site &site, Time time, const State &home)
{
    const glm::dmat3 toIcrf = bodyFixedToIcrf(site.body, time);
    const glm::dvec3 fromCentre = toIcrf * site.positionMetres / ERFA_DAU;
    const glm::dvec3 spin = toIcrf[2] * (ERFA_D2PI / siderealDayDays(site.body));
    const glm::dmat3 axes = toIcrf * site.eastNorthUp;
    SkyObserver observer{};
    storeState({home.position + fromCentre, home.velocity + glm::cross(spin, fromCentre)},
               observer.state);
    for (int k = 0; k < 9; ++k)
        observer.axes[k] = site.positionMetres == glm::dvec3(0) ? NAN : axes[k / 3][k % 3];
    return observer;
}

placing::LightPath lightPathFrom(const State &target, const SkyObserver &observer)
{
    std::array<double, 6> body{};
    storeState(target, body.data());
    return placing::lightPathOf(body.data(), &observer);
}

} // namespace

glm::dmat3 eastNorthUp(MapPoint lonLatDegrees)
{
    const glm::dvec3 east = directionOf(lonLatDegrees.x + 90, 0);
    const glm::dvec3 up = directionOf(lonLatDegrees.x, lonLatDegrees.y);
    return {east, glm::cross(up, east), up};
}

glm::dvec3 directionOf(double raDegrees, double decDegrees)
{
    const double ra = glm::radians(raDegrees);
    const double dec = glm::radians(decDegrees);
    return {std::cos(dec) * std::cos(ra), std::cos(dec) * std::sin(ra), std::sin(dec)};
}

glm::dvec2 raDecOf(const glm::dvec3 &direction)
{
    return {placing::degreesFromZeroTo360(direction.y, direction.x),
            glm::degrees(std::atan2(direction.z, std::hypot(direction.x, direction.y)))};
}

RotatingBody rotatingBodyOf(const GridDescription &grid)
{
    if (!isPlaced(grid))
        throw Error(grid.name
                    + ": the sky needs to know where this terrain is, and it has no CRS. Give it "
                      "one with ⟦crs⟧.");
    const std::optional<RotatingBody> body = rotatingBodyNamed(grid.georeference.body);
    if (!body)
        throw Error(grid.name
                    + ": the sky is known from Mercury, Venus, the Earth, the Moon and Mars, and "
                      "this terrain is on none of them. If it is, say so with ⟦crs⟧.");
    return *body;
}

Site siteAt(const GridDescription &grid, MapPoint point, double heightMetres)
{
    const RotatingBody body = rotatingBodyOf(grid);
    const GridPlace place(grid);
    const std::optional<MapPoint> lonLat = place.lonLatOf(toGrid(grid, point));
    if (!lonLat)
        throw Error(grid.name + ": its projection has no longitude and latitude at this point.");
    return {body, place.figure().position(*lonLat, heightMetres), eastNorthUp(*lonLat)};
}

Horizontal toHorizontal(const glm::dmat3 &eastNorthUp, const glm::dvec3 &bodyFixedDirection)
{
    const glm::dvec3 local = glm::transpose(eastNorthUp) * bodyFixedDirection;
    const glm::dvec2 angles = raDecOf({local.y, local.x, local.z});
    return {angles.x, angles.y};
}

SkyObserver observerAt(const Site &site, Time time, const Ephemeris &ephemeris)
{
    SkyObserver observer =
        sunlessObserver(site, time, ephemeris.state(indexOf(site.body, ephemeris), time));
    storeState(ephemeris.state(0, time), observer.sun);
    observer.sunGm = ephemeris.bodies().front().gm;
    return observer;
}

SkyObserver observerInFlight(const State &state, Time time, const Ephemeris &ephemeris)
{
    SkyObserver observer{};
    storeState(state, observer.state);
    storeState(ephemeris.state(0, time), observer.sun);
    std::ranges::fill(observer.axes, NAN);
    observer.sunGm = ephemeris.bodies().front().gm;
    return observer;
}

SkyBrightness brightnessOf(const SolarSystem &system, BodyIndex body)
{
    std::optional<std::size_t> row;
    if (!body.isMassive()) {
        row = system.smallRows()[body.small()];
    } else if (const auto builtIn = builtInIndexOf(system.massive()[body.massive()].identity);
               builtIn && *builtIn < FirstAsteroidIndex) {
        return {0, 0, LawSun + int(*builtIn)};
    } else if (system.massiveRows().contains(body.massive())) {
        row = system.massiveRows().at(body.massive());
    }
    if (!row)
        return {NAN, 0, LawAsteroid};
    const Bodies &bodies = system.catalogue();
    const float slope = bodies.magnitudeSlopes[*row];
    if (std::isnan(slope))
        return {bodies.absoluteMagnitudes[*row], 0.15F, LawAsteroid};
    return {bodies.absoluteMagnitudes[*row], slope,
            bodies.areComets[*row] ? LawComet : LawAsteroid};
}

SkyFigures figuresOf(const State &target, SkyBrightness brightness, const SkyObserver &observer)
{
    const placing::LightPath path = lightPathFrom(target, observer);
    return placing::figuresOf(&path, brightness, &observer);
}

glm::dvec3 apparentDirection(const glm::dvec3 &direction, const SkyObserver &observer)
{
    const std::array offset{direction.x, direction.y, direction.z};
    std::array<double, 3> apparent{};
    placing::aberrate(offset.data(), observer.state + 3, apparent.data());
    return {apparent[0], apparent[1], apparent[2]};
}

SkyPlace placeOf(const SkyFigures &seen, const SkyObserver &observer)
{
    return {{seen.azimuthDegrees, seen.altitudeDegrees},
            apparentDirection(directionOf(seen.raDegrees, seen.decDegrees), observer),
            seen.raDegrees,
            seen.decDegrees,
            seen.distanceAu};
}

SkyPlace observe(const Site &site, Time time, const State &home, const State &target)
{
    const SkyObserver observer = sunlessObserver(site, time, home);
    return placeOf(figuresOf(target, {0, 0, LawSun}, observer), observer);
}

glm::dvec3 sunDirection(RotatingBody body, Time time, const State &home,
                        const glm::dvec3 &sunPositionAu)
{
    SkyObserver centre{};
    storeState(home, centre.state);
    // The Sun moves 0.01 arcseconds while its light is under way.
    return glm::transpose(bodyFixedToIcrf(body, time))
           * apparentDirection(sunPositionAu - home.position, centre);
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
        QString("the observer is on %1, and the loaded system has no massive body of that name.")
            .arg(nameOf(body)));
}

} // namespace tellurion
