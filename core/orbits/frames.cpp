#include "core/orbits/frames.h"

#include <erfa.h>

namespace tellurion {

glm::dvec3 eclipticToIcrf(const glm::dvec3 &vector)
{
    return turnedAbout<'x'>(vector, obliquityRadians);
}

glm::dvec3 icrfToEcliptic(const glm::dvec3 &vector)
{
    return turnedAbout<'x'>(vector, -obliquityRadians);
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
