// One step of Gauss-Legendre collocation, of order 16, for a small body (Hairer, Lubich and Wanner,
// Geometric Numerical Integration, II.1). The fixed-point iteration is split: the Sun's pull, which
// is cheap and strong, converges between evaluations of the other forces.
#pragma once

#include "backends/kernels/orbits/body_states.h"
#include "backends/kernels/orbits/segments.h"
#include "core/orbits/collocation_table.h"

#define PACK_WIDTH 8
#include "backends/kernels/orbits/kepler.h"
#include "backends/kernels/orbits/pack.h"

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
#define INTERIM_SUN_LIMIT 1e-15
/// The Sun's pull in the end: the next sweep would change it by less than rounding.
#define FINAL_SUN_LIMIT 1e-25
/// What is left in the other forces, judged by how fast their changes shrink.
#define SETTLED_LIMIT 1e-26
/// A change this small that no longer shrinks is rounding, as close to a planet.
#define ROUNDING_LIMIT 1e-16
/// A step that has not converged by then is too long.
#define MOST_ITERATIONS 12

typedef struct {
    Perturbers perturbers;
    GLOBAL const double *planets;
    GLOBAL const NodeEntry *table;
    GLOBAL const MarsdenForce *force; ///< the body's own, if its flags say that it has one
    double tolerance;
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
    int struck; ///< the body that it ends inside, or -1
    Pack acceleration[3];
} Step;

FUNCTION Pack nodeFractions(void)
{
    Pack fractions;
    FOR_PACK (k)
        PACK_AT(fractions, k) = gaussNodes[k];
    return fractions;
}

/// A matrix of the method times `values`. It is a macro so that the matrix stays a constant.
#define MULTIPLY_NODES(product, matrix, values)                                                    \
    UNROLL                                                                                         \
    for (int j = 0; j < NodeCount; ++j) {                                                          \
        Pack column;                                                                               \
        FOR_PACK (k)                                                                               \
            PACK_AT(column, k) = matrix[k][j];                                                     \
        FOR_AXES (a)                                                                               \
            product[a] = j == 0 ? column * PACK_AT(values[a], j)                                   \
                                : product[a] + column * PACK_AT(values[a], j);                     \
    }

FUNCTION void bodyAtNodes(const ForceField *field, const Step *step, int body, Pack *position)
{
    if (step->row >= 0) {
        GLOBAL const NodeEntry *entry = field->table + (step->row + body);
#ifdef ON_CPU
        FOR_AXES (a)
            position[a] = loadPack(entry->axis[a]);
#else
        // Read as a whole, its alignment allows wide loads.
        const NodeEntry nodes = *entry;
        FOR_AXES (a) {
            FOR_PACK (k)
                PACK_AT(position[a], k) = nodes.axis[a][k];
        }
#endif
        return;
    }
    GLOBAL const double *terms =
        segmentTerms(field->perturbers, field->planets, step->segment, body);
    const Pack tau = step->tauStart + step->tauSpan * nodeFractions();
    FOR_AXES (a) {
        position[a] = packOf(terms[a * SegmentTerms + SegmentTerms - 1]);
        UNROLL
        for (int power = SegmentTerms - 2; power >= 0; --power)
            position[a] = position[a] * tau + terms[a * SegmentTerms + power];
    }
}

FUNCTION double squareAtNode(Pack *vector, int node)
{
    return PACK_AT(vector[0], node) * PACK_AT(vector[0], node)
           + PACK_AT(vector[1], node) * PACK_AT(vector[1], node)
           + PACK_AT(vector[2], node) * PACK_AT(vector[2], node);
}

FUNCTION double eighthPower(double value)
{
    value *= value;
    value *= value;
    return value * value;
}

typedef struct {
    double sweep;   ///< the largest (distance moved / 4 distance)² over all bodies
    double passage; ///< the quadrature's error from all of them, au/day²
    int mayTouch;
    int struck;
} Passages;

/// The pull of a body passed at speed v and distance d has a pole d / v from the step's middle,
/// which sets the quadrature's error. Smoothness at the nodes alone would miss a light body between
/// them.
FUNCTION void notePassage(const ForceField *field, int body, Pack *offset, Pack square,
                          Pack inverseCube, Passages *passages)
{
    const double gap = gaussNodes[4] - gaussNodes[3];
    double moved2 = 0;
    FOR_AXES (a) {
        const double moved = PACK_AT(offset[a], 4) - PACK_AT(offset[a], 3);
        moved2 += moved * moved;
    }
    moved2 *= 1 / (gap * gap);
    const double inverse2 = (PACK_AT(inverseCube, 3) * PACK_AT(square, 3))
                            * (PACK_AT(inverseCube, 4) * PACK_AT(square, 4));
    const double sweep = moved2 * inverse2 * (1.0 / 16);
    passages->sweep = sweep > passages->sweep ? sweep : passages->sweep;
    if (body > 0)
        passages->passage += field->planets[body] * inverse2 * eighthPower(sweep);

    const double radius = field->planets[field->perturbers.bodies + body];
    if (radius * radius * inverse2 > 1.0 / 16) {
        const double height = rsqrt(inverse2) - radius;
        const double moved = sqrt(moved2);
        if (moved > SURFACE_STEP * radius)
            passages->mayTouch |= height < 0.6 * moved;
        else if (height < 0)
            passages->struck = body;
    }
}

