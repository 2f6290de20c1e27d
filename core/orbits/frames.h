#pragma once

#include "core/orbits/bodies.h"

#include <glm/vec2.hpp>

#include <cmath>

namespace tellurion {

/// The J2000 obliquity of 84381.448″, which defines the ecliptic of JPL's and the MPC's elements.
inline constexpr double obliquityRadians = 0.40909280422232897;

/// Counterclockwise about the axis 'x', 'y' or 'z'.
template<char Axis>
inline glm::dvec3 turnedAbout(glm::dvec3 vector, double radians)
{
    constexpr int from = (Axis - 'x' + 1) % 3;
    constexpr int to = (from + 1) % 3;
    const glm::dvec2 before(vector[from], vector[to]);
    vector[from] = std::cos(radians) * before.x - std::sin(radians) * before.y;
    vector[to] = std::sin(radians) * before.x + std::cos(radians) * before.y;
    return vector;
}

glm::dvec3 eclipticToIcrf(const glm::dvec3 &vector);
glm::dvec3 icrfToEcliptic(const glm::dvec3 &vector);
State eclipticToIcrf(const State &state);
State icrfToEcliptic(const State &state);

/// Earth's mean pole of date, as a unit vector on ICRF axes. Nutation is left out.
glm::dvec3 earthPole(Time time);

inline State operator+(const State &a, const State &b)
{
    return {a.position + b.position, a.velocity + b.velocity};
}

/// The state of `a` as seen from `b`.
inline State operator-(const State &a, const State &b)
{
    return {a.position - b.position, a.velocity - b.velocity};
}

} // namespace tellurion
