#include "core/orbits/population.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/constants.h"
#include "core/orbits/elements.h"
#include "core/orbits/frames.h"

#include <Random123/philox.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace tellurion {
namespace {

constexpr double halfTurn = std::numbers::pi;
constexpr double oneDegree = halfTurn / 180;
/// In the order of Population.
constexpr std::array populationNames{u"catalog", u"belt", u"oort"};

/// The random numbers of one body.
class Draws {
public:
    Draws(std::uint64_t seed, std::uint64_t body) : m_key{{seed}}, m_counter{{body, 0}} {}

    double uniform(double low = 0, double high = 1)
    {
        ++m_counter[1];
        const double unit = (double(r123::Philox2x64()(m_counter, m_key)[0] >> 12) + 0.5) * 0x1p-52;
        return low + (high - low) * unit;
    }

    double angle() { return uniform(0, 2 * halfTurn); }
    double rayleigh(double mode) { return mode * std::sqrt(-2 * std::log(uniform())); }
    double isotropicTilt() { return std::acos(uniform(-1, 1)); }

    double normal(double mean, double deviation)
    {
        const double length = rayleigh(deviation);
        return mean + length * std::cos(angle());
    }

private:
    r123::Philox2x64::key_type m_key;
    r123::Philox2x64::ctr_type m_counter;
};

/// Braces draw their numbers from left to right, which the arguments of a call need not.
struct OrbitShape {
    double axisAu;
    double eccentricity;
    double inclination;
};

Elements placedAnywhere(Draws &draws, const OrbitShape &shape)
{
    Elements elements{shape.axisAu * (1 - shape.eccentricity), shape.eccentricity,
                      shape.inclination, draws.angle(), draws.angle()};
    elements.setMeanAnomaly(draws.angle(), sunGm);
    return elements;
}

double meanLongitude(const Elements &elements)
{
    return elements.node + elements.argumentOfPerihelion + elements.meanAnomaly(sunGm);
}

/// Whether a resonance with Jupiter has emptied this axis.
bool isInKirkwoodGap(Draws &draws, double axisAu)
{
    constexpr std::pair<double, double> gaps[] = {{2.065, 0.07},  {2.502, 0.026}, {2.706, 0.003},
                                                  {2.825, 0.016}, {2.958, 0.009}, {3.279, 0.06}};
    double survival = 1;
    for (const auto &[centerAu, halfWidthAu] : gaps)
        survival *= 1 - std::exp(-std::pow((axisAu - centerAu) / halfWidthAu, 4));
    return draws.uniform() > survival;
}

/// In the 3:2 resonance, which keeps its conjunctions with Jupiter at perihelion.
Elements hilda(Draws &draws, const Elements &jupiter)
{
    Elements elements = placedAnywhere(draws, {draws.normal(3.965, 0.015), draws.uniform(0.1, 0.28),
                                               draws.rayleigh(6 * oneDegree)});
    const double resonantAngle = draws.normal(0, 20 * oneDegree);
    const double third = std::floor(draws.uniform(0, 3)) * 2 * halfTurn;
    elements.argumentOfPerihelion = meanLongitude(jupiter) - elements.node
                                    - (resonantAngle + third + 2 * elements.meanAnomaly(sunGm)) / 3;
    return elements;
}

Elements beltAsteroid(Draws &draws, const Elements &jupiter)
{
    const double group = draws.uniform();
    if (group < 0.005)
        return hilda(draws, jupiter);
    if (group < 0.025) {
        return placedAnywhere(draws, {draws.normal(1.92, 0.035), draws.uniform(0.03, 0.12),
                                      draws.normal(21.5 * oneDegree, 2.5 * oneDegree)});
    }
    while (true) {
        const double zone = draws.uniform();
        const double axisAu = zone < 0.29   ? draws.normal(2.34, 0.095)
                              : zone < 0.66 ? draws.normal(2.65, 0.11)
                                            : draws.normal(3.1, 0.11);
        const OrbitShape shape{axisAu, draws.rayleigh(0.118), draws.rayleigh(7 * oneDegree)};
        const double reachAu = axisAu * shape.eccentricity;
        if (axisAu > 2.05 && axisAu - reachAu > 1.55 && axisAu + reachAu < 4.15
            && !isInKirkwoodGap(draws, axisAu))
            return placedAnywhere(draws, shape);
    }
}

Elements nearEarthObject(Draws &draws)
{
    while (true) {
        const double perihelionAu =
            draws.uniform() < 0.72 ? draws.normal(1.02, 0.17) : draws.normal(0.68, 0.23);
        const double axisAu = std::exp(draws.normal(std::log(1.68), 0.38));
        const OrbitShape shape{
            axisAu, 1 - perihelionAu / axisAu,
            draws.rayleigh(draws.uniform() < 0.6 ? 5.5 * oneDegree : 16 * oneDegree)};
        if (perihelionAu > 0.08 && perihelionAu < 1.3 && shape.eccentricity > 0.02
            && 2 * axisAu - perihelionAu < 4.7)
            return placedAnywhere(draws, shape);
    }
}

Elements trojan(Draws &draws, const Elements &jupiter)
{
    Elements elements =
        placedAnywhere(draws, {draws.normal(jupiter.semiMajorAxisAu(), 0.05),
                               draws.uniform(0.01, 0.14), draws.rayleigh(11 * oneDegree)});
    const double side = draws.uniform() < 0.63 ? 1 : -1;
    const double lead = side * draws.normal(62 * oneDegree, 9 * oneDegree);
    elements.setMeanAnomaly(
        meanLongitude(jupiter) + lead - elements.node - elements.argumentOfPerihelion, sunGm);
    return elements;
}

Elements outerBody(Draws &draws)
{
    const double group = draws.uniform();
    if (group < 0.55) {
        return placedAnywhere(draws, {draws.normal(44, 1.5), draws.uniform(0.01, 0.14),
                                      draws.rayleigh(5 * oneDegree)});
    }
    if (group < 0.72) {
        return placedAnywhere(draws, {draws.normal(39.4, 0.2), draws.uniform(0.1, 0.3),
                                      draws.rayleigh(10 * oneDegree)});
    }
    const bool isCentaur = group > 0.92;
    const double perihelionAu = isCentaur ? draws.uniform(6, 18) : draws.uniform(31, 42);
    const double axisAu = perihelionAu * std::exp(draws.uniform(0.15, isCentaur ? 0.7 : 1.3));
    return placedAnywhere(draws,
                          {axisAu, 1 - perihelionAu / axisAu, draws.rayleigh(14 * oneDegree)});
}

Elements comet(Draws &draws)
{
    const double perihelionAu = draws.uniform(0.3, 4);
    if (draws.uniform() < 0.6) {
        const double axisAu = (perihelionAu + draws.uniform(4.6, 7)) / 2;
        return placedAnywhere(draws,
                              {axisAu, 1 - perihelionAu / axisAu, draws.rayleigh(11 * oneDegree)});
    }
    return {perihelionAu,          draws.uniform(0.98, 1.002),
            draws.isotropicTilt(), draws.angle(),
            draws.angle(),         draws.uniform(-20, 10) * Time::daysPerYear};
}

Elements oortComet(Draws &draws)
{
    const double axisAu = 2000 * std::pow(25, draws.uniform());
    return placedAnywhere(
        draws, {axisAu, std::sqrt(draws.uniform()) * (1 - 40 / axisAu), draws.isotropicTilt()});
}

Body drawBody(Population population, std::uint64_t seed, std::size_t index, const Elements &jupiter)
{
    Draws draws(seed, index);
    // 617 is prime to 1,000, so each thousand has its exact shares, well spread.
    const std::size_t lot = population == Population::Catalog ? (index + 1) * 617 % 1000 : 999;
    const Elements elements = population == Population::Oort ? oortComet(draws)
                              : lot < 25                     ? nearEarthObject(draws)
                              : lot < 35                     ? trojan(draws, jupiter)
                              : lot < 39                     ? outerBody(draws)
                              : lot < 40                     ? comet(draws)
                                                             : beltAsteroid(draws, jupiter);
    Body body;
    body.name = QString("%1-%2-%3")
                    .arg(populationNames[int(population)], QString::number(seed),
                         QString::number(index + 1));
    body.state = eclipticToIcrf(stateFromElements(elements, sunGm));
    body.epoch = builtInEpoch;
    body.center = population == Population::Oort ? Bodies::barycenter : Bodies::sun;
    body.isComet = population == Population::Oort || lot == 39;
    if (!body.isComet) {
        const double meanMagnitude =
            lot < 25 ? 23 : 23.5 - 14.5 * std::log10(elements.semiMajorAxisAu());
        body.absoluteMagnitude = float(draws.normal(std::max(meanMagnitude, 7.0), 1.2));
    }
    return body;
}

} // namespace

Population populationNamed(const QString &name)
{
    for (std::size_t i = 0; i < populationNames.size(); ++i) {
        if (name == QStringView(populationNames[i]))
            return Population(i);
    }
    throw UsageError(
        QString("there is no population \"%1\". Choose catalog, belt or oort.").arg(name));
}

Bodies generatePopulation(Population population, std::size_t count, std::uint64_t seed, Task &task)
{
    constexpr std::size_t batchSize = 1 << 15;
    const std::vector<Body> planets = builtInBodies(false);
    const Elements jupiter =
        elementsFromState(icrfToEcliptic(planets[JupiterIndex].state - planets[SunIndex].state),
                          sunGm + planets[JupiterIndex].gm);
    Bodies bodies;
    bodies.isSynthetic = true;
    for (std::size_t first = 0; first < count; first += batchSize) {
        task.report("Drawing orbits", double(first) / double(count));
        std::vector<Body> batch(std::min(batchSize, count - first));
        tbb::parallel_for(std::size_t(0), batch.size(), [&](std::size_t i) {
            batch[i] = drawBody(population, seed, first + i, jupiter);
        });
        for (const Body &body : batch)
            bodies.add(body);
    }
    return bodies;
}

} // namespace tellurion
