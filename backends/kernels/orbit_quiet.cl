// The quiet tier: Störmer's method of order 13, in the summed form of Gauss and Jackson (Hairer,
// Nørsett and Wanner, Solving Ordinary Differential Equations I, III.10). One force evaluation a
// step, with the history in registers. The twelfth difference is the error
// monitor. The CPU takes VECTOR_WIDTH bodies at a time.
#define BUILD_FOR_EACH_VECTOR_WIDTH
#define BUILD_WITH_REGISTERS 168
#include "backends/kernels/orbits/ring.h"
#include "backends/kernels/orbits/scouts.h"
#include "backends/kernels/orbits/segments.h"

#ifdef ON_CPU
#define UNROLL_STEPS
#else
/// Each step moves the ring on by one register, and the end of the loop must move it back.
#define UNROLL_STEPS _Pragma("unroll 2")
#endif

/// So many blocks' rows are in a group's memory at once.
#define SHARED_BLOCKS 4

/// Takes a step to each of `steps` rows from `firstRow` on, and returns the bodies that stayed
/// accurate.
FUNCTION uint stepRing(Perturbers perturbers, StepRows rows, int firstRow, const Pushes *pushes,
                       int steps, double tolerance, Ring *ring)
{
    const double h = perturbers.direction * perturbers.quietDays;
    const double h2 = perturbers.quietDays * perturbers.quietDays;
    Pack monitor = packOf(0);
    UNROLL_STEPS
    for (int step = 0; step < steps; ++step) {
        Pack position[3];
        Pack velocity[3];
        FOR_AXES (a) {
            WEIGH_PAST(sum, ring, stormerStep, RingSize, a);
            position[a] = h2 * (sum + ring->secondSum[a]);
            // Only weak forces read the velocity. At an odd order its error would act as a drag.
            velocity[a] = h
                          * (ring->firstSum[a] + (31.0 / 24) * PAST(ring, 0)[a]
                             - (7.0 / 6) * PAST(ring, 1)[a] + (3.0 / 8) * PAST(ring, 2)[a]);
        }
        Pack next[3];
        accelerationAt(perturbers, rowAt(perturbers, rows, firstRow + step), pushes, position,
                       velocity, 1, next);
        // Whatever disturbs one step shows in a dozen, so every second one tells enough.
        if (step % 2 == 1) {
            FOR_AXES (a) {
                WEIGH_PAST(older, ring, twelfthDifference, RingSize, a);
                monitor = monitor + (older + next[a]) * (older + next[a]);
            }
        }
        pushAcceleration(ring, next);
    }
    const int checks = steps / 2;
    return membersWithin(monitor,
                         (tolerance * tolerance * checks) * dotPacks(PAST(ring, 0), PAST(ring, 0)));
}

