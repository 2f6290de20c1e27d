#pragma once

#include <QString>
#include <glm/glm.hpp>

namespace tellurion {

/// A position in a file's own coordinates: easting and northing, or longitude and latitude.
struct MapPoint {
    double x = 0;
    double y = 0;
    bool operator==(const MapPoint &) const = default;
};

/// A body's ellipsoid of revolution, WGS 84 by default. Positions are body-fixed, in metres: z to
/// the north pole and x to longitude 0. Longitudes run east, and latitudes are geodetic.
struct Figure {
    struct Place {
        MapPoint lonLatDegrees;
        double heightMetres = 0;
    };

    double equatorialRadiusMetres = 6378137.0;
    double flattening = 1 / 298.257223563;

    double polarRadiusMetres() const { return equatorialRadiusMetres * (1 - flattening); }
    double eccentricitySquared() const { return flattening * (2 - flattening); }
    /// Of the sphere that fits the surface best at a latitude.
    double curvatureRadiusMetres(double latitudeDegrees) const;
    /// A latitude beyond 90° goes on over the pole.
    glm::dvec3 position(MapPoint lonLatDegrees, double heightMetres = 0) const;
    Place locate(const glm::dvec3 &position) const;
    /// The place on this figure that lies in the same direction from the centre as one on `other`.
    MapPoint sameDirection(const Figure &other, MapPoint lonLatDegrees) const;
    /// The body that has about this size, such as "Mars". Empty if none has.
    QString body() const;

    bool operator==(const Figure &) const = default;
};

} // namespace tellurion
