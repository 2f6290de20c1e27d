// The history of a quiet body.
//
// A ring runs RingLead steps ahead of its state, so that states come from its middle. At its end,
// the quick overtones of Mercury's pull would cost the velocity two digits at each change of tier.
#pragma once

#include "backends/kernels/orbits/fixed_step.h"
#include "backends/kernels/orbits/stormer_table.h"

#define FOR_RING(j)                                                                                \
    UNROLL                                                                                         \
    for (int j = 0; j < RingSize; ++j)

typedef struct {
    /// The second and first sums of the acceleration, then its backward differences.
    Pack terms[RingTerms][3];
} Ring;

FUNCTION void loadRing(GLOBAL const double *rings, uint pitch, uint first, Ring *ring)
{
    UNROLL
    for (int j = 0; j < RingTerms; ++j)
        loadVector(rings, pitch, 3 * j, first, ring->terms[j]);
}

FUNCTION void storeRing(GLOBAL double *rings, uint pitch, uint first, const Ring *ring)
{
    UNROLL
    for (int j = 0; j < RingTerms; ++j)
        storeVector(rings, pitch, 3 * j, first, ring->terms[j]);
}

/// Sums the terms from `first` on, the smallest first.
FUNCTION void weighRing(const Ring *ring, const double *weights, int first, Pack *sum)
{
    FOR_AXES (a) {
        sum[a] = weights[RingTerms - 1] * ring->terms[RingTerms - 1][a];
        UNROLL
        for (int j = RingTerms - 2; j >= first; --j)
            sum[a] = sum[a] + weights[j] * ring->terms[j][a];
    }
}

FUNCTION void ringState(const Ring *ring, const RingWeights *weights, Pack *position,
                        Pack *velocity)
{
    weighRing(ring, weights->position, 0, position);
    weighRing(ring, weights->velocity, 1, velocity);
}

FUNCTION Pushes findPushes(GLOBAL double *states, uint pitch, uint first,
                           GLOBAL const MarsdenForce *forces, int rows)
{
    Pushes pushes = {forces, 0, {0}};
    if (rows > 0)
        pushes.members =
            membersWithFlags(states, pitch, first, BodyNonGravitational, BodyNonGravitational);
    for (int k = 0; k < PACK_WIDTH; ++k) {
        if (pushes.members >> k & 1)
            pushes.rows[k] = findForce(forces, rows, first + k);
    }
    return pushes;
}

/// The table's row for the newest point of a ring whose state is at the start of `block`.
FUNCTION GLOBAL const StepEntry *ringRow(GLOBAL const StepEntry *table, Perturbers perturbers,
                                         int block)
{
    return table + (RingSize - 1 + block * BlockSteps) * perturbers.rowEntries;
}
