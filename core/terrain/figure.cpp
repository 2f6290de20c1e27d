#include "core/terrain/figure.h"

#include <array>

namespace tellurion {

double Figure::curvatureRadiusMetres(double latitudeDegrees) const
{
    const double sine = std::sin(glm::radians(latitudeDegrees));
    return polarRadiusMetres() / (1 - eccentricitySquared() * sine * sine);
}

glm::dvec3 Figure::position(MapPoint lonLatDegrees, double heightMetres) const
{
    const double longitude = glm::radians(lonLatDegrees.x);
    const double sine = std::sin(glm::radians(lonLatDegrees.y));
    const double e2 = eccentricitySquared();
    const double toAxis = equatorialRadiusMetres / std::sqrt(1 - e2 * sine * sine);
    const double outwards = (toAxis + heightMetres) * std::cos(glm::radians(lonLatDegrees.y));
    return {outwards * std::cos(longitude), outwards * std::sin(longitude),
            (toAxis * (1 - e2) + heightMetres) * sine};
}

Figure::Place Figure::locate(const glm::dvec3 &position) const
{
    // Each round shrinks the error by the eccentricity squared.
    constexpr int rounds = 7;
    const double e2 = eccentricitySquared();
    const double outwards = std::hypot(position.x, position.y);
    double lift = position.z * e2 / (1 - e2);
    double toAxis = equatorialRadiusMetres;
    for (int round = 0; round < rounds && e2 > 0; ++round) {
        const double north = position.z + lift;
        const double sine = north / std::sqrt(north * north + outwards * outwards + 1e-30);
        toAxis = equatorialRadiusMetres / std::sqrt(1 - e2 * sine * sine);
        lift = toAxis * e2 * sine;
    }
    return {{glm::degrees(std::atan2(position.y, position.x)),
             glm::degrees(std::atan2(position.z + lift, outwards))},
            std::hypot(outwards, position.z + lift) - toAxis};
}

MapPoint Figure::sameDirection(const Figure &other, MapPoint lonLatDegrees) const
{
    if (flattening == other.flattening)
        return lonLatDegrees;
    const double latitude = glm::radians(lonLatDegrees.y);
    return {lonLatDegrees.x,
            glm::degrees(std::atan2(std::sin(latitude) * (1 - other.eccentricitySquared()),
                                    std::cos(latitude) * (1 - eccentricitySquared())))};
}

QString Figure::body() const
{
    // Maps are made on spheres of any radius from the polar to the equatorial one.
    struct Size {
        const char *body;
        double leastKm;
        double mostKm;
    };
    static constexpr std::array<Size, 11> sizes{{{"Earth", 6357, 6378},
                                                 {"Moon", 1736, 1738},
                                                 {"Mars", 3376, 3396},
                                                 {"Venus", 6052, 6052},
                                                 {"Mercury", 2438, 2441},
                                                 {"Titan", 2575, 2575},
                                                 {"Ganymede", 2632, 2632},
                                                 {"Europa", 1561, 1561},
                                                 {"Pluto", 1188, 1188},
                                                 {"Charon", 606, 606},
                                                 {"Ceres", 470, 487}}};
    const double km = equatorialRadiusMetres / 1000;
    for (const Size &size : sizes) {
        if (km > 0.996 * size.leastKm && km < 1.004 * size.mostKm)
            return size.body;
    }
    return {};
}

} // namespace tellurion
