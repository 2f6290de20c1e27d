#pragma once

#include "core/orbits/approach.h"

#include <glm/geometric.hpp>

namespace tellurion {

/// A massive body's ellipsoid: where r² + stretch z² = radius², with z along the pole.
struct Surface {
    double radiusAu = 0;
    double stretch = 0;
    glm::dvec3 pole{0, 0, 1};

    bool holds(const glm::dvec3 &offset) const
    {
        const double z = glm::dot(offset, pole);
        return glm::dot(offset, offset) + stretch * z * z <= radiusAu * radiusAu;
    }
};

/// A sphere, unless the body's rotation is known.
Surface surfaceOf(const Ephemeris &ephemeris, std::size_t body, Time time);

/// A falling body as the turning ground sees it. Where the massive body's rotation is not known,
/// the place and the heading are NaN, and the speed and the angle are those against the stars.
struct Entry {
    Time time;
    double latitudeDegrees = 0;  ///< geodetic
    double longitudeDegrees = 0; ///< east, -180 to 180
    double heightKm = 0;
    double speedKmPerSecond = 0;
    double angleDegrees = 0;   ///< below the level
    double headingDegrees = 0; ///< east of north
};

/// Where an impact came in: 100 km above the Earth, and at the surface of any other body.
Entry entryOf(const Ephemeris &ephemeris, const Approach &impact);

/// The barycentric state at `time` of a body that struck `struck` at `fell`, at the barycentric
/// `position`. It stays on that ground, and turns with it where the rotation is known.
State restingState(const Ephemeris &ephemeris, std::size_t struck, const glm::dvec3 &position,
                   Time fell, Time time);

/// One clone's impact.
struct Impact {
    std::uint64_t clone = 0;
    Entry entry;
};

} // namespace tellurion