FUNCTION void addOblateness(const Perturbers *perturbers, const Pack *offset, Pack square,
                            Pack inverseCube, Pack *acceleration)
{
    const Pack inverse = inverseCube * square;
    const Pack inverse2 = inverse * inverse;
    const Pack z = perturbers->pole[0] * offset[0] + perturbers->pole[1] * offset[1]
                   + perturbers->pole[2] * offset[2];
    const Pack scale = perturbers->oblateness * inverseCube * inverse2;
    const Pack radial = scale * (5.0 * z * z * inverse2 - 1.0);
    const Pack polar = -2.0 * scale * z;
    FOR_AXES (a)
        acceleration[a] = acceleration[a] + radial * offset[a] + polar * perturbers->pole[a];
}

/// The model of Marsden, Sekanina and Yeomans (1973), with the delay of Yeomans and Chodas
/// (1989): the law takes the distance at an earlier date on the osculating orbit.
FUNCTION void addNonGravitational(GLOBAL const MarsdenForce *force, double sunGm,
                                  const Pack *offset, const Pack *velocity, Pack square,
                                  Pack inverseCube, Pack *acceleration)
{
    Pack normal[3];
    FOR_AXES (a) {
        normal[a] = offset[(a + 1) % 3] * velocity[(a + 2) % 3]
                    - offset[(a + 2) % 3] * velocity[(a + 1) % 3];
    }
    const Pack inverse = inverseCube * square;
    const Pack momentum2 = dotPacks(normal, normal) + 1e-30;
    const Pack inverseMomentum = overCube(1, momentum2) * momentum2;
    Pack g = inverse * square;
    Pack radial = dotPacks(offset, velocity);
    Pack beta = (2 * sunGm) * inverse - dotPacks(velocity, velocity);
    double laws[NodeCount];
    double radials[NodeCount];
    double betas[NodeCount];
    FOR_PACK (k) {
        laws[k] = PACK_AT(g, k);
        radials[k] = PACK_AT(radial, k);
        betas[k] = PACK_AT(beta, k);
    }
    for (int k = 0; k < NodeCount; ++k) {
        if (force->delayDays != 0) {
            double u[4];
            solveUniversalKepler(laws[k], radials[k], betas[k], sunGm, -force->delayDays, u);
            laws[k] = laws[k] * u[0] + radials[k] * u[1] + sunGm * u[2];
        }
        const double logarithm = log(laws[k] / force->r0);
        laws[k] = exp(-force->m * logarithm - force->k * log1p(exp(force->n * logarithm)));
    }
    FOR_PACK (k)
        PACK_AT(g, k) = force->alpha * laws[k];
    FOR_AXES (a) {
        const Pack transverse =
            normal[(a + 1) % 3] * offset[(a + 2) % 3] - normal[(a + 2) % 3] * offset[(a + 1) % 3];
        acceleration[a] = acceleration[a]
                          + g
                                * (force->radial * inverse * offset[a]
                                   + inverseMomentum
                                         * (force->transverse * inverse * transverse
                                            + force->normal * normal[a]));
    }
}

/// Every force but the Sun's Newtonian pull, at the nodes of the step as it now stands.
FUNCTION void perturbations(const ForceField *field, const Particle *particle, Step *step,
                            Pack *others, Passages *passages)
{
    const double h = step->days;
    Pack position[3];
    Pack offset[3];
    Pack motion[3];
    MULTIPLY_NODES(position, gaussPosition, step->acceleration)
    MULTIPLY_NODES(motion, gaussVelocity, step->acceleration)
    bodyAtNodes(field, step, 0, offset);
    const double perDay = 1 / (h * (gaussNodes[NodeCount - 1] - gaussNodes[0]));
    FOR_AXES (a) {
        const double sunSpeed =
            (PACK_AT(offset[a], NodeCount - 1) - PACK_AT(offset[a], 0)) * perDay;
        motion[a] = (particle->velocity[a] - sunSpeed) + h * motion[a];
        position[a] = particle->position[a]
                      + ((h * particle->velocity[a]) * nodeFractions() + (h * h) * position[a]);
        offset[a] = position[a] - offset[a];
        others[a] = packOf(0);
    }
    Pack square = dotPacks(offset, offset);
    Pack inverseCube = overCube(1, square);
    notePassage(field, 0, offset, square, inverseCube, passages);
    addRelativity(field->perturbers.relativity, field->planets[0], offset, motion, square,
                  inverseCube, others);
    if (particle->flags & BodyNonGravitational)
        addNonGravitational(field->force, field->planets[0], offset, motion, square, inverseCube,
                            others);

    for (int body = field->perturbers.bodies - 1; body > 0; --body) {
        bodyAtNodes(field, step, body, offset);
        FOR_AXES (a)
            offset[a] = position[a] - offset[a];
        square = dotPacks(offset, offset);
        inverseCube = overCube(1, square);
        const Pack scale = field->planets[body] * inverseCube;
        FOR_AXES (a)
            others[a] = others[a] - scale * offset[a];
        notePassage(field, body, offset, square, inverseCube, passages);
        if (body == field->perturbers.earth)
            addOblateness(&field->perturbers, offset, square, inverseCube, others);
    }
}

