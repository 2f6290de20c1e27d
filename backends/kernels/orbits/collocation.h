// One step of Gauss-Legendre collocation, of order 16, for a small body (Hairer, Lubich and Wanner,
// Geometric Numerical Integration, II.1). The fixed-point iteration is split: the Sun's pull, which
// is cheap and strong, converges between evaluations of the other forces.
#pragma once

#include "backends/kernels/orbits/body_states.h"
#include "backends/kernels/orbits/node_table.h"

#define PACK_WIDTH 8
#include "backends/kernels/orbits/kepler.h"
#include "backends/kernels/orbits/marsden.h"

/// A step's error ratio is its error over the limit. It grows as the 16th power of its length.
#define HOPELESS_RATIO 1e30
/// The limit on the highest Legendre term of the acceleration, as a share of it.
#define ROUGHNESS_LIMIT 1e-6
/// The limit on the error from passing a planet, as a share of the acceleration.
#define PASSAGE_LIMIT 1e-14
/// A step passes no body by more than 4 sqrt(SWEEP_LIMIT) times its distance, however light it is.
#define SWEEP_LIMIT 0.11
/// A step that may touch a surface is shorter than this share of its radius.
#define SURFACE_STEP 1e-3

// Limits of the iteration. Each is the square of a change, as a share of the acceleration.
/// The Sun's pull before the other forces are known: only good enough to find them.
#define FIRST_SUN_LIMIT 1e-6
/// The Sun's pull while the other forces still change.
#define INTERIM_SUN_LIMIT 1e-10
/// The Sun's pull in the end: the next sweep would change it by a thousandth of that. The tolerance
/// scales these two.
#define FINAL_SUN_LIMIT 1e-20
/// What is left in the other forces, judged by how fast their changes shrink.
#define SETTLED_LIMIT 1e-26
/// A change this small that no longer shrinks is rounding, as close to a planet.
#define ROUNDING_LIMIT 1e-16
/// What is lost by not working out the minor bodies' pull again.
#define HELD_LIMIT 1e-28
/// The passages hold while the square of the nodes' shift is under this share of the least
/// distance's.
#define SHIFT_LIMIT 1e-3
/// A step that has not converged by then is too long.
#define MOST_ITERATIONS 12

typedef struct {
    Perturbers perturbers;
    GLOBAL const double *planets;
    GLOBAL TableEntry *table;
    GLOBAL const MarsdenForce *force; ///< the body's own, if its flags say that it has one
    double tolerance;
    /// The method's tables, of which a lane keeps its own row in registers.
    Pack fractions;
    Pack endPosition;
    Pack endVelocity;
    Pack roughness;
    Pack toPosition[NodeCount];
} ForceField;

typedef struct {
    double position[3];
    double velocity[3];
    double clock;
    uint flags;
} Particle;

typedef struct {
    double days; ///< signed
    double endClock;
    int row; ///< in the table of nodes, or -1 if the step lies inside `segment`
    int segment;
    double tauStart;
    double tauSpan;
    int wantedLevel; ///< the body's level before the step
    int struck;      ///< the rank of the body that it ends inside, or -1
    Pack acceleration[3];
    Pack position[3]; ///< where the other forces were last worked out
} Step;

FUNCTION ForceField makeForceField(Perturbers perturbers, GLOBAL const double *planets,
                                   GLOBAL TableEntry *table, GLOBAL const MarsdenForce *force,
                                   double tolerance)
{
    ForceField field;
    field.perturbers = perturbers;
    field.planets = planets;
    field.table = table;
    field.force = force;
    field.tolerance = tolerance;
    FOR_OWN(k)
    {
        OWN_AT(field.fractions, k) = gaussNodes[k];
        OWN_AT(field.endPosition, k) = gaussEndPosition[k];
        OWN_AT(field.endVelocity, k) = gaussEndVelocity[k];
        OWN_AT(field.roughness, k) = gaussRoughness[k];
        FOR_PACK (j)
            OWN_AT(field.toPosition[j], k) = gaussPosition[k][j];
    }
    return field;
}

