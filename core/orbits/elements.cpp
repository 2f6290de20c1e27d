// Universal variables, after Danby, Fundamentals of Celestial Mechanics (1988), chapter 6.
#include "core/orbits/elements.h"

#include <glm/geometric.hpp>

#include <cmath>
#include <numbers>

namespace tellurion {
namespace {

constexpr double fullTurn = 2 * std::numbers::pi;

double wrappedAngle(double radians)
{
    return radians - fullTurn * std::floor(radians / fullTurn);
}

/// Stumpff's functions times powers of the universal anomaly: gN = s^N cN(beta s²).
struct Stumpff {
    double g0, g1, g2, g3;
};

Stumpff stumpff(double beta, double s)
{
    const double z = beta * s * s;
    double c2 = 1;
    double c3 = 1;
    if (std::abs(z) < 1) {
        for (int n = 9; n >= 1; --n) {
            c2 = 1 - z * c2 / ((2 * n + 1) * (2 * n + 2));
            c3 = 1 - z * c3 / ((2 * n + 2) * (2 * n + 3));
        }
        c2 /= 2;
        c3 /= 6;
    } else {
        const double root = std::sqrt(std::abs(z));
        c2 = (1 - (z > 0 ? std::cos(root) : std::cosh(root))) / z;
        c3 = (1 - (z > 0 ? std::sin(root) : std::sinh(root)) / root) / z;
    }
    return {1 - z * c2, s * (1 - z * c3), s * s * c2, s * s * s * c3};
}

/// Kepler's equation is monotonic in s, so Newton's method can be kept inside a bracket.
Stumpff solveKepler(double r, double radial, double beta, double gm, double days)
{
    if (beta > 0)
        days = std::remainder(days, fullTurn * gm / (beta * std::sqrt(beta)));
    const double sign = days < 0 ? -1 : 1;
    double low = 0;
    double high = std::numeric_limits<double>::infinity();
    double s = std::min(std::abs(days) / r, std::cbrt(6 * std::abs(days) / gm));
    double lastMove = high;
    for (int iteration = 0; iteration < 200; ++iteration) {
        const Stumpff g = stumpff(beta, sign * s);
        const double excess = sign * (r * g.g1 + radial * g.g2 + gm * g.g3 - days);
        (excess < 0 ? low : high) = s;
        double next = s - excess / (r * g.g0 + radial * g.g1 + gm * g.g2);
        if (std::abs(next - s) <= 1e-12 * s)
            return stumpff(beta, sign * next);
        if (!(next > low && next < high && std::abs(next - s) < lastMove / 2))
            next = std::isinf(high) ? 2 * s : (low + high) / 2;
        lastMove = std::abs(next - s);
        s = next;
    }
    return stumpff(beta, sign * s);
}

State driftWithEnergy(const State &state, double beta, double gm, double days)
{
    const double r = glm::length(state.position);
    const double radial = glm::dot(state.position, state.velocity);
    const Stumpff g = solveKepler(r, radial, beta, gm, days);
    const double endR = r * g.g0 + radial * g.g1 + gm * g.g2;
    return {(1 - gm * g.g2 / r) * state.position + (r * g.g1 + radial * g.g2) * state.velocity,
            -gm * g.g1 / (r * endR) * state.position
                + (r * g.g0 + radial * g.g1) / endR * state.velocity};
}

/// The universal anomaly since perihelion.
double universalAnomaly(double r, double radial, double beta, double e, double gm)
{
    const double root = std::sqrt(std::abs(beta));
    if (beta > 0)
        return std::atan2(root * radial / gm, 1 - beta * r / gm) / root;
    return beta < 0 ? std::asinh(root * radial / (gm * e)) / root : radial / gm;
}

} // namespace

double Elements::meanMotion(double gm) const
{
    return std::sqrt(gm * std::pow(std::abs(1 - eccentricity) / perihelionAu, 3));
}

double Elements::meanAnomaly(double gm) const
{
    const double radians = meanMotion(gm) * daysSincePerihelion;
    return eccentricity < 1 ? wrappedAngle(radians) : radians;
}

void Elements::setMeanAnomaly(double radians, double gm)
{
    if (eccentricity < 1)
        radians = std::remainder(radians, fullTurn);
    daysSincePerihelion = radians / meanMotion(gm);
}

State stateFromElements(const Elements &elements, double gm)
{
    const double q = elements.perihelionAu;
    const double e = elements.eccentricity;
    if (!(q > 0 && e >= 0))
        return {glm::dvec3(std::nan("")), glm::dvec3(std::nan(""))};

    const glm::dvec3 node(std::cos(elements.node), std::sin(elements.node), 0);
    const double cosI = std::cos(elements.inclination);
    const glm::dvec3 ahead(-node.y * cosI, node.x * cosI, std::sin(elements.inclination));
    const double cosW = std::cos(elements.argumentOfPerihelion);
    const double sinW = std::sin(elements.argumentOfPerihelion);
    const State perihelion{q * (cosW * node + sinW * ahead),
                           std::sqrt(gm * (1 + e) / q) * (cosW * ahead - sinW * node)};
    return driftWithEnergy(perihelion, gm * (1 - e) / q, gm, elements.daysSincePerihelion);
}

Elements elementsFromState(const State &state, double gm)
{
    const glm::dvec3 momentum = glm::cross(state.position, state.velocity);
    const double h = glm::length(momentum);
    const double r = glm::length(state.position);
    const double radial = glm::dot(state.position, state.velocity);
    const double eCosTrue = h * h / (gm * r) - 1;
    const double eSinTrue = h * radial / (gm * r);
    const double trueAnomaly = std::atan2(eSinTrue, eCosTrue);
    const double e = std::hypot(eCosTrue, eSinTrue);
    const double tilt = std::hypot(momentum.x, momentum.y);

    Elements elements;
    elements.eccentricity = e;
    elements.perihelionAu = h * h / (gm * (1 + e));
    elements.inclination = std::atan2(tilt, momentum.z);
    elements.node = tilt > 0 ? wrappedAngle(std::atan2(momentum.x, -momentum.y)) : 0;
    const glm::dvec3 node(std::cos(elements.node), std::sin(elements.node), 0);
    const double latitude = std::atan2(glm::dot(state.position, glm::cross(momentum, node)),
                                       h * glm::dot(state.position, node));
    elements.argumentOfPerihelion = wrappedAngle(latitude - trueAnomaly);

    // Near a circle the perihelion is ill defined, so the time must share the true anomaly's error.
    const double beta = 2 * gm / r - glm::dot(state.velocity, state.velocity);
    const double s = e < 0.5 ? std::atan(std::sqrt((1 - e) / (1 + e)) * std::tan(trueAnomaly / 2))
                                   * 2 / std::sqrt(beta)
                             : universalAnomaly(r, radial, beta, e, gm);
    const Stumpff g = stumpff(beta, s);
    elements.daysSincePerihelion = elements.perihelionAu * g.g1 + gm * g.g3;
    return elements;
}

State keplerDrift(const State &state, double gm, double days)
{
    const double beta =
        2 * gm / glm::length(state.position) - glm::dot(state.velocity, state.velocity);
    return driftWithEnergy(state, beta, gm, days);
}

} // namespace tellurion