/// Iterates the Sun's pull until the square of its relative change is under `limit`.
FUNCTION int convergeSunPull(const ForceField *field, const Particle *particle, Step *step,
                             const Pack *others, double limit)
{
    const double h = step->days;
    Pack line[3];
    bodyAtNodes(field, step, 0, line);
    FOR_AXES (a)
        line[a] = (particle->position[a] - line[a]) + (h * particle->velocity[a]) * nodeFractions();
    for (int sweep = 0; sweep < MOST_ITERATIONS; ++sweep) {
        Pack offset[3];
        MULTIPLY_NODES(offset, gaussPosition, step->acceleration)
        FOR_AXES (a)
            offset[a] = line[a] + (h * h) * offset[a];
        const Pack scale = overCube(field->planets[0], dotPacks(offset, offset));
        double change = 0;
        FOR_AXES (a) {
            const double before = PACK_AT(step->acceleration[a], NodeCount - 1);
            step->acceleration[a] = others[a] - scale * offset[a];
            const double moved = PACK_AT(step->acceleration[a], NodeCount - 1) - before;
            change += moved * moved;
        }
        if (change <= limit * squareAtNode(step->acceleration, NodeCount - 1))
            return 1;
    }
    return 0;
}

FUNCTION double errorRatioOf(const ForceField *field, Step *step, const Passages *passages)
{
    double roughness = 0;
    FOR_AXES (a) {
        double term = 0;
        FOR_PACK (k)
            term += gaussRoughness[k] * PACK_AT(step->acceleration[a], k);
        roughness += term * term;
    }
    const double inverse = rsqrt(squareAtNode(step->acceleration, 3) + 1e-60);
    const double error = roughness * inverse * inverse * (1 / (ROUGHNESS_LIMIT * ROUGHNESS_LIMIT))
                         + passages->passage * inverse * (1 / PASSAGE_LIMIT);
    const double errorRatio =
        error / field->tolerance + eighthPower(passages->sweep * (1 / SWEEP_LIMIT));
    return passages->mayTouch ? errorRatio + 2 : errorRatio;
}

/// Solves for the accelerations at the nodes, and returns the error ratio. Unless that is at most
/// 1, which a NaN is not, the step is too long.
FUNCTION double solveStep(const ForceField *field, const Particle *particle, Step *step)
{
    Pack others[3];
    FOR_AXES (a) {
        others[a] = packOf(0);
        step->acceleration[a] = packOf(0);
    }
    Passages passages = {0, 0, 0, -1};
    double lastChange = 0;
    int isSettled = 0;
    for (int pass = 0; pass < MOST_ITERATIONS; ++pass) {
        const double limit = isSettled   ? FINAL_SUN_LIMIT
                             : pass == 0 ? FIRST_SUN_LIMIT
                                         : INTERIM_SUN_LIMIT;
        if (!convergeSunPull(field, particle, step, others, limit))
            break;
        const double errorRatio = errorRatioOf(field, step, &passages);
        step->struck = passages.struck;
        if (isSettled || !(errorRatio <= 1))
            return errorRatio;

        double before[3];
        FOR_AXES (a)
            before[a] = PACK_AT(others[a], NodeCount - 1);
        const Passages none = {0, 0, 0, -1};
        passages = none;
        Pack fresh[3];
        perturbations(field, particle, step, fresh, &passages);
        double change = 0;
        FOR_AXES (a) {
            const double moved = PACK_AT(fresh[a], NodeCount - 1) - before[a];
            change += moved * moved;
            others[a] = fresh[a];
        }
        // The error left is this change times the rate at which the changes shrink.
        const double size =
            squareAtNode(step->acceleration, NodeCount - 1) + squareAtNode(others, NodeCount - 1);
        const double remaining = change * change;
        const int isAtRounding =
            pass > 2 && change >= lastChange && change <= ROUNDING_LIMIT * size;
        isSettled = pass > 0 && (remaining <= SETTLED_LIMIT * size * lastChange || isAtRounding);
        lastChange = change;
    }
    return HOPELESS_RATIO;
}
