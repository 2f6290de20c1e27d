// What the multistep kernels share: packs of bodies, and forces from a table of fixed steps.
#pragma once

#include "backends/kernels/orbits/body_states.h"
#include "backends/kernels/orbits/perturbers.h"

#ifdef ON_CPU
#define PACK_WIDTH VECTOR_WIDTH
#else
#define PACK_WIDTH 1
#endif
#include "backends/kernels/orbits/pack.h"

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

FUNCTION void addPull(StepEntry body, const Pack *position, Pack *acceleration)
{
    Pack offset[3];
    FOR_AXES (a)
        offset[a] = body.axis[a] - position[a];
    const Pack scale = overCube(body.gm, dotPacks(offset, offset));
    FOR_AXES (a)
        acceleration[a] = acceleration[a] + scale * offset[a];
}

/// The planets' pull and the Sun's relativity, and the Sun's own pull if `withSun`.
FUNCTION void accelerationAt(Perturbers perturbers, GLOBAL const StepEntry *RESTRICT row,
                             const Pack *position, const Pack *velocity, int withSun,
                             Pack *acceleration)
{
    FOR_AXES (a)
        acceleration[a] = packOf(0);
    int body = perturbers.bodies - 1;
    for (; body >= 2; body -= 2) {
        addPull(row[body], position, acceleration);
        addPull(row[body - 1], position, acceleration);
    }
    if (body == 1)
        addPull(row[1], position, acceleration);

    const StepEntry sun = row[0];
    const StepEntry sunVelocity = row[perturbers.bodies];
    Pack offset[3];
    Pack motion[3];
    FOR_AXES (a) {
        offset[a] = position[a] - sun.axis[a];
        motion[a] = velocity[a] - sunVelocity.axis[a];
    }
    const Pack square = dotPacks(offset, offset);
    const Pack inverseCube = overCube(1, square);
    addRelativity(perturbers.relativity, sun.gm, offset, motion, square, inverseCube, acceleration);
    if (withSun) {
        FOR_AXES (a)
            acceleration[a] = acceleration[a] - (sun.gm * inverseCube) * offset[a];
    }
}
