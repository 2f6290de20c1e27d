// What the multistep kernels share: packs of bodies, and forces from a table of fixed steps.
#pragma once

#include "backends/kernels/orbits/body_states.h"
#include "backends/kernels/orbits/perturbers.h"

#ifdef ON_CPU
// A step is one long chain of results, and two vectors fill each other's waits.
#define PACK_WIDTH (2 * VECTOR_WIDTH)
#else
#define PACK_WIDTH 1
#endif
#include "backends/kernels/orbits/light_bodies.h"
#include "backends/kernels/orbits/marsden.h"

// A GPU reads a StepCore from the group's memory several times as fast as from its cache. A program
// that copies none there defines CORES_STAY_GLOBAL.
#if defined(ON_CPU) || defined(CORES_STAY_GLOBAL)
#define CORE GLOBAL
#else
#define CORE LOCAL
#endif

/// One fixed step's massive bodies.
typedef struct {
    CORE const StepCore *core;
    GLOBAL const StepEntry *ranks;
} StepRow;

FUNCTION void loadVector(GLOBAL const double *planes, uint pitch, int plane, uint first,
                         Pack *vector)
{
    FOR_AXES (a)
        vector[a] = loadPack(&STATE_AT(planes, pitch, plane + a, first));
}

FUNCTION void storeVector(GLOBAL double *planes, uint pitch, int plane, uint first,
                          const Pack *vector)
{
    FOR_AXES (a)
        storePack(&STATE_AT(planes, pitch, plane + a, first), vector[a]);
}

/// Writes the bodies of a pack whose bit is set in `members`.
FUNCTION void storeStates(GLOBAL double *states, uint pitch, uint first, uint members,
                          Pack *position, Pack *velocity, double clock)
{
    if (members == (1U << PACK_WIDTH) - 1) {
        storeVector(states, pitch, PlanePosition, first, position);
        storeVector(states, pitch, PlaneVelocity, first, velocity);
        storePack(&STATE_AT(states, pitch, PlaneClock, first), packOf(clock));
        return;
    }
    for (int k = 0; k < PACK_WIDTH; ++k) {
        if (!(members >> k & 1))
            continue;
        FOR_AXES (a) {
            STATE_AT(states, pitch, PlanePosition + a, first + k) = PACK_AT(position[a], k);
            STATE_AT(states, pitch, PlaneVelocity + a, first + k) = PACK_AT(velocity[a], k);
        }
        STATE_AT(states, pitch, PlaneClock, first + k) = clock;
    }
}

/// A bit for each body of a pack whose flags under `mask` equal `wanted`.
FUNCTION uint membersWithFlags(GLOBAL double *states, uint pitch, uint first, uint mask,
                               uint wanted)
{
    uint members = 0;
    FOR_PACK (k)
        members |= (uint)((FLAGS_AT(states, pitch, first + k) & mask) == wanted) << k;
    return members;
}

/// A bit for each body whose value is within its limit. A NaN is not.
FUNCTION uint membersWithin(Pack value, Pack limit)
{
    uint members = 0;
    FOR_PACK (k)
        members |= (uint)(PACK_AT(value, k) <= PACK_AT(limit, k)) << k;
    return members;
}

FUNCTION void changeFlags(GLOBAL double *states, uint pitch, uint first, uint members, uint clear,
                          uint set)
{
    for (int k = 0; members >> k; ++k) {
        if (members >> k & 1)
            FLAGS_AT(states, pitch, first + k) =
                (FLAGS_AT(states, pitch, first + k) & ~clear) | set;
    }
}

/// Returns the body's GM over its distance.
FUNCTION Pack addPull(StepEntry body, const Pack *position, Pack *acceleration)
{
    Pack offset[3];
    FOR_AXES (a)
        offset[a] = body.axis[a] - position[a];
    const Pack square = dotPacks(offset, offset);
    const Pack scale = overCube(body.gm, square);
    FOR_AXES (a)
        acceleration[a] = acceleration[a] + scale * offset[a];
    return scale * square;
}

/// The non-gravitational forces of a pack.
typedef struct {
    GLOBAL const MarsdenForce *forces;
    uint members; ///< that have one
    int rows[PACK_WIDTH];
} Pushes;

