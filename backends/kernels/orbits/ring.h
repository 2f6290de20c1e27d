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

#ifdef ON_CPU
/// A power of two. A GPU has the ring in registers, and moves its contents instead.
#define RING_SLOTS 16
#define PAST(ring, j) (ring)->past[((ring)->newest + (j)) % RING_SLOTS]
#else
#define RING_SLOTS RingSize
#define PAST(ring, j) (ring)->past[j]
#endif

/// PAST(ring, j) is the acceleration j steps before the newest.
typedef struct {
    Pack secondSum[3];
    Pack firstSum[3];
    Pack past[RING_SLOTS][3];
    uint newest;
} Ring;

FUNCTION void pushAcceleration(Ring *ring, const Pack *acceleration)
{
#ifdef ON_CPU
    --ring->newest;
#else
    UNROLL
    for (int j = RingSize - 1; j > 0; --j) {
        FOR_AXES (a)
            ring->past[j][a] = ring->past[j - 1][a];
    }
#endif
    FOR_AXES (a) {
        PAST(ring, 0)[a] = acceleration[a];
        ring->firstSum[a] = ring->firstSum[a] + acceleration[a];
        ring->secondSum[a] = ring->secondSum[a] + ring->firstSum[a];
    }
}

FUNCTION void loadRing(GLOBAL const double *rings, uint pitch, uint first, Ring *ring)
{
    ring->newest = 0;
    loadVector(rings, pitch, 0, first, ring->secondSum);
    loadVector(rings, pitch, 3, first, ring->firstSum);
    FOR_RING (j)
        loadVector(rings, pitch, 6 + 3 * j, first, PAST(ring, j));
}

FUNCTION void storeRing(GLOBAL double *rings, uint pitch, uint first, const Ring *ring)
{
    storeVector(rings, pitch, 0, first, ring->secondSum);
    storeVector(rings, pitch, 3, first, ring->firstSum);
    FOR_RING (j)
        storeVector(rings, pitch, 6 + 3 * j, first, PAST(ring, j));
}

/// Declares `sum`, of the newest `count` accelerations on an axis. The oldest come first, since
/// they are known first. As a function it could not take weights from both of OpenCL's address
/// spaces.
#define WEIGH_PAST(sum, ring, weights, count, axis)                                                \
    Pack sum = (weights)[(count)-1] * PAST(ring, (count)-1)[axis];                                 \
    UNROLL                                                                                         \
    for (int j = (count)-2; j >= 0; --j)                                                           \
    (sum) = (sum) + (weights)[j] * PAST(ring, j)[axis]

FUNCTION void ringState(const Ring *ring, const RingWeights *weights, Pack *position,
                        Pack *velocity)
{
    FOR_AXES (a) {
        WEIGH_PAST(place, ring, weights->position, RingSize, a);
        WEIGH_PAST(motion, ring, weights->velocity, RingSize, a);
        position[a] = place + weights->firstSumInPosition * ring->firstSum[a]
                      + (weights->days * weights->days) * ring->secondSum[a];
        velocity[a] = motion + weights->days * ring->firstSum[a];
    }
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
