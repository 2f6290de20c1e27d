// The equations and the symbols are those of Hoots, Schumacher and Glover (2004).
#include "core/orbits/sgp4_setup.h"

#include <erfa.h>
#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <iterator>
#include <numbers>

namespace tellurion {
namespace {

using CommonTerms = std::array<double, Sgp4TermCount>;
using DeepTerms = std::array<double, Sgp4DeepTermCount>;
using Changes = std::array<double, Sgp4ChangeCount>;

/// From the constant term up.
double powerSeries(double x, std::initializer_list<double> coefficients)
{
    double sum = 0;
    for (auto next = std::rbegin(coefficients); next != std::rend(coefficients); ++next)
        sum = sum * x + *next;
    return sum;
}

/// An element set with Brouwer's mean motion in place of Kozai's.
struct BrouwerOrbit {
    explicit BrouwerOrbit(const ElementSet &set)
        : e(set.eccentricity), beta(std::sqrt(1 - e * e)), i(glm::radians(set.inclinationDegrees)),
          cosI(std::cos(i)), sinI(std::sin(i)), legendre(3 * cosI * cosI - 1),
          node(glm::radians(set.nodeDegrees)), perigee(glm::radians(set.perigeeDegrees)),
          anomaly(glm::radians(set.anomalyDegrees)), n(set.turnsPerDay * std::numbers::pi / 720)
    {
        const auto axisOf = [](double motion) { return std::pow(SGP4_ROOT_GM / motion, 2.0 / 3); };
        const auto deltaAt = [&](double axis) {
            return 0.75 * SGP4_J2 * legendre / (beta * beta * beta * axis * axis);
        };
        const double kozai = axisOf(n);
        n /= 1 + deltaAt(kozai * powerSeries(deltaAt(kozai), {1, -1.0 / 3, -1, -134.0 / 81}));
        a = axisOf(n);
    }

    bool isDeep() const { return 2 * std::numbers::pi / n >= 225; }
    /// The node's rate, to first order in J2, is -cos i times this.
    double j2Rate() const { return 1.5 * SGP4_J2 * n / std::pow(a * beta * beta, 2); }

