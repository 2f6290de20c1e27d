#pragma once

#include "core/sky/rotation.h"

#include <glm/glm.hpp>

#include <optional>

namespace tellurion {

class Ephemeris;

/// Its centre and radius are in one unit, which is also that of the places it is used with.
struct Ball {
    glm::dvec3 centre{0};
    double radius = 0;
};

/// The share of the Sun's disc, from 0 to 1, that `caster` leaves in sight at a place. The disc is
/// evenly bright. resources/shaders/eclipse.glsl has the same for pictures.
double sunShareAt(const glm::dvec3 &place, const Ball &sun, const Ball &caster);

/// The Moon's shadow on the Earth, or the Earth's on the Moon. It is in metres, in the body-fixed
/// frame of the body in the shadow, after light time and aberration.
struct Eclipse {
    RotatingBody shaded = RotatingBody::Earth;
    Ball sun;
    Ball caster;

    double sunShareAt(const glm::dvec3 &place) const;
};

/// Empty unless the penumbra reaches the body or its air. The ephemeris may have to integrate
/// first.
std::optional<Eclipse> eclipseOn(RotatingBody body, Time time, const Ephemeris &ephemeris);

} // namespace tellurion
