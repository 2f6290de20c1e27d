#pragma once

#include "ui/render/orbits/planets.h"

namespace tellurion {

class Overlay;

/// The Earth's sky, for an eye within the atmosphere. Its colours are a likeness, by the Sun's
/// altitude, and no model of scattering.
struct Sky {
    double opacity = 0; ///< 1 near the ground, and 0 in space
    glm::dvec3 up{0, 0, 1};
    glm::dvec3 toSun{0, 0, 1};
    double horizonDip = 0; ///< its sine
    double sunShare = 1;   ///< of the Sun's disc, that the Moon leaves in sight

    /// From 0 in totality to 1 with no eclipse. Eyes notice little until most of the Sun is gone.
    double daylight() const { return std::pow(sunShare, 0.4); }
    double sunAltitudeDegrees() const;

    /// `planets` is empty in a view without orbits, which has a sky only from the ground.
    static Sky of(const Frame &frame, std::span<const Planet> planets);
    /// For a program that includes orbit_sky.glsl.
    void setUniforms(const GlProgram &program, const Screen &screen) const;
};

/// The compass points and degrees of azimuth along the horizon of a camera on the ground.
/// Returns the areas that they take.
std::vector<QRectF> paintCompass(const Frame &frame, Overlay &overlay);

} // namespace tellurion