/// What the accelerations add to each node's position, over h², and velocity, over h.
FUNCTION void integrateNodes(const ForceField *field, Step *step, Pack *position, Pack *velocity)
{
    FOR_PACK (j) {
        Pack toVelocity;
        FOR_OWN(k)
        OWN_AT(toVelocity, k) = gaussVelocity[k][j];
        FOR_AXES (a) {
            const double value = PACK_AT(step->acceleration[a], j);
            position[a] =
                j == 0 ? field->toPosition[j] * value : position[a] + field->toPosition[j] * value;
            velocity[a] = j == 0 ? toVelocity * value : velocity[a] + toVelocity * value;
        }
    }
}

/// `isInTable` says whether the step has a row, and is a constant where a loop is to be unrolled.
FUNCTION void bodyAtNodes(const ForceField *field, const Step *step, int isInTable, int rank,
                          Pack *position)
{
    if (isInTable) {
        FOR_AXES (a)
            position[a] = loadPack(field->table[step->row + rank].axis[a]);
        return;
    }
    GLOBAL const double *terms =
        segmentTerms(field->perturbers, field->planets, step->segment, rank);
    const Pack tau = step->tauStart + step->tauSpan * field->fractions;
    FOR_AXES (a) {
        position[a] = packOf(terms[a * SegmentTerms + SegmentTerms - 1]);
        UNROLL
        for (int power = SegmentTerms - 2; power >= 0; --power)
            position[a] = position[a] * tau + terms[a * SegmentTerms + power];
    }
}

/// The same at the two middle nodes alone, for a body that may differ from lane to lane.
FUNCTION void bodyAtMiddle(const ForceField *field, const Step *step, int rank, double *early,
                           double *late)
{
    if (step->row >= 0) {
        FOR_AXES (a) {
            early[a] = field->table[step->row + rank].axis[a][3];
            late[a] = field->table[step->row + rank].axis[a][4];
        }
        return;
    }
    GLOBAL const double *terms =
        segmentTerms(field->perturbers, field->planets, step->segment, rank);
    FOR_AXES (a) {
        early[a] = late[a] = terms[a * SegmentTerms + SegmentTerms - 1];
        UNROLL
        for (int power = SegmentTerms - 2; power >= 0; --power) {
            const double term = terms[a * SegmentTerms + power];
            early[a] = early[a] * (step->tauStart + step->tauSpan * gaussNodes[3]) + term;
            late[a] = late[a] * (step->tauStart + step->tauSpan * gaussNodes[4]) + term;
        }
    }
}

FUNCTION double squareOf(const double *vector)
{
    return vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2];
}

/// The dot product in a space in which the body's ellipsoid is a sphere.
FUNCTION double stretchedDot(GLOBAL const MassiveBody *body, const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
           + body->stretch * (body->pole[0] * a[0] + body->pole[1] * a[1] + body->pole[2] * a[2])
                 * (body->pole[0] * b[0] + body->pole[1] * b[1] + body->pole[2] * b[2]);
}

FUNCTION double eighthPower(double value)
{
    value *= value;
    value *= value;
    return value * value;
}

typedef struct {
    double sweep;     ///< the largest (distance moved / 4 distance)² over all bodies
    double passage;   ///< the quadrature's error from all of them, au/day²
    double tide2;     ///< the sum of (GM / distance³)² over the minor bodies
    double nearness2; ///< the largest 1 / distance²
    int isNearSurface;
    int struck;
} Passages;

