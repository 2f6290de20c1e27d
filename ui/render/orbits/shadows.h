#pragma once

#include "core/sky/eclipse.h"
#include "core/stage/stage.h"
#include "ui/render/gl.h"

#include <span>

namespace tellurion {

struct Planet;
struct Screen;

/// For a program that includes eclipse.glsl, with ECLIPSE defined.
void setEclipse(const GlProgram &program, const Eclipse &eclipse);

/// What the eclipse leaves of the light at a place on the day side, in linear RGB.
glm::vec3 lightIn(const Eclipse &eclipse, const glm::dvec3 &placeMetres);

/// From the world to the body-fixed frame of a terrain that lies on a body, in metres. For a flat
/// map it holds near the camera's target.
glm::dmat4 worldToBodyOf(const Stage &stage, const PlacedTerrain &placed);

/// The Earth's shadow, as it dims the dots of small bodies. In the world's frame.
struct EarthShadow {
    Ball sun;
    Ball earth; ///< of no size if there is none

    static EarthShadow of(std::span<const Planet> planets);

    /// The share of its opacity that a dot keeps.
    double strengthAt(const glm::dvec3 &world) const;
    /// For a program that includes earth_shadow.glsl.
    void setUniforms(const GlProgram &program, const Screen &screen) const;
};

} // namespace tellurion
