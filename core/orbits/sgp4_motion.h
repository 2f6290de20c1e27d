// SGP4 with its deep-space part, by the equations of Hoots, Schumacher and Glover (2004) with the
// corrections of Vallado, Crawford, Hujsak and Kelso (2006), in their "improved" mode.
//
// In the language of kernels: backends/kernels/satellites.cl includes it, and so does
// core/orbits/satellite.cpp. A Real is a double, or on the CPU a vector with one satellite in each
// element, so choices are made with ?: and no satellite's answer depends on its neighbours.
#pragma once

#include "core/orbits/sgp4_terms.h"

#ifdef VECTOR_WIDTH
#define REAL_WIDTH VECTOR_WIDTH
typedef double Real __attribute__((vector_size(8 * REAL_WIDTH)));
typedef double StoredReal __attribute__((vector_size(8 * REAL_WIDTH), aligned(8)));
#define REAL_AT(real, k) (real)[k]
#define REAL_OF(number) ((number)-Real{})
#else
#define REAL_WIDTH 1
typedef double Real;
typedef double StoredReal;
#define REAL_AT(real, k) (real)
#define REAL_OF(number) (number)
#endif
#define FOR_REALS(k) for (int k = 0; k < REAL_WIDTH; ++k)

CONSTANT double halfTurn = 3.141592653589793;
CONSTANT double restOfHalfTurn = 1.2246467991473532e-16;
/// A century. It bounds the steps of a resonance.
CONSTANT double sgp4MostMinutes = 52596000;

/// Each is the sine of (a multiple of ω) + (a multiple of λ) - (a phase).
CONSTANT double tesseralHarmonics[AllHarmonics][3] = {
    {0, 1, 0.13130908}, {0, 2, 2 * 2.8843198}, {0, 3, 3 * 0.37448087}, {2, 1, 5.7686396},
    {0, 1, 5.7686396},  {1, 1, 0.95240898},    {-1, 1, 0.95240898},    {2, 2, 1.8014998},
    {0, 2, 1.8014998},  {1, 1, 1.050833},      {-1, 1, 1.050833},      {1, 2, 4.4108898},
    {-1, 2, 4.4108898}};

/// One satellite's terms, or a vector's, with `pitch` doubles from one to the next.
typedef struct {
    GLOBAL const double *first;
    unsigned long pitch;
} Terms;

typedef struct {
    Real sine, cosine;
} Turn;

typedef struct {
    Real axis, eccentricity, inclination, node, perigee, anomaly;
} MeanOrbit;

/// On TEME's axes, in Earth radii and minutes.
typedef struct {
    Real state[6];
    Real failure; ///< an Sgp4Failure. With one, the state means nothing.
} Sgp4Answer;

FUNCTION Real termOf(Terms terms, int term)
{
    return *(GLOBAL const StoredReal *)(terms.first + terms.pitch * term);
}

FUNCTION Real rootOf(Real square)
{
    FOR_REALS(k)
    REAL_AT(square, k) = sqrt(REAL_AT(square, k));
    return square;
}

FUNCTION int isAnyNonzero(Real values)
{
    int found = 0;
    FOR_REALS(k)
    found |= REAL_AT(values, k) != 0;
    return found;
}

FUNCTION Real limitedTo(Real value, double limit)
{
    return value > limit ? REAL_OF(limit) : value < -limit ? REAL_OF(-limit) : value;
}

FUNCTION Real nearestWhole(Real value)
{
    const double dropsFraction = 6755399441055744.0;
    return (value + dropsFraction) - dropsFraction;
}

/// By Taylor's series within a quarter turn, since the C library has no sine of a vector.
FUNCTION Turn turnOf(Real angle)
{
    const Real halves = nearestWhole(angle * (1 / halfTurn));
    const Real x = (angle - halves * halfTurn) - halves * restOfHalfTurn;
    const Real odd = halves - 2.0 * nearestWhole(0.5 * halves);
    const Real sign = 1.0 - 2.0 * odd * odd;
    const Real square = x * x;
    double factor = 1 / 51090942171709440000.0; // 1 / 21!
    Real sine = REAL_OF(factor);
    Real cosine = REAL_OF(21 * factor);
    UNROLL
    for (int power = 19; power > 0; power -= 2) {
        factor *= (power + 1) * (power + 2);
        sine = factor - square * sine;
        cosine = power * factor - square * cosine;
    }
    const Turn turn = {sign * x * sine, sign * cosine};
    return turn;
}

