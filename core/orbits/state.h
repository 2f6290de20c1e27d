#pragma once

#include <glm/vec3.hpp>

#include <array>

namespace tellurion {

/// Position in au and velocity in au/day, on ICRF axes.
struct State {
    glm::dvec3 position{};
    glm::dvec3 velocity{};
};

/// Marsden's non-gravitational acceleration: (a1 radial + a2 transverse + a3 normal) g(r), with
/// g(r) = alpha (r/r0)^-m (1 + (r/r0)^n)^-k. The defaults are those of water ice. The pressure of
/// sunlight comes on top, and falls off as 1/r² whatever g is.
struct NonGravitational {
    double a1 = 0; ///< au/day², like a2 and a3
    double a2 = 0;
    double a3 = 0;
    double alpha = 0.1112620426;
    double r0Au = 2.808;
    double m = 2.15;
    double n = 5.093;
    double k = 4.6142;
    double delayDays = 0;  ///< DT: g takes the distance that the body had so many days before
    double areaToMass = 0; ///< AMRAT, in m²/kg, of a body that absorbs all light

    /// Of the members above, in order, as JPL names them.
    static constexpr std::array<const char *, 10> names{"A1", "A2", "A3", "ALN", "R0",
                                                        "NM", "NN", "NK", "DT",  "AMRAT"};
    static constexpr std::array members{
        &NonGravitational::a1,        &NonGravitational::a2,   &NonGravitational::a3,
        &NonGravitational::alpha,     &NonGravitational::r0Au, &NonGravitational::m,
        &NonGravitational::n,         &NonGravitational::k,    &NonGravitational::delayDays,
        &NonGravitational::areaToMass};

    bool acts() const { return a1 != 0 || a2 != 0 || a3 != 0 || areaToMass != 0; }

    bool operator==(const NonGravitational &) const = default;
};

} // namespace tellurion
