#include "core/sky/eclipse.h"

#include "core/orbits/ephemeris.h"
#include "core/orbits/frames.h"
#include "core/sky/sky.h"

#include <erfam.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tellurion {
namespace {

bool reachesPenumbra(const Ball &body, const Ball &sun, const Ball &caster)
{
    const glm::dvec3 axis = caster.centre - sun.centre;
    const glm::dvec3 offset = body.centre - caster.centre;
    const double squared = glm::dot(axis, axis);
    const double behind = glm::dot(offset, axis) / squared;
    const glm::dvec3 aside = offset - behind * axis;
    // The margin is for the slant of the cone, which touches the caster on its day side.
    const double reach =
        1.01 * (caster.radius + body.radius + behind * (sun.radius + caster.radius));
    return behind > -0.01 && reach > 0 && glm::dot(aside, aside) < reach * reach;
}

/// The area of a disc that lies beyond a chord, `offset` from its centre.
double segmentArea(double radius, double offset)
{
    const double cosine = std::clamp(offset / radius, -1.0, 1.0);
    return radius * radius * (std::acos(cosine) - cosine * std::sqrt(1 - cosine * cosine));
}

} // namespace

double sunShareAt(const glm::dvec3 &place, const Ball &sun, const Ball &caster)
{
    if (!reachesPenumbra({place}, sun, caster))
        return 1;
    const glm::dvec3 toSun = sun.centre - place;
    const glm::dvec3 toCaster = caster.centre - place;
    const double sunAngle = std::asin(std::min(sun.radius / glm::length(toSun), 1.0));
    // In radii of the Sun's disc.
    const double size = std::asin(std::min(caster.radius / glm::length(toCaster), 1.0)) / sunAngle;
    const double apart = std::max(
        std::atan2(glm::length(glm::cross(toSun, toCaster)), glm::dot(toSun, toCaster)) / sunAngle,
        1e-9);
    const double chord = (1 + (apart - size) * (apart + size)) / (2 * apart);
    return std::max(
        1 - (segmentArea(1, chord) + segmentArea(size, apart - chord)) / std::numbers::pi, 0.0);
}

double Eclipse::sunShareAt(const glm::dvec3 &place) const
{
    return tellurion::sunShareAt(place, sun, caster);
}

std::optional<Eclipse> eclipseOn(RotatingBody body, Time time, const Ephemeris &ephemeris)
{
    // Danjon's rule: the air makes the Earth's shadow that of a body 1% larger.
    constexpr double withAir = 1.01;
    const bool isLunar = body == RotatingBody::Moon;
    if ((!isLunar && body != RotatingBody::Earth) || !ephemeris.earth() || !ephemeris.moon())
        return {};
    const RotatingBody other = isLunar ? RotatingBody::Earth : RotatingBody::Moon;
    const State home = ephemeris.state(indexOf(body, ephemeris), time);
    const auto ballOf = [&](std::size_t index, double radiusMetres) {
        const State offset = ephemeris.state(index, time) - home;
        const double lightDays = glm::length(offset.position) / ERFA_DC;
        return Ball{(offset.position - offset.velocity * lightDays) * ERFA_DAU, radiusMetres};
    };
    Eclipse eclipse{body, ballOf(0, ephemeris.radiusAu(0) * ERFA_DAU),
                    ballOf(indexOf(other, ephemeris),
                           figureOf(other).equatorialRadiusMetres * (isLunar ? withAir : 1))};
    const Ball shaded{{}, withAir * figureOf(body).equatorialRadiusMetres};
    if (!(eclipse.sun.radius > 0) || !reachesPenumbra(shaded, eclipse.sun, eclipse.caster))
        return {};
    const glm::dmat3 toIcrf = bodyFixedToIcrf(body, time);
    eclipse.sun.centre = eclipse.sun.centre * toIcrf;
    eclipse.caster.centre = eclipse.caster.centre * toIcrf;
    return eclipse;
}

} // namespace tellurion