FUNCTION void addPushes(const Pushes *pushes, const Pack *offset, const Pack *motion, Pack square,
                        Pack inverseCube, Pack *acceleration)
{
    double distances[PACK_WIDTH];
    double inverses[PACK_WIDTH];
    double values[3][PACK_WIDTH];
    Pack inverse = inverseCube * square;
    FOR_PACK (k) {
        inverses[k] = PACK_AT(inverse, k);
        distances[k] = inverses[k] * PACK_AT(square, k);
    }
    for (int k = 0; k < PACK_WIDTH; ++k) {
        GLOBAL const MarsdenForce *force = pushes->forces + pushes->rows[k];
        const double ratio = force->r0 * inverses[k];
        const double law = !(pushes->members >> k & 1) ? 0
                           : isInverseSquare(force)    ? force->alpha * ratio * ratio
                                                       : marsdenLaw(force, distances[k]);
        const double sunlight = pushes->members >> k & 1 ? SUNLIGHT_PUSH * force->areaToMass : 0;
        values[0][k] = law * force->radial + sunlight * inverses[k] * inverses[k];
        values[1][k] = law * force->transverse;
        values[2][k] = law * force->normal;
    }
    Pack parts[3];
    FOR_AXES (a) {
#ifdef ON_CPU
        parts[a] = loadPack(values[a]);
#else
        parts[a] = values[a][0];
#endif
    }
    addOnOrbitAxes(parts, offset, motion, inverse, acceleration);
}

/// `offset` is heliocentric. The lightest come first, and so are not rounded away.
FUNCTION void addLightPulls(Perturbers perturbers, StepRow row, const Pack *offset,
                            Pack *acceleration)
{
    Floats position[3];
    Floats sum[3];
    FOR_AXES (a) {
        position[a] = floatsOfPack(offset[a]);
        sum[a] = floatsOfPack(packOf(0));
    }
    UNROLL_NEVER
    for (int i = 0; i < perturbers.morePairs; ++i)
        addPairPull(((GLOBAL const LightPair *)(row.ranks + perturbers.bodies))[i], position, sum);
    UNROLL_NEVER
    for (int first = 0; first < perturbers.corePairs; first += LightPairsAtOnce) {
        UNROLL
        for (int i = 0; i < LightPairsAtOnce; ++i)
            addPairPull(row.core->light[first + i], position, sum);
    }
    FOR_AXES (a)
        acceleration[a] = acceleration[a] + LIGHT_GM * packOfFloats(sum[a]);
}

/// Every force but the Sun's Newtonian pull, and that too if `withSun`.
FUNCTION void accelerationAt(Perturbers perturbers, StepRow row, const Pushes *pushes,
                             const Pack *position, const Pack *velocity, int withSun,
                             Pack *acceleration)
{
    const StepEntry sun = row.core->ranks[0];
    const StepEntry sunVelocity = row.core->sunVelocity;
    const StepEntry commonPull = row.core->commonPull;
    Pack offset[3];
    Pack motion[3];
    FOR_AXES (a) {
        offset[a] = position[a] - sun.axis[a];
        motion[a] = velocity[a] - sunVelocity.axis[a];
        acceleration[a] = packOf(commonPull.axis[a]);
    }
    const Pack square = dotPacks(offset, offset);
    const Pack inverseCube = overCube(1, square);
    const StepEntry halfSunPull = row.core->halfSunPull;
    const Pack secondPotential = addPull(row.core->ranks[2], position, acceleration);
    const Pack firstPotential = addPull(row.core->ranks[1], position, acceleration);
    MovingSun moving;
    moving.potential = halfSunPull.gm + 4.0 * (secondPotential + firstPotential);
    FOR_AXES (a) {
        moving.velocity[a] = packOf(sunVelocity.axis[a]);
        moving.halfAcceleration[a] = packOf(halfSunPull.axis[a]);
    }
    addRelativity(perturbers.relativity, sun.gm, &moving, offset, motion, square, inverseCube,
                  acceleration);
    if (pushes->members)
        addPushes(pushes, offset, motion, square, inverseCube, acceleration);
#ifndef CORES_STAY_GLOBAL
    UNROLL_NEVER
#endif
    for (int rank = CoreRanks; rank < perturbers.heavy; ++rank)
        addPull(row.ranks[rank], position, acceleration);
    addLightPulls(perturbers, row, offset, acceleration);
    if (withSun) {
        FOR_AXES (a)
            acceleration[a] = acceleration[a] - (sun.gm * inverseCube) * offset[a];
    }
}