/// The pull of a body passed at speed v and distance d has a pole d / v from the step's middle,
/// which sets the quadrature's error. Smoothness at the nodes alone would miss a light body between
/// them. A step that may touch a surface is given too large a sweep.
FUNCTION Passages findPassages(const ForceField *field, Step *step)
{
    const double gap = gaussNodes[4] - gaussNodes[3];
    const int bodies = field->perturbers.bodies;
    double early[3];
    double late[3];
    FOR_AXES (a) {
        early[a] = PACK_AT(step->position[a], 3);
        late[a] = PACK_AT(step->position[a], 4);
    }
    Passages passages = {0, 0, 0, 0, 0, -1};
    Pack passage = packOf(0);
    Pack tide2 = packOf(0);
    // Here a pack holds bodies, not nodes. The last is filled up with the Sun, whose pull is left
    // out.
    for (int first = 0; first < bodies; first += PACK_WIDTH) {
        Pack middle[3] = {packOf(0), packOf(0), packOf(0)};
        Pack moved[3] = {packOf(0), packOf(0), packOf(0)};
        Pack gm = packOf(0);
        Pack minorGm = packOf(0);
        FOR_OWN(k)
        {
            const int rank = first + k < bodies ? first + k : 0;
            double place[2][3];
            bodyAtMiddle(field, step, rank, place[0], place[1]);
            FOR_AXES (a) {
                OWN_AT(middle[a], k) = place[0][a];
                OWN_AT(moved[a], k) = place[1][a];
            }
            OWN_AT(gm, k) = rank > 0 ? massiveBody(field->planets, rank)->gm : 0;
            OWN_AT(minorGm, k) = rank >= field->perturbers.major ? OWN_AT(gm, k) : 0;
        }
        FOR_AXES (a) {
            const Pack before = early[a] - middle[a];
            moved[a] = (late[a] - moved[a]) - before;
            middle[a] = before + 0.5 * moved[a];
        }
        Pack moved2 = dotPacks(moved, moved) * (1 / (gap * gap));
        Pack inverse2 = 1.0 / (dotPacks(middle, middle) + (gap * gap / 4) * moved2);
        Pack sweep = moved2 * inverse2 * (1.0 / 16);
        const Pack sweep4 = (sweep * sweep) * (sweep * sweep);
        passage = passage + (gm * inverse2) * (sweep4 * sweep4);
        tide2 = tide2 + (minorGm * inverse2) * (minorGm * inverse2) * inverse2;
        FOR_OWN(k)
        {
            const int rank = first + k < bodies ? first + k : 0;
            GLOBAL const MassiveBody *body = massiveBody(field->planets, rank);
            passages.sweep = OWN_AT(sweep, k) > passages.sweep ? OWN_AT(sweep, k) : passages.sweep;
            if (OWN_AT(inverse2, k) > passages.nearness2)
                passages.nearness2 = OWN_AT(inverse2, k);
            if (body->radius * body->radius * OWN_AT(inverse2, k) > 1.0 / 16) {
                passages.isNearSurface = 1;
                const double offset[3] = {OWN_AT(middle[0], k), OWN_AT(middle[1], k),
                                          OWN_AT(middle[2], k)};
                const double height = sqrt(stretchedDot(body, offset, offset)) - body->radius;
                const double length = sqrt(OWN_AT(moved2, k));
                if (length <= SURFACE_STEP * body->radius)
                    passages.struck = height < 0 ? rank : passages.struck;
                else if (height < 0.6 * length)
                    passages.sweep = 1;
            }
        }
    }
    passages.sweep = mostOverLanes(passages.sweep);
    passages.passage = sumOfPack(passage);
    passages.tide2 = sumOfPack(tide2);
    passages.nearness2 = mostOverLanes(passages.nearness2);
    // A body that is struck is near, so one number carries both over the lanes.
    const int state = (int)mostOverLanes(passages.isNearSurface + passages.struck + 1);
    passages.isNearSurface = state > 0;
    passages.struck = max(state - 2, -1);
    return passages;
}

FUNCTION void addOblateness(const ForceField *field, const Step *step, Pack *acceleration)
{
    GLOBAL const MassiveBody *earth = massiveBody(field->planets, field->perturbers.earth);
    // One pole for a whole leg would make a flyby depend on where the legs begin.
    const double days = step->endClock - step->days / 2 - earth->poleClock;
    double pole[3];
    FOR_AXES (a)
        pole[a] = earth->pole[a] + days * earth->poleDrift[a];
    Pack offset[3];
    bodyAtNodes(field, step, step->row >= 0, field->perturbers.earth, offset);
    FOR_AXES (a)
        offset[a] = step->position[a] - offset[a];
    const Pack square = dotPacks(offset, offset);
    const Pack inverseCube = overCube(1, square);
    const Pack inverse = inverseCube * square;
    const Pack inverse2 = inverse * inverse;
    const Pack z = pole[0] * offset[0] + pole[1] * offset[1] + pole[2] * offset[2];
    const Pack scale = field->perturbers.oblateness * inverseCube * inverse2;
    const Pack radial = scale * (5.0 * z * z * inverse2 - 1.0);
    const Pack polar = -2.0 * scale * z;
    FOR_AXES (a)
        acceleration[a] = acceleration[a] + radial * offset[a] + polar * pole[a];
}

