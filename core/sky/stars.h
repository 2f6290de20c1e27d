#pragma once

#include "core/orbits/time.h"

#include <glm/vec3.hpp>

#include <vector>

namespace tellurion {

struct Star {
    glm::dvec3 direction; ///< ICRF, at J2000
    glm::dvec3 motion;    ///< of that unit vector, in a day
    float magnitude = 0;
    float colorIndex = 0; ///< B-V
    QString name;         ///< only the brightest have one

    glm::dvec3 directionAt(Time time) const;
};

inline constexpr double faintestStar = 6.5;

/// From Hipparcos, the brightest first.
const std::vector<Star> &brightStars();

} // namespace tellurion
