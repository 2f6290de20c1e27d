#pragma once

#include "core/orbits/constants.h"
#include "core/orbits/elements.h"
#include "core/orbits/frames.h"

#include <glm/trigonometric.hpp>

namespace tellurion::test {

/// A small body about the Sun at the built-in epoch, from ecliptic elements.
inline Body bodyOnOrbit(const QString &name, double aAu, double eccentricity,
                        double inclinationDegrees, double meanAnomalyDegrees = 40)
{
    Elements elements{aAu * (1 - eccentricity), eccentricity, glm::radians(inclinationDegrees)};
    elements.setMeanAnomaly(glm::radians(meanAnomalyDegrees), sunGm);
    return {.name = name,
            .state = eclipticToIcrf(stateFromElements(elements, sunGm)),
            .epoch = builtInEpoch,
            .center = Bodies::sun};
}

} // namespace tellurion::test
