#include "core/sky/impact.h"

#include "core/orbits/constants.h"
#include "core/orbits/elements.h"
#include "core/orbits/ephemeris.h"
#include "core/orbits/frames.h"
#include "core/sky/rotation.h"

#include <cmath>
#include <numbers>

namespace tellurion {
namespace {

constexpr double metresInAu = 1e3 * kilometresPerAu;
constexpr double earthEntryMetres = 100e3;

std::optional<RotatingBody> rotationOf(const Ephemeris &ephemeris, std::size_t body)
{
    using enum RotatingBody;
    for (const RotatingBody known : {Earth, Moon, Mars, Mercury, Venus}) {
        if (ephemeris.indexOf(builtInIndexOf(known)) == body)
            return known;
    }
    return {};
}

/// Of the ground at `offset`, on the same axes as `pole`.
glm::dvec3 groundVelocity(RotatingBody body, const glm::dvec3 &pole, const glm::dvec3 &offset)
{
    return glm::cross(2 * std::numbers::pi / siderealDayDays(body) * pole, offset);
}

glm::dvec3 upAt(MapPoint lonLatDegrees)
{
    const double longitude = glm::radians(lonLatDegrees.x);
    const double latitude = glm::radians(lonLatDegrees.y);
    return {std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude),
            std::sin(latitude)};
}

/// From a state on the surface to the top of the atmosphere, on its conic: Newton's method inside a
/// bracket. The axes have z along the pole. 0 if the conic never gets so high.
double daysToEntry(const Figure &figure, const State &surface, double gm)
{
    const auto excessAt = [&](double days) {
        const State state = keplerDrift(surface, gm, days);
        const Figure::Place place = figure.locate(state.position * metresInAu);
        return std::pair(place.heightMetres - earthEntryMetres,
                         glm::dot(upAt(place.lonLatDegrees), state.velocity) * metresInAu);
    };
    constexpr int mostDoublings = 8;
    double below = 0;
    double above = std::copysign(earthEntryMetres / metresInAu / glm::length(surface.velocity),
                                 excessAt(0).second);
    for (int turn = 0; !(excessAt(above).first >= 0); ++turn) {
        if (turn == mostDoublings)
            return 0;
        below = std::exchange(above, 2 * above);
    }
    double days = above;
    for (int turn = 0; turn < 60; ++turn) {
        const auto [excess, rate] = excessAt(days);
        if (std::abs(excess) < 1e-4)
            break;
        (excess < 0 ? below : above) = days;
        days -= excess / rate;
        if (!((days - below) * (days - above) < 0))
            days = (below + above) / 2;
    }
    return days;
}

} // namespace

Surface surfaceOf(const Ephemeris &ephemeris, std::size_t body, Time time)
{
    const std::optional<RotatingBody> rotation = rotationOf(ephemeris, body);
    if (!rotation)
        return {ephemeris.radiusAu(body)};
    const Figure figure = figureOf(*rotation);
    Surface surface{figure.equatorialRadiusMetres / metresInAu,
                    1 / (1 - figure.eccentricitySquared()) - 1};
    // The Earth's J2 acts about this pole too.
    if (rotation == RotatingBody::Earth)
        surface.pole = earthPole(time);
    else if (surface.stretch != 0)
        surface.pole = bodyFixedToIcrf(*rotation, time)[2];
    return surface;
}

Entry entryOf(const Ephemeris &ephemeris, const Approach &impact)
{
    constexpr double toKmPerSecond = kilometresPerAu / Time::secondsPerDay;
    constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
    const auto angleBelow = [](const glm::dvec3 &up, const glm::dvec3 &velocity) {
        return glm::degrees(
            std::atan2(-glm::dot(up, velocity), glm::length(glm::cross(up, velocity))));
    };
    State state = impact.relative;
    Time time = impact.time;
    const std::optional<RotatingBody> rotation = rotationOf(ephemeris, impact.with.massive());
    if (!rotation) {
        return {time,
                unknown,
                unknown,
                0,
                glm::length(state.velocity) * toKmPerSecond,
                angleBelow(glm::normalize(state.position), state.velocity),
                unknown};
    }

    const Figure figure = figureOf(*rotation);
    glm::dmat3 axes = bodyFixedToIcrf(*rotation, time);
    state = {state.position * axes, state.velocity * axes};
    double days = 0;
    if (rotation == RotatingBody::Earth) {
        const double gm = ephemeris.bodies()[impact.with.massive()].gm;
        days = daysToEntry(figure, state, gm);
        time = time.plusDays(days);
        // In those seconds the Earth only turns about its pole.
        const double turn = 2 * std::numbers::pi * days / siderealDayDays(*rotation);
        axes = {std::cos(turn), std::sin(turn), 0, -std::sin(turn), std::cos(turn), 0, 0, 0, 1};
        state = keplerDrift(state, gm, days);
        state = {state.position * axes, state.velocity * axes};
    }
    const MapPoint place = figure.locate(state.position * metresInAu).lonLatDegrees;
    const glm::dvec3 velocity =
        state.velocity - groundVelocity(*rotation, {0, 0, 1}, state.position);
    const glm::dvec3 up = upAt(place);
    const glm::dvec3 east = upAt({place.x + 90, 0});
    const double heading = glm::degrees(
        std::atan2(glm::dot(velocity, east), glm::dot(velocity, glm::cross(up, east))));
    return {time,
            place.y,
            place.x,
            days == 0 ? 0 : earthEntryMetres / 1e3,
            glm::length(velocity) * toKmPerSecond,
            angleBelow(up, velocity),
            heading < 0 ? heading + 360 : heading};
}

State restingState(const Ephemeris &ephemeris, std::size_t struck, const glm::dvec3 &position,
                   Time fell, Time time)
{
    State offset{position - ephemeris.state(struck, fell).position, {}};
    if (const std::optional<RotatingBody> rotation = rotationOf(ephemeris, struck)) {
        const glm::dmat3 axes = bodyFixedToIcrf(*rotation, time);
        offset.position = axes * (offset.position * bodyFixedToIcrf(*rotation, fell));
        offset.velocity = groundVelocity(*rotation, axes[2], offset.position);
    }
    return ephemeris.state(struck, time) + offset;
}

} // namespace tellurion
