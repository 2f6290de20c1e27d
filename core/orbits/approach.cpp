#include "core/orbits/approach.h"

#include "core/orbits/constants.h"
#include "core/orbits/ephemeris.h"

#include <glm/geometric.hpp>

#include <cmath>

namespace tellurion {

std::optional<BPlanePoint> bPlanePointOf(const Ephemeris &ephemeris, const Approach &approach)
{
    const std::size_t body = approach.with.massive();
    const double gm = ephemeris.bodies()[body].gm;
    const auto &[position, velocity] = approach.relative;
    const double speed2 = glm::dot(velocity, velocity) - 2 * gm / glm::length(position);
    if (!(speed2 > 0))
        return {};
    const double speed = std::sqrt(speed2);
    const glm::dvec3 momentum = glm::cross(position, velocity);
    const glm::dvec3 eccentricity = glm::cross(velocity, momentum) / gm - glm::normalize(position);
    const glm::dvec3 asymptote =
        glm::normalize(eccentricity + speed / gm * glm::cross(momentum, eccentricity));
    const glm::dvec3 aim = glm::cross(asymptote, momentum) * (kilometresPerAu / speed);

    const glm::dvec3 motion =
        ephemeris.state(body, approach.time).velocity - ephemeris.state(0, approach.time).velocity;
    // The Sun has no motion of its own, and takes the ICRF's pole in its place.
    const glm::dvec3 xi =
        glm::normalize(glm::cross(body == 0 ? glm::dvec3(0, 0, 1) : motion, asymptote));
    return BPlanePoint{glm::dot(aim, xi), glm::dot(aim, glm::cross(xi, asymptote)),
                       speed * kilometresPerAu / Time::secondsPerDay};
}

double captureRadiusKm(const Ephemeris &ephemeris, std::size_t body, double vInfinityKmPerSecond)
{
    const double radius = ephemeris.radiusAu(body);
    const double speed = vInfinityKmPerSecond * Time::secondsPerDay / kilometresPerAu;
    return kilometresPerAu
           * std::sqrt(radius * (radius + 2 * ephemeris.bodies()[body].gm / (speed * speed)));
}

} // namespace tellurion