/// t (c₀ + c₁t + c₂t² + c₃t³).
FUNCTION Real dragSeries(Terms terms, int first, Real t)
{
    Real sum = termOf(terms, first + 3);
    UNROLL
    for (int power = 2; power >= 0; --power)
        sum = sum * t + termOf(terms, first + power);
    return sum * t;
}

/// The Earth's uneven equator pulls on orbits of one or two turns a day. The theory integrates that
/// from the epoch, in steps of 12 hours.
FUNCTION void addResonance(Terms terms, Terms deep, Real t, MeanOrbit *orbit)
{
    const Real turns = termOf(deep, DeepTurnsInADay);
    if (!isAnyNonzero(turns))
        return;
    const int first = isAnyNonzero(turns * (turns - 2.0)) ? 0 : DailyHarmonics;
    const int end = isAnyNonzero(turns * (turns - 1.0)) ? AllHarmonics : DailyHarmonics;
    const Real span = turns > 0.0 ? t : REAL_OF(0.0);
    Real longitude = termOf(deep, DeepLongitude);
    Real gain = REAL_OF(0.0); // in mean motion
    for (Real left = span; isAnyNonzero(left);) {
        const Real perigee =
            termOf(terms, TermPerigee) + termOf(terms, TermPerigeeRate) * (span - left);
        Real pull = REAL_OF(0.0);
        Real slope = REAL_OF(0.0);
        for (int k = first; k < end; ++k) {
            const Turn phase =
                turnOf(tesseralHarmonics[k][0] * perigee + tesseralHarmonics[k][1] * longitude
                       - tesseralHarmonics[k][2]);
            const Real amplitude = termOf(deep, DeepHarmonics + k);
            pull += amplitude * phase.sine;
            slope += tesseralHarmonics[k][1] * amplitude * phase.cosine;
        }
        const Real step = limitedTo(left, 720);
        const Real rate = termOf(deep, DeepLongitudeRate) + gain;
        longitude += step * (rate + 0.5 * step * pull);
        gain += step * (pull + 0.5 * step * slope * rate);
        left -= step;
    }
    const Real greenwich = termOf(deep, DeepSiderealAngle) + SGP4_EARTH_RATE * t;
    const Real anomaly =
        longitude - turns * (orbit->node - greenwich) - (2.0 - turns) * orbit->perigee;
    Real shrinks = turns > 0.0 ? 1.0 + gain / termOf(deep, DeepMeanMotion) : REAL_OF(1.0);
    FOR_REALS(k)
    REAL_AT(shrinks, k) = cbrt(REAL_AT(shrinks, k));
    orbit->anomaly = turns > 0.0 ? anomaly : orbit->anomaly;
    orbit->axis /= shrinks * shrinks;
}

FUNCTION void addLunisolarDrift(Terms deep, Real t, MeanOrbit *orbit)
{
    orbit->eccentricity += t * termOf(deep, DeepRates + (int)ChangeEccentricity);
    orbit->inclination += t * termOf(deep, DeepRates + (int)ChangeInclination);
    orbit->anomaly += t * termOf(deep, DeepRates + (int)ChangeAnomaly);
    orbit->perigee += t * termOf(deep, DeepRates + (int)ChangePerigee);
    orbit->node += t * termOf(deep, DeepRates + (int)ChangeNode);
}

