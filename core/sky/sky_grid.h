#pragma once

#include <QString>

#include <glm/glm.hpp>

#include <vector>

namespace tellurion {

/// A line of one right ascension or one declination.
struct SkyGridLine {
    glm::dvec2 from; ///< both, in degrees
    glm::dvec2 to;
    QString label; ///< "5h 20m" or "+23° 30′"
    glm::dvec3 labelDirection;

    glm::dvec3 directionAt(double fraction) const;
};

/// About six each way at round values, that cover a circle of the sky.
std::vector<SkyGridLine> skyGridAbout(glm::dvec2 centreDegrees, double radiusDegrees);

} // namespace tellurion
