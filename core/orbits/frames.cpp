#include "core/orbits/frames.h"

#include <erfa.h>

#include <cmath>

namespace tellurion {
namespace {

glm::dvec3 turnedAboutX(const glm::dvec3 &vector, double radians)
{
    const double cosine = std::cos(radians);
    const double sine = std::sin(radians);
    return {vector.x, cosine * vector.y - sine * vector.z, sine * vector.y + cosine * vector.z};
}

} // namespace

glm::dvec3 eclipticToIcrf(const glm::dvec3 &vector)
{
    return turnedAboutX(vector, obliquityRadians);
}

glm::dvec3 icrfToEcliptic(const glm::dvec3 &vector)
{
    return turnedAboutX(vector, -obliquityRadians);
}

State eclipticToIcrf(const State &state)
{
    return {eclipticToIcrf(state.position), eclipticToIcrf(state.velocity)};
}

State icrfToEcliptic(const State &state)
{
    return {icrfToEcliptic(state.position), icrfToEcliptic(state.velocity)};
}

glm::dvec3 earthPole(Time time)
{
    double rotation[3][3];
    eraPmat06(Time::j2000JulianDate, time.days(), rotation);
    return {rotation[2][0], rotation[2][1], rotation[2][2]};
}

} // namespace tellurion
