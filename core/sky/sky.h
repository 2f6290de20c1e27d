#pragma once

#include "core/orbits/bodies.h"
#include "core/sky/rotation.h"

namespace tellurion {

class Ephemeris;
struct GridDescription;
struct MapPoint;

/// East, north and up at a geodetic longitude and latitude in degrees, as the columns of a matrix
/// in body-fixed axes.
glm::dmat3 eastNorthUp(MapPoint lonLatDegrees);

/// A place on a body's ground, in its body-fixed axes.
struct Site {
    RotatingBody body = RotatingBody::Earth;
    glm::dvec3 positionMetres{};
    glm::dmat3 eastNorthUp{1};
};

/// A map position of a terrain, at a height above its ellipsoid. Throws as rotatingBodyOf does.
Site siteAt(const GridDescription &grid, MapPoint point, double heightMetres);

struct Horizontal {
    double azimuthDegrees = 0;  ///< 0 to 360, from north through east
    double altitudeDegrees = 0; ///< above the geometric horizon, without refraction
};

/// Where a body-fixed direction points for someone whose axes are `eastNorthUp`.
Horizontal toHorizontal(const glm::dmat3 &eastNorthUp, const glm::dvec3 &bodyFixedDirection);

/// Where a body is seen from a site.
struct SkyPlace {
    Horizontal apparent;              ///< with light time and aberration; NaN from a body's centre
    glm::dvec3 apparentIcrf{};        ///< the same direction, as a unit vector
    double rightAscensionDegrees = 0; ///< astrometric, ICRF: with light time only
    double declinationDegrees = 0;
    double distanceAu = 0; ///< that the light has come
};

/// `home` is the barycentric state of the site's body at `time`, and `target` that of the body
/// looked at. The target is taken to move straight while its light is under way.
SkyPlace observe(const Site &site, Time time, const State &home, const State &target);

/// The unit vector from a body's centre to where the Sun appears, in its body-fixed axes: it points
/// to the sub-solar point. `home` and `sunPositionAu` are barycentric, at `time`.
/// For the Sun at a place: toHorizontal(eastNorthUp(place), sunDirection(...)).
glm::dvec3 sunDirection(RotatingBody body, Time time, const State &home,
                        const glm::dvec3 &sunPositionAu);
/// The same from an ephemeris, which may have to integrate first.
glm::dvec3 sunDirection(RotatingBody body, Time time, const Ephemeris &ephemeris);

/// Where an ephemeris has a body. Throws Error if it has none of that name.
std::size_t indexOf(RotatingBody body, const Ephemeris &ephemeris);

/// The body that a terrain turns with. Throws Error, naming the terrain and the remedy, if it has
/// no place on a RotatingBody.
RotatingBody rotatingBodyOf(const GridDescription &grid);

} // namespace tellurion