/// With the delay of Yeomans and Chodas (1989), the law takes the distance at an earlier date on
/// the osculating orbit.
FUNCTION void addNonGravitational(GLOBAL const MarsdenForce *force, double sunGm,
                                  const Pack *offset, const Pack *velocity, Pack square,
                                  Pack inverseCube, Pack *acceleration)
{
    const Pack inverse = inverseCube * square;
    Pack law = (force->alpha * force->r0 * force->r0) * inverse * inverse;
    if (!isInverseSquare(force) || force->delayDays != 0) {
        Pack distance = inverse * square;
        Pack radial = dotPacks(offset, velocity);
        Pack beta = (2 * sunGm) * inverse - dotPacks(velocity, velocity);
        for (int k = PACK_LANE; k < NodeCount; k += PACK_LANES) {
            double r = OWN_AT(distance, k);
            if (force->delayDays != 0) {
                double u[4];
                solveUniversalKepler(r, OWN_AT(radial, k), OWN_AT(beta, k), sunGm,
                                     -force->delayDays, u);
                r = r * u[0] + OWN_AT(radial, k) * u[1] + sunGm * u[2];
            }
            OWN_AT(law, k) = marsdenLaw(force, r);
        }
    }
    const Pack sunlight = (SUNLIGHT_PUSH * force->areaToMass) * inverse * inverse;
    const Pack parts[3] = {force->radial * law + sunlight, force->transverse * law,
                           force->normal * law};
    addOnOrbitAxes(parts, offset, velocity, inverse, acceleration);
}

FUNCTION void addPullAtNodes(const ForceField *field, const Step *step, int isInTable, int rank,
                             Pack *acceleration)
{
    Pack offset[3];
    bodyAtNodes(field, step, isInTable, rank, offset);
    FOR_AXES (a)
        offset[a] = offset[a] - step->position[a];
    const Pack scale = overCube(massiveBody(field->planets, rank)->gm, dotPacks(offset, offset));
    FOR_AXES (a)
        acceleration[a] = acceleration[a] + scale * offset[a];
}

/// Of the ranks from `first` to before `end`, the lightest first.
FUNCTION void addPulls(const ForceField *field, const Step *step, int first, int end,
                       Pack *acceleration)
{
    if (step->row >= 0) {
        UNROLL_FOUR_TIMES
        for (int rank = end - 1; rank >= first; --rank)
            addPullAtNodes(field, step, 1, rank, acceleration);
        return;
    }
    for (int rank = end - 1; rank >= first; --rank)
        addPullAtNodes(field, step, 0, rank, acceleration);
}

/// As MovingSun has it. Like a fixed step, it counts only the two heaviest planets at the body.
FUNCTION Pack relativisticPotential(const ForceField *field, const Step *step)
{
    Pack offset[3];
    bodyAtNodes(field, step, step->row >= 0, field->perturbers.bodies + RankOfSunPotential, offset);
    Pack potential = offset[0];
    UNROLL_NEVER
    for (int rank = 1; rank < min((int)CoreRanks, field->perturbers.heavy); ++rank) {
        bodyAtNodes(field, step, step->row >= 0, rank, offset);
        FOR_AXES (a)
            offset[a] = offset[a] - step->position[a];
        potential = potential
                    + (4 * massiveBody(field->planets, rank)->gm)
                          * roughInverseRoot(dotPacks(offset, offset));
    }
    return potential;
}

/// The minor bodies' pull with the common one, and where it was worked out.
typedef struct {
    Pack acceleration[3];
    Pack position[3];
} HeldPull;