    double e, beta, i, cosI, sinI, legendre, node, perigee, anomaly, n, a = 0;
};

void setZonalRates(const BrouwerOrbit &o, CommonTerms &terms)
{
    const double pSquared = std::pow(o.a * o.beta * o.beta, 2);
    const double j2 = o.j2Rate();
    const double j2Squared = j2 * SGP4_J2 / (32 * pSquared);
    const double j4 = -15.0 / 32 * SGP4_J4 * o.n / (pSquared * pSquared);
    const double c2 = o.cosI * o.cosI;
    terms[TermAnomalyRate] =
        o.n + o.beta * (j2 / 2 * o.legendre + j2Squared * powerSeries(c2, {13, -78, 137}));
    terms[TermPerigeeRate] = j2 / 2 * (5 * c2 - 1) + j2Squared * powerSeries(c2, {7, -114, 395})
                             + j4 * powerSeries(c2, {3, -36, 49});
    terms[TermNodeRate] = o.cosI * (8 * j2Squared * (4 - 19 * c2) + 2 * j4 * (3 - 7 * c2) - j2);
}

/// The air's density goes as ((q₀ - s) / (r - s))⁴.
void setDrag(const BrouwerOrbit &o, double bStar, CommonTerms &terms)
{
    const double a = o.a;
    const double e = o.e;
    const double perigeeKm = (a * (1 - e) - 1) * SGP4_RADIUS_KM;
    const double floorKm = std::clamp(perigeeKm - 78, 20.0, 78.0);
    const double s = 1 + floorKm / SGP4_RADIUS_KM;
    const double xi = 1 / (a - s);
    const double eta = a * e * xi;
    const double eta2 = eta * eta;
    const double psi2 = std::abs(1 - eta2);
    const double air = bStar * std::pow((120 - floorKm) / SGP4_RADIUS_KM * xi, 4);
    const double drag = air / std::pow(psi2, 3.5);
    const double oblate = SGP4_J2 * xi / (a * psi2);
    const double p = a * o.beta * o.beta;

    const double c1 = drag * o.n * a
                      * (1 + 1.5 * eta2 + e * eta * (4 + eta2)
                         + 0.375 * oblate * o.legendre * powerSeries(eta2, {8, 24, 3}));
    const double steady = 3 * o.legendre * (1 + 1.5 * eta2 - e * eta * (2 + eta2 / 2));
    const double turning =
        0.75 * o.sinI * o.sinI * (2 * eta2 - e * eta * (1 + eta2)) * std::cos(2 * o.perigee);
    terms[TermEccentricityDrag] =
        2 * o.n * drag * p
        * (eta * (2 + eta2 / 2) + e * (0.5 + 2 * eta2) + oblate * (steady - turning));
    terms[TermNodeDrag] = -3.5 * o.beta * o.beta * o.j2Rate() * o.cosI * c1;
    terms[TermAxisDrag] = c1;
    terms[TermLongitudeDrag] = 1.5 * o.n * c1;
    if (o.isDeep() || perigeeKm < 220)
        return;

    terms[TermEta] = eta;
    terms[TermDensityAtEpoch] = std::pow(1 + eta * std::cos(o.anomaly), 3);
    terms[TermSineAtEpoch] = std::sin(o.anomaly);
    terms[TermEccentricitySwing] = 2 * drag * p * (1 + 2.75 * eta * (eta + e) + e * eta * eta2);
    if (e > 1e-4) {
        terms[TermPerigeeDrag] =
            -2 * air * xi * SGP4_J3_OVER_J2 * o.n * o.sinI * std::cos(o.perigee) / e;
        terms[TermAnomalyDrag] = -2 * air / (3 * e * eta);
    }
    const double d2 = 4 * a * xi * c1 * c1;
    const double d3 = d2 * xi * c1 * (17 * a + s) / 3;
    const double d4 = d2 * d2 * xi * (221 * a + 31 * s) / 24;
    terms[TermAxisDrag + 1] = d2;
    terms[TermAxisDrag + 2] = d3;
    terms[TermAxisDrag + 3] = d4;
    terms[TermLongitudeDrag + 1] = o.n * powerSeries(c1, {d2, 0, 2});
    terms[TermLongitudeDrag + 2] = o.n * powerSeries(c1, {3 * d3, 12 * d2, 0, 10}) / 4;
    terms[TermLongitudeDrag + 3] =
        o.n * powerSeries(c1, {3 * d4 + 6 * d2 * d2, 12 * d3, 30 * d2, 0, 15}) / 5;
}

/// The orbit of the Sun or the Moon, on the equator. Each angle is its cosine and its sine.
struct Tug {
    double strength;
    glm::dvec2 perigee;
    glm::dvec2 inclination;
    double node;
    double anomaly;
};

std::array<Tug, 2> sunAndMoonAt(double daysUtc)
{
    const double days = daysUtc + 36525; // from 1900
    const glm::dvec2 obliquity(0.91744867, 0.39785416);
    const double eclipticNode = 4.523602 - 9.2422029e-4 * days;
    const double cosI = 0.91375164 - 0.03568096 * std::cos(eclipticNode);
    const double sinI = std::sqrt(1 - cosI * cosI);
    const double node = std::asin(0.089683511 * std::sin(eclipticNode) / sinI);
    const double perigeeLongitude = 5.8351514 + 0.001944368 * days;
    const double betweenNodes =
        std::atan2(obliquity.y * std::sin(eclipticNode) / sinI,
                   std::cos(node) * std::cos(eclipticNode)
                       + obliquity.x * std::sin(node) * std::sin(eclipticNode));
    const double perigee = perigeeLongitude - eclipticNode + betweenNodes;
    return {{{2.9864797e-6, {0.1945905, -0.98088458}, obliquity, 0, 6.2565837 + 0.017201977 * days},
             {4.7968065e-7,
              {std::cos(perigee), std::sin(perigee)},
              {cosI, sinI},
              node,
              4.7199672 + 0.2299715 * days - perigeeLongitude}}};
}

/// What a body does from the direction `inPlane`, counted in its own orbit from its node. It is a
/// quadratic form, so three directions give its mean and its waves.
Changes tideFrom(glm::dvec2 inPlane, const Tug &tug, const BrouwerOrbit &o)
{
    const auto turnedBack = [](double x, double y, double angle) {
        return glm::dvec2(x * std::cos(angle) + y * std::sin(angle),
                          y * std::cos(angle) - x * std::sin(angle));
    };
    const glm::dvec2 level =
        turnedBack(inPlane.x, inPlane.y * tug.inclination.x, o.node - tug.node);
    const glm::dvec2 tilted = turnedBack(level.y, inPlane.y * tug.inclination.y, o.i);
    const glm::dvec2 byNode(level.x, tilted.x);
    const glm::dvec2 byPerigee = turnedBack(byNode.x, byNode.y, o.perigee);
    const double e2 = o.e * o.e;
    const glm::dvec2 torque =
        (3.0 * byNode + e2 * turnedBack(12 * byPerigee.x, -3 * byPerigee.y, -o.perigee)) * tilted.y
        / o.beta;
    const double stretch = 12 * byPerigee.x * byPerigee.x - 3 * byPerigee.y * byPerigee.y;
    return {-15 * o.e * o.beta * byPerigee.x * byPerigee.y, torque.x,
            -6 * glm::dot(byNode, byNode) - (1 + e2) * stretch, o.beta * stretch, torque.y};
}

void setLunisolar(const BrouwerOrbit &o, double daysUtc, DeepTerms &deep)
{
    const std::array<Tug, 2> tugs = sunAndMoonAt(daysUtc);
    const Changes isotropic{0, 0, 14 + 6 * o.e * o.e, -6 * o.beta, 0};
    Changes rates{};
    for (int body = 0; body < 2; ++body) {
        const Tug &tug = tugs.at(body);
        const glm::dvec2 ahead(-tug.perigee.y, tug.perigee.x);
        const Changes first = tideFrom(tug.perigee, tug, o);
        const Changes second = tideFrom(ahead, tug, o);
        const Changes both = tideFrom(tug.perigee + ahead, tug, o);
        const double scale = tug.strength / o.n;
        deep.at(DeepBodyAnomalies + body) = std::fmod(tug.anomaly, 2 * std::numbers::pi);
        for (int k = 0; k < Sgp4ChangeCount; ++k) {
            rates[k] += scale * SGP4_BODY_RATE(body) * (first[k] + second[k] + isotropic[k]);
            const int waves = DeepWaves + 3 * (body * Sgp4ChangeCount + k);
            deep[waves] = 2 * scale * (both[k] - first[k] - second[k]);
            deep[waves + 1] = 2 * scale * (second[k] - first[k]);
            deep[waves + 2] = 3 * scale * SGP4_BODY_ECCENTRICITY(body) * isotropic[k];
        }
    }
    constexpr double threeDegrees = 5.2359877e-2;
    const bool isEquatorial = std::min(o.i, std::numbers::pi - o.i) < threeDegrees;
    rates[ChangeNode] = isEquatorial ? 0 : rates[ChangeNode] / o.sinI;
    rates[ChangePerigee] -= o.cosI * rates[ChangeNode];
    std::ranges::copy(rates, deep.begin() + DeepRates);
}

/// Each is a harmonic's strength, a function of the inclination and one of the eccentricity.
std::array<double, DailyHarmonics> dailyHarmonics(const BrouwerOrbit &o)
{
    const double c = 1 + o.cosI;
    const double e2 = o.e * o.e;
    return {2.1460748e-6 / o.a * (0.9375 * o.sinI * o.sinI * (1 + 3 * o.cosI) - 0.75 * c)
                * (1 + 2 * e2),
            2 * 1.7891679e-6 * (0.75 * c * c) * powerSeries(e2, {1, -2.5, 0.8125}),
            3 * 2.2123015e-7 / o.a * (1.875 * c * c * c) * powerSeries(e2, {1, -6, 6.60937})};
}

std::array<double, AllHarmonics - DailyHarmonics> halfDailyHarmonics(const BrouwerOrbit &o)
{
    using Series = std::initializer_list<double>;
    const auto f = [&](Series series) { return powerSeries(o.cosI, series); };
    const auto g = [&](bool isLow, Series low, Series high) {
        return powerSeries(o.e, isLow ? low : high);
    };
    const double s = o.sinI;
    const double s2 = s * s;
    const double q22 = 1.7891679e-6;
    const double q32 = 3.7393792e-7 / o.a;
    const double q44 = 2 * 7.3636953e-9 / std::pow(o.a, 2);
    const double q52 = 1.1428639e-7 / std::pow(o.a, 3);
    const double q54 = 2 * 2.1765803e-9 / std::pow(o.a, 3);
    const bool isLow = o.e <= 0.65;
    const bool isUnder07 = o.e < 0.7;
    const double g520 = isLow ? powerSeries(o.e, {-532.114, 3017.977, -5740.032, 3708.276})
                              : g(o.e <= 0.715, {1464.74, -4664.75, 3763.64},
                                  {-5149.66, 29936.92, -54087.36, 31324.56});
    return {q22 * 0.75 * f({1, 2, 1}) * (-0.306 - 0.44 * (o.e - 0.64)),
            q22 * 1.5 * s2
                * g(isLow, {3.616, -13.247, 16.29}, {-72.099, 331.819, -508.738, 266.724}),
            q32 * 1.875 * s * f({1, -2, -3})
                * g(isLow, {-19.302, 117.39, -228.419, 156.591},
                    {-346.844, 1582.851, -2415.925, 1246.113}),
            q32 * -1.875 * s * f({1, 2, -3})
                * g(isLow, {-18.9068, 109.7927, -214.6334, 146.5816},
                    {-342.585, 1554.908, -2366.899, 1215.972}),
            q44 * 26.25 * s2 * f({1, 2, 1})
                * g(isLow, {-41.122, 242.694, -471.094, 313.953},
                    {-1052.797, 4758.686, -7193.992, 3651.957}),
            q44 * 39.375 * s2 * s2
                * g(isLow, {-146.407, 841.88, -1629.014, 1083.435},
                    {-3581.69, 16178.11, -24462.77, 12422.52}),
            q52 * 9.84375 * s * (s2 * f({1, -2, -5}) + 0.33333333 * f({-2, 4, 6})) * g520,
            q52 * s * (4.92187512 * s2 * f({-2, -4, 10}) + 6.56250012 * f({1, 2, -3}))
                * g(isUnder07, {-853.666, 4690.25, -8624.77, 5341.4},
                    {-40023.88, 170470.89, -242699.48, 115605.82}),
            q54 * 29.53125 * s * f({2, -8, -12, 8, 10})
                * g(isUnder07, {-822.71072, 4568.6173, -8491.4146, 5337.524},
                    {-51752.104, 218913.95, -309468.16, 146349.42}),
            q54 * 29.53125 * s * f({-2, -8, 12, 8, -10})
                * g(isUnder07, {-919.2277, 4988.61, -9064.77, 5542.21},
                    {-37995.78, 161616.52, -229838.2, 109377.94})};
}

void setResonance(const BrouwerOrbit &o, double daysUtc, const CommonTerms &terms, DeepTerms &deep)
{
    const bool isDaily = o.n > 0.0034906585 && o.n < 0.0052359877;
    if (!isDaily && (o.n < 8.26e-3 || o.n > 9.24e-3 || o.e < 0.5))
        return;
    const auto scaled = [&](double harmonic) { return 3 * std::pow(o.n / o.a, 2) * harmonic; };
    if (isDaily)
        std::ranges::transform(dailyHarmonics(o), &deep[DeepHarmonics], scaled);
    else
        std::ranges::transform(halfDailyHarmonics(o), &deep[DeepHarmonics + int(DailyHarmonics)],
                               scaled);

    const double turns = isDaily ? 1 : 2;
    const auto resonantAngle = [&](double anomaly, double perigee, double nodeFromGreenwich) {
        return anomaly + (2 - turns) * perigee + turns * nodeFromGreenwich;
    };
    const auto rateOf = [&](int term, int change) {
        return terms[term] + deep[DeepRates + change];
    };
    deep[DeepTurnsInADay] = turns;
    deep[DeepMeanMotion] = o.n;
    deep[DeepSiderealAngle] = siderealAngleAt(daysUtc);
    deep[DeepLongitude] = resonantAngle(o.anomaly, o.perigee, o.node - deep[DeepSiderealAngle]);
    deep[DeepLongitudeRate] = resonantAngle(rateOf(TermAnomalyRate, ChangeAnomaly),
                                            rateOf(TermPerigeeRate, ChangePerigee),
                                            rateOf(TermNodeRate, ChangeNode) - SGP4_EARTH_RATE);
}

} // namespace

Sgp4Terms::Sgp4Terms(const ElementSet &set)
{
    const BrouwerOrbit orbit(set);
    common = {set.epochDaysTt, orbit.a, orbit.e, orbit.i, orbit.node, orbit.perigee, orbit.anomaly};
    setZonalRates(orbit, common);
    setDrag(orbit, set.bStar, common);
    if (orbit.isDeep()) {
        // The published states have the epoch rounded as a Julian date, and a high orbit feels
        // that.
        const double daysUtc = (set.epochDaysUtc + 2451545) - 2451545;
        setLunisolar(orbit, daysUtc, deep.emplace());
        setResonance(orbit, daysUtc, common, *deep);
    }
}

double siderealAngleAt(double daysUt)
{
    return eraGmst82(2451545, daysUt);
}

} // namespace tellurion