FUNCTION void addLunisolarWaves(Terms deep, Real t, MeanOrbit *orbit)
{
    Real change[Sgp4ChangeCount] = {REAL_OF(0.0)};
    for (int body = 0; body < 2; ++body) {
        const Real mean = termOf(deep, DeepBodyAnomalies + body) + SGP4_BODY_RATE(body) * t;
        const Turn f = turnOf(mean + 2 * SGP4_BODY_ECCENTRICITY(body) * turnOf(mean).sine);
        UNROLL
        for (int k = 0; k < Sgp4ChangeCount; ++k) {
            const int waves = DeepWaves + 3 * (body * Sgp4ChangeCount + k);
            change[k] += termOf(deep, waves) * (0.5 * f.sine * f.sine - 0.25)
                         - termOf(deep, waves + 1) * (0.5 * f.sine * f.cosine)
                         + termOf(deep, waves + 2) * f.sine;
        }
    }
    orbit->eccentricity += change[ChangeEccentricity];
    orbit->inclination += change[ChangeInclination];
    orbit->anomaly += change[ChangeAnomaly];
    orbit->perigee += change[ChangePerigee];

    // Near the equator the node is ill defined, so Lyddane's form moves the pole instead. It has a
    // term in the node itself, which the theory takes within one turn, with its sign.
    const Turn tilt = turnOf(orbit->inclination);
    const Real outward = tilt.sine + change[ChangeInclination] * tilt.cosine;
    const Real leaning = change[ChangeInclination] * tilt.sine;
    Real swing = change[ChangeNode] / tilt.sine;
    FOR_REALS(k)
    {
        if (REAL_AT(orbit->inclination, k) < 0.2) {
            REAL_AT(swing, k) = atan2(REAL_AT(change[ChangeNode], k), REAL_AT(outward, k));
            REAL_AT(orbit->perigee, k) -=
                REAL_AT(leaning, k) * fmod(REAL_AT(orbit->node, k), 2 * halfTurn);
        }
    }
    orbit->node += swing;
    orbit->perigee -= tilt.cosine * swing;
}

/// Solves Kepler's equation for E + ω, given M + ω and the eccentricity vector from the node.
FUNCTION Turn eccentricLatitude(Real mean, Real ex, Real ey)
{
    mean -= 2 * halfTurn * nearestWhole(mean * (0.5 / halfTurn));
    Real ahead = REAL_OF(0.0);
    Turn turn = turnOf(mean);
    for (int round = 0; round < 10; ++round) {
        Real step =
            (ex * turn.sine - ey * turn.cosine - ahead) / (1.0 - ex * turn.cosine - ey * turn.sine);
        step = step * step > 1e-26 ? limitedTo(step, 0.95) : REAL_OF(0.0);
        if (!isAnyNonzero(step))
            break;
        ahead += step;
        turn = turnOf(mean + ahead);
    }
    return turn;
}

/// Adds the long waves of J3 and the short ones of J2.
FUNCTION Sgp4Answer osculatingState(MeanOrbit orbit)
{
    const Turn tilt = turnOf(orbit.inclination);
    const Turn perigee = turnOf(orbit.perigee);
    const Real a = orbit.axis;
    const Real e = orbit.eccentricity;
    const Real pear = -0.5 * SGP4_J3_OVER_J2 * tilt.sine / (a * (1.0 - e * e));
    const Real prograde = tilt.cosine > 1.5e-12 - 1 ? 1.0 + tilt.cosine : REAL_OF(1.5e-12);
    const Real ex = e * perigee.cosine;
    const Real ey = e * perigee.sine + pear;
    const Turn eccentric = eccentricLatitude(
        orbit.anomaly + orbit.perigee + 0.5 * pear * ex * (3.0 + 5.0 * tilt.cosine) / prograde, ex,
        ey);

    const Real eCos = ex * eccentric.cosine + ey * eccentric.sine;
    const Real eSin = ex * eccentric.sine - ey * eccentric.cosine;
    const Real betaSquared = 1.0 - ex * ex - ey * ey;
    const Real beta = rootOf(betaSquared);
    const Real axisOverRadius = 1.0 / (1.0 - eCos);
    const Real lead = eSin / (1.0 + beta);
    const Real sinU = axisOverRadius * (eccentric.sine - ey - ex * lead);
    const Real cosU = axisOverRadius * (eccentric.cosine - ex + ey * lead);
    const Real sin2U = 2.0 * sinU * cosU;
    const Real cos2U = 1.0 - 2.0 * sinU * sinU;

    const Real overP = 1.0 / (a * betaSquared);
    const Real bulge = 0.5 * SGP4_J2 * overP;
    const Real bulgeOverP = bulge * overP;
    const Real cosSquared = tilt.cosine * tilt.cosine;
    const Real sinSquared = 1.0 - cosSquared;
    const Real legendre = 3.0 * cosSquared - 1.0;
    const Real speed = SGP4_ROOT_GM / rootOf(a);
    const Real ripple = speed * bulge / a;
    const Real radius = a * (1.0 - eCos) * (1.0 - 1.5 * bulgeOverP * beta * legendre)
                        + 0.5 * bulge * sinSquared * cos2U;
    const Real rising = speed * axisOverRadius * eSin - ripple * sinSquared * sin2U;
    const Real going =
        speed * axisOverRadius * beta + ripple * (sinSquared * cos2U + 1.5 * legendre);
    const Turn slip = turnOf(-0.25 * bulgeOverP * (7.0 * cosSquared - 1.0) * sin2U);
    const Turn node = turnOf(orbit.node + 1.5 * bulgeOverP * tilt.cosine * sin2U);
    const Turn plane =
        turnOf(orbit.inclination + 1.5 * bulgeOverP * tilt.cosine * tilt.sine * cos2U);

    const Real along = cosU * slip.cosine - sinU * slip.sine;
    const Real across = sinU * slip.cosine + cosU * slip.sine;
    const Real toNode[3] = {node.cosine, node.sine, REAL_OF(0.0)};
    const Real toApex[3] = {-node.sine * plane.cosine, node.cosine * plane.cosine, plane.sine};
    Sgp4Answer answer;
    UNROLL
    for (int k = 0; k < 3; ++k) {
        const Real up = along * toNode[k] + across * toApex[k];
        answer.state[k] = radius * up;
        answer.state[3 + k] = rising * up + going * (along * toApex[k] - across * toNode[k]);
    }
    answer.failure = radius >= 1.0 ? REAL_OF(0.0) : REAL_OF((double)Sgp4Decayed);
    answer.failure = betaSquared > 0.0 ? answer.failure : REAL_OF((double)Sgp4NoEllipse);
    return answer;
}