/// Every force but the Sun's Newtonian pull, at the nodes of the step as it now stands. Later
/// passes mostly move the nodes so little that they keep the passages and the minor bodies' pull.
FUNCTION void perturbations(const ForceField *field, const Particle *particle, Step *step,
                            const Pack *sun, int pass, HeldPull *held, Passages *passages,
                            Pack *others)
{
    const double h = step->days;
    const double perDay = 1 / (h * (gaussNodes[NodeCount - 1] - gaussNodes[0]));
    Pack offset[3];
    Pack motion[3];
    Pack shift[3];
    MovingSun moving;
    integrateNodes(field, step, offset, motion);
    FOR_AXES (a) {
        Pack sunAxis = sun[a];
        const double sunSpeed = (lastOfPack(sunAxis) - PACK_AT(sunAxis, 0)) * perDay;
        moving.velocity[a] = packOf(sunSpeed);
        motion[a] = (particle->velocity[a] - sunSpeed) + h * motion[a];
        step->position[a] =
            particle->position[a]
            + ((h * particle->velocity[a]) * field->fractions + (h * h) * offset[a]);
        offset[a] = step->position[a] - sun[a];
        shift[a] = step->position[a] - held->position[a];
        others[a] = packOf(0);
    }
    const Pack shift2 = dotPacks(shift, shift);
    if (pass == 0
        || (pass > 1
            && (passages->isNearSurface || passages->nearness2 * lastOfPack(shift2) > SHIFT_LIMIT)))
        *passages = findPassages(field, step);

    const double sunGm = massiveBody(field->planets, 0)->gm;
    const Pack square = dotPacks(offset, offset);
    const Pack inverseCube = overCube(1, square);
    moving.potential = relativisticPotential(field, step);
    bodyAtNodes(field, step, step->row >= 0, field->perturbers.bodies + RankOfHalfSunPull,
                moving.halfAcceleration);
    addRelativity(field->perturbers.relativity, sunGm, &moving, offset, motion, square, inverseCube,
                  others);
    if (particle->flags & BodyNonGravitational)
        addNonGravitational(field->force, sunGm, offset, motion, square, inverseCube, others);
    if (field->perturbers.earth >= 0)
        addOblateness(field, step, others);

    const Pack allowed = (HELD_LIMIT * field->tolerance * field->tolerance)
                         * dotPacks(step->acceleration, step->acceleration);
    if (pass == 0 || lastOfPack(passages->tide2 * shift2 - allowed) > 0) {
        FOR_AXES (a)
            held->position[a] = step->position[a];
        bodyAtNodes(field, step, step->row >= 0, field->perturbers.bodies + RankOfCommonPull,
                    held->acceleration);
        addPulls(field, step, field->perturbers.major, field->perturbers.bodies,
                 held->acceleration);
    }
    FOR_AXES (a)
        others[a] = others[a] + held->acceleration[a];
    addPulls(field, step, 1, field->perturbers.major, others);
}

/// The Sun's pull along Lagrange's f and g series to the fourth power, which spares two sweeps.
FUNCTION void guessSunPull(const ForceField *field, const Particle *particle, Step *step, Pack *sun)
{
    const double gm = massiveBody(field->planets, 0)->gm;
    const double *v = particle->velocity;
    double x[3];
    FOR_AXES (a)
        x[a] = particle->position[a] - PACK_AT(sun[a], 0);
    const double inverse = rsqrt(squareOf(x));
    const double u = gm * inverse * inverse * inverse;
    const double p = (x[0] * v[0] + x[1] * v[1] + x[2] * v[2]) * inverse * inverse;
    const double q = squareOf(v) * inverse * inverse - u;
    const Pack t = step->days * field->fractions;
    const Pack fall = u * t * t;
    const Pack fLessOne =
        fall * (-0.5 + t * (0.5 * p + t * ((u - 15 * p * p + 3 * q) * (1.0 / 24))));
    const Pack g = t + t * fall * (-1.0 / 6 + t * (0.25 * p));
    Pack offset[3];
    FOR_AXES (a)
        offset[a] = (particle->position[a] - sun[a]) + fLessOne * x[a] + g * v[a];
    const Pack scale = overCube(-gm, dotPacks(offset, offset));
    FOR_AXES (a)
        step->acceleration[a] = scale * offset[a];
}

