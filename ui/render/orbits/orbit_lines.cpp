#include "ui/render/orbits/orbit_lines.h"

#include "core/orbits/frames.h"
#include "ui/render/orbits/body_colors.h"

#include <numbers>

namespace tellurion {
namespace {

constexpr double fullTurn = 2 * std::numbers::pi;

/// By the change in eccentric anomaly from `state`, so that it starts exactly at the body.
void addEllipse(Strokes &strokes, const glm::dvec3 &world, const State &state, double gm,
                const glm::vec4 &color)
{
    const double distance = glm::length(state.position);
    const double a = 1 / (2 / distance - glm::dot(state.velocity, state.velocity) / gm);
    if (!(a > 0))
        return;
    const double radial = glm::dot(state.position, state.velocity);
    const auto pointAt = [&](double anomaly) {
        const double versine = 2 * std::pow(std::sin(anomaly / 2), 2);
        const double g =
            a * radial / gm * versine + distance * std::sqrt(a / gm) * std::sin(anomaly);
        const glm::dvec3 offset = state.velocity * g - state.position * (a / distance * versine);
        const double recency = anomaly / fullTurn;
        return Strokes::CurvePoint{
            world + offset * metresPerAu,
            {glm::vec3(color), color.a * std::lerp(0.3, 1.0, recency * recency * recency)}};
    };
    strokes.addCurve(pointAt, 0, fullTurn, 32, 1.15);
}

} // namespace

void addOrbitLines(Strokes &strokes, const Screen &screen, const Snapshot &snapshot,
                   std::span<const Planet> planets, double eyeDistanceMetres)
{
    for (std::size_t body = 1; body < planets.size(); ++body) {
        const Planet &planet = planets[body];
        const Planet &parent = planets[planet.parent];
        const double metres = glm::distance(planet.world, parent.world);
        const double opacity =
            glm::smoothstep(5.0, 22.0, screen.pointsAcross(metres, parent.world))
            * (1 - glm::smoothstep(0.6, 2.4, std::log10(metres / eyeDistanceMetres)));
        if (!planet.looks.isMajor || opacity <= 0)
            continue;
        addEllipse(
            strokes, planet.world, snapshot.massive()[body] - snapshot.massive()[planet.parent],
            snapshot.system().massive()[body].gm + snapshot.system().massive()[planet.parent].gm,
            {inkOf(planet, screen), 0.85 * opacity});
    }
}

void addDistanceRings(Strokes &strokes, std::vector<Label> &labels, const Screen &screen,
                      const Planet &sun, double eyeDistanceMetres)
{
    const glm::dvec3 pole = eclipticToIcrf(glm::dvec3(0, 0, 1));
    const glm::dvec3 right = screen.eye.rotation[0] - pole * glm::dot(pole, screen.eye.rotation[0]);
    if (glm::length(right) < 0.01)
        return;
    const glm::dvec3 x = glm::normalize(right);
    const glm::dvec3 y = glm::cross(pole, x);
    const glm::vec3 grey(screen.isDark ? 0.62F : 0.4F);
    for (int power = 2; power <= 5; ++power) {
        const double metres = std::pow(10.0, power) * metresPerAu;
        const double opacity = glm::smoothstep(15.0, 50.0, screen.pointsAcross(metres, sun.world))
                               * glm::smoothstep(1.2, 2.0, eyeDistanceMetres / metres);
        if (opacity <= 0)
            continue;
        const auto pointAt = [&](double angle) {
            return Strokes::CurvePoint{sun.world
                                           + metres * (x * std::cos(angle) + y * std::sin(angle)),
                                       {grey, 0.5 * opacity}};
        };
        strokes.addCurve(pointAt, 0, fullTurn, 16, 1);
        if (opacity > 0.5)
            labels.push_back({pointAt(0).world, distanceText(metres)});
    }
}

} // namespace tellurion
