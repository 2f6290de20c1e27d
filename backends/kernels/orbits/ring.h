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
    return table + EntriesBeforeSun + (RingSize - 1 + block * BlockSteps) * perturbers.rowEntries;
}

/// A run of rows.
typedef struct {
    CORE const StepCore *cores; ///< not on the CPU, which reads the table itself
    GLOBAL const StepEntry *first;
} StepRows;

#ifdef ON_CPU
#define CORES_OF_GROUP(name, count) const StepCore *name = nullptr
#define IN_WHOLE_GROUPS(count) (count)
#else
#define CORES_OF_GROUP(name, count) LOCAL_ARRAY StepCore name[count]
/// For FOR_EACH_ITEM, so that all lanes meet at a barrier.
#define IN_WHOLE_GROUPS(count) (GROUPS * LANES)
#endif

/// All lanes of a group call it together.
FUNCTION StepRows shareRows(Perturbers perturbers, GLOBAL const StepEntry *first, int count,
                            CORE const StepCore *cores)
{
#ifndef ON_CPU
    const int entries = EntriesBeforeSun + CoreRanks;
    BARRIER();
    for (int i = LANE; i < count * entries; i += LANES) {
        GLOBAL const StepEntry *entry =
            first + (i / entries * perturbers.rowEntries + i % entries - EntriesBeforeSun);
        if (i % entries < CorePairs)
            ((LOCAL LightPair *)cores)[i] = *(GLOBAL const LightPair *)entry;
        else
            ((LOCAL StepEntry *)cores)[i] = *entry;
    }
    BARRIER();
#endif
    (void)perturbers;
    (void)count;
    const StepRows rows = {cores, first};
    return rows;
}

FUNCTION StepRow rowAt(Perturbers perturbers, StepRows rows, int index)
{
    GLOBAL const StepEntry *ranks = rows.first + index * perturbers.rowEntries;
#ifdef ON_CPU
    const StepRow row = {(const StepCore *)(ranks - EntriesBeforeSun), ranks};
#else
    const StepRow row = {rows.cores + index, ranks};
#endif
    return row;
}