/// `minutes` are from the epoch. `deep` is read only if `isDeep`.
FUNCTION Sgp4Answer sgp4StateAfter(Terms terms, Terms deep, int isDeep, Real minutes)
{
    const Real t = limitedTo(minutes, sgp4MostMinutes);
    const Real undragged = termOf(terms, TermAnomaly) + termOf(terms, TermAnomalyRate) * t;
    const Real density = 1.0 + termOf(terms, TermEta) * turnOf(undragged).cosine;
    const Real shift = termOf(terms, TermPerigeeDrag) * t
                       + termOf(terms, TermAnomalyDrag)
                             * (density * density * density - termOf(terms, TermDensityAtEpoch));
    MeanOrbit orbit;
    orbit.anomaly = undragged + shift;
    orbit.perigee = termOf(terms, TermPerigee) + termOf(terms, TermPerigeeRate) * t - shift;
    orbit.node = termOf(terms, TermNode)
                 + (termOf(terms, TermNodeRate) + termOf(terms, TermNodeDrag) * t) * t;
    orbit.inclination = termOf(terms, TermInclination);
    orbit.eccentricity = termOf(terms, TermEccentricity) - termOf(terms, TermEccentricityDrag) * t
                         - termOf(terms, TermEccentricitySwing)
                               * (turnOf(orbit.anomaly).sine - termOf(terms, TermSineAtEpoch));
    const Real shrunk = 1.0 - dragSeries(terms, TermAxisDrag, t);
    orbit.axis = termOf(terms, TermAxis) * shrunk * shrunk;
    if (isDeep) {
        addLunisolarDrift(deep, t, &orbit);
        addResonance(terms, deep, t, &orbit);
    }
    orbit.anomaly += dragSeries(terms, TermLongitudeDrag, t) * t;
    const Real mean = orbit.eccentricity;
    orbit.eccentricity = mean < 1e-6 ? REAL_OF(1e-6) : mean;
    if (isDeep)
        addLunisolarWaves(deep, t, &orbit);

    Sgp4Answer answer = osculatingState(orbit);
    // The axis goes as a square, so past its zero a fallen satellite would rise again.
    answer.failure = shrunk > 0.0 ? answer.failure : REAL_OF((double)Sgp4Decayed);
    answer.failure = mean >= -0.001 && mean < 1.0 && orbit.eccentricity >= 0.0
                         ? answer.failure
                         : REAL_OF((double)Sgp4NoEllipse);
    answer.failure = t == minutes ? answer.failure : REAL_OF((double)Sgp4TooFar);
    return answer;
}