/// Iterates the Sun's pull until the square of its relative change is under `limit`.
FUNCTION int convergeSunPull(const ForceField *field, const Particle *particle, Step *step,
                             const Pack *sun, const Pack *others, double limit)
{
    const double h = step->days;
    const double sunGm = massiveBody(field->planets, 0)->gm;
    Pack line[3];
    FOR_AXES (a)
        line[a] = (particle->position[a] - sun[a]) + (h * particle->velocity[a]) * field->fractions;
    for (int sweep = 0; sweep < MOST_ITERATIONS; ++sweep) {
        Pack offset[3];
        Pack moved[3];
        integrateNodes(field, step, offset, moved);
        FOR_AXES (a)
            offset[a] = line[a] + (h * h) * offset[a];
        const Pack scale = overCube(sunGm, dotPacks(offset, offset));
        FOR_AXES (a) {
            const Pack next = others[a] - scale * offset[a];
            moved[a] = next - step->acceleration[a];
            step->acceleration[a] = next;
        }
        if (lastOfPack(dotPacks(moved, moved)
                       - limit * dotPacks(step->acceleration, step->acceleration))
            <= 0)
            return 1;
    }
    return 0;
}

FUNCTION double errorRatioOf(const ForceField *field, Step *step, const Passages *passages)
{
    double roughness[3];
    FOR_AXES (a)
        roughness[a] = sumOfPack(field->roughness * step->acceleration[a]);
    Pack size = dotPacks(step->acceleration, step->acceleration);
    const double inverse = rsqrt(PACK_AT(size, 3) + 1e-60);
    const double error =
        squareOf(roughness) * inverse * inverse * (1 / (ROUGHNESS_LIMIT * ROUGHNESS_LIMIT))
        + passages->passage * inverse * (1 / PASSAGE_LIMIT);
    return error / field->tolerance + eighthPower(passages->sweep * (1 / SWEEP_LIMIT));
}

/// Solves for the accelerations at the nodes, and returns the error ratio. Unless that is at most
/// 1, which a NaN is not, the step is too long.
FUNCTION double solveStep(const ForceField *field, const Particle *particle, Step *step)
{
    Pack sun[3];
    Pack others[3];
    HeldPull held;
    bodyAtNodes(field, step, step->row >= 0, 0, sun);
    FOR_AXES (a) {
        others[a] = step->position[a] = packOf(0);
        held.acceleration[a] = held.position[a] = packOf(0);
    }
    guessSunPull(field, particle, step, sun);
    Passages passages = {0, 0, 0, 0, 0, -1};
    double lastChange = 0;
    int isSettled = 0;
    for (int pass = 0; pass < MOST_ITERATIONS; ++pass) {
        const double limit = isSettled   ? FINAL_SUN_LIMIT * field->tolerance
                             : pass == 0 ? FIRST_SUN_LIMIT
                                         : INTERIM_SUN_LIMIT * field->tolerance;
        if (!convergeSunPull(field, particle, step, sun, others, limit))
            break;
        const double errorRatio = pass == 0 ? 0 : errorRatioOf(field, step, &passages);
        step->struck = passages.struck;
        if (isSettled || !(errorRatio <= 1))
            return errorRatio;

        Pack fresh[3];
        Pack moved[3];
        perturbations(field, particle, step, sun, pass, &held, &passages, fresh);
        FOR_AXES (a) {
            moved[a] = fresh[a] - others[a];
            others[a] = fresh[a];
        }
        // The error left is this change times the rate at which the changes shrink.
        const double change = lastOfPack(dotPacks(moved, moved));
        const double size =
            lastOfPack(dotPacks(step->acceleration, step->acceleration) + dotPacks(others, others));
        const double remaining = change * change;
        const int isAtRounding =
            pass > 2 && change >= lastChange && change <= ROUNDING_LIMIT * size;
        isSettled = pass > 0 && (remaining <= SETTLED_LIMIT * size * lastChange || isAtRounding);
        lastChange = change;
    }
    return HOPELESS_RATIO;
}