/// Carries the quiet bodies through blocks of the leg. A body that loses accuracy leaves the
/// tier with its state and clock still at the start of that block. One that may pass a target gets
/// a scout.
KERNEL(advanceQuietBodies, GLOBAL double *states, GLOBAL double *rings, uint pitch, uint count,
       GLOBAL const StepEntry *RESTRICT table, Perturbers perturbers,
       GLOBAL const MarsdenForce *RESTRICT forces, int forceRows, double tolerance,
       RingWeights weights, int firstBlock, int endBlock, SearchLimits search,
       GLOBAL const Target *RESTRICT targets, GLOBAL double *scouts)
{
    CORES_OF_GROUP(cores, SHARED_BLOCKS * BlockSteps);
    FOR_EACH_ITEM (item, IN_WHOLE_GROUPS(count)) {
        if (item % PACK_WIDTH != 0)
            continue;
        // The lanes beyond the bodies take the padding's place, which has ended.
        const uint first = min(item, count);
        const uint entered = membersWithFlags(states, pitch, first, BodyQuiet, BodyQuiet);
        Ring ring;
        loadRing(rings, pitch, first, &ring);
        const Pushes pushes = findPushes(states, pitch, first, forces, forceRows);
        uint members = entered;
        StepRows rows = {cores, table};
        for (int block = firstBlock; block < endBlock; ++block) {
            GLOBAL const StepEntry *row = ringRow(table, perturbers, block);
            const int place = (block - firstBlock) % SHARED_BLOCKS;
            if (place == 0) {
                rows = shareRows(perturbers, row + perturbers.rowEntries,
                                 min(endBlock - block, SHARED_BLOCKS) * BlockSteps, cores);
            }
            if (!members)
                continue;
            members &= stepRing(perturbers, rows, place * BlockSteps, &pushes, BlockSteps,
                                tolerance, &ring);
            Pack position[3];
            Pack velocity[3];
            ringState(&ring, &weights, position, velocity);
            if (search.targets > 0) {
                const uint near =
                    membersNearTargets(perturbers, row - RingLead * perturbers.rowEntries, search,
                                       targets, states, pitch, first, position, velocity);
                sendScouts(states, scouts, pitch, first, members & near, block);
            }
            storeStates(states, pitch, first, members, position, velocity,
                        clockOfBlock(perturbers, block + 1));
        }
        if (entered && endBlock < perturbers.legBlocks)
            storeRing(rings, pitch, first, &ring);
        changeFlags(states, pitch, first, entered & ~members, BodyQuiet, 0);
    }
}

/// Writes the quiet bodies' states `steps` after the start of `block` to `out`, and leaves the
/// rings as they are. The other bodies are copied, for the adaptive tier to finish.
KERNEL(sampleQuietBodies, GLOBAL double *states, GLOBAL const double *rings, uint pitch, uint count,
       GLOBAL const StepEntry *RESTRICT table, Perturbers perturbers,
       GLOBAL const MarsdenForce *RESTRICT forces, int forceRows, double tolerance,
       RingWeights weights, int block, int steps, double clock, GLOBAL double *out)
{
    CORES_OF_GROUP(cores, LongestAdaptiveDays / ShortStepDays);
    const StepRows rows = shareRows(
        perturbers, ringRow(table, perturbers, block) + perturbers.rowEntries, steps, cores);
    FOR_EACH_ITEM (first, count) {
        if (first % PACK_WIDTH != 0)
            continue;
        uint members = membersWithFlags(states, pitch, first, BodyQuiet, BodyQuiet);
        if (members) {
            Ring ring;
            loadRing(rings, pitch, first, &ring);
            const Pushes pushes = findPushes(states, pitch, first, forces, forceRows);
            members &= stepRing(perturbers, rows, 0, &pushes, steps, tolerance, &ring);
            Pack position[3];
            Pack velocity[3];
            ringState(&ring, &weights, position, velocity);
            storeStates(out, pitch, first, members, position, velocity, clock);
        }
        for (int k = 0; k < PACK_WIDTH; ++k) {
            const uint flags = FLAGS_AT(states, pitch, first + k);
            FLAGS_AT(out, pitch, first + k) = members >> k & 1 ? flags : flags & ~(uint)BodyQuiet;
            for (int plane = 0; plane <= PlaneClock && !(members >> k & 1); ++plane)
                STATE_AT(out, pitch, plane, first + k) = STATE_AT(states, pitch, plane, first + k);
        }
    }
}

/// Does nothing but 32 `rounds` floating-point operations for each item: the device's peak.
KERNEL(spinMultiplyAdds, GLOBAL double *out, uint count, double factor, int rounds)
{
    FOR_EACH_ITEM (first, count) {
        if (first % PACK_WIDTH != 0)
            continue;
        Pack sums[8];
        UNROLL
        for (int j = 0; j < 8; ++j)
            sums[j] = loadPack(out + first) + (double)j;
        for (int round = 0; round < rounds; ++round) {
            UNROLL
            for (int j = 0; j < 16; ++j)
                sums[j % 8] = sums[j % 8] * factor + factor;
        }
        UNROLL
        for (int j = 1; j < 8; ++j)
            sums[0] = sums[0] + sums[j];
        storePack(out + first, sums[0]);
    }
}
