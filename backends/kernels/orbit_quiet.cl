// The quiet tier: Störmer's method of order 12, in the summed form of Gauss and Jackson (Hairer,
// Nørsett and Wanner, Solving Ordinary Differential Equations I, III.10). One force evaluation a
// step, with the history in registers. The twelfth difference, which comes for free, is the error
// monitor. The CPU takes VECTOR_WIDTH bodies at a time.
//
// A ring runs RingLead steps ahead of its state, so that states come from its middle. At its end,
// the quick overtones of Mercury's pull would cost the velocity two digits at each change of tier.
#define BUILD_FOR_EACH_VECTOR_WIDTH
#include "backends/kernels/orbits/fixed_step.h"
#include "backends/kernels/orbits/stormer_table.h"

/// A ring has started well if the square of its last correction is under this share of the pull's.
#define STARTED_LIMIT 1e-18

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

FUNCTION void storeRingStates(GLOBAL double *states, uint pitch, uint first, uint members,
                              const Ring *ring, const RingWeights *weights, double clock)
{
    Pack position[3];
    Pack velocity[3];
    weighRing(ring, weights->position, 0, position);
    weighRing(ring, weights->velocity, 1, velocity);
    storeStates(states, pitch, first, members, position, velocity, clock);
}

/// The table's row for the newest point of a ring whose state is at the start of `block`.
FUNCTION GLOBAL const StepEntry *ringRow(GLOBAL const StepEntry *table, Perturbers perturbers,
                                         int block)
{
    return table + (RingSize - 1 + block * (BlockDays / QuietStepDays)) * (perturbers.bodies + 1);
}

/// Takes `steps` steps from the table's `row`, and returns the bodies that stayed accurate.
FUNCTION uint stepRing(Perturbers perturbers, GLOBAL const StepEntry *RESTRICT row, int steps,
                       double tolerance, Ring *ring)
{
    const double h = perturbers.direction * (double)QuietStepDays;
    const double h2 = (double)QuietStepDays * (double)QuietStepDays;
    Pack monitor = packOf(0);
    for (int step = 0; step < steps; ++step) {
        row += perturbers.bodies + 1;
        Pack position[3];
        Pack velocity[3];
        FOR_AXES (a) {
            Pack sum = (h2 * stormerStep[RingSize - 1]) * ring->terms[RingSize - 1][a];
            UNROLL
            for (int j = RingSize - 2; j >= 2; --j)
                sum = sum + (h2 * stormerStep[j]) * ring->terms[j][a];
            position[a] = sum + h2 * ring->terms[0][a];
            // Only relativity reads the velocity. At an odd order its error would act as a drag.
            velocity[a] = h * ring->terms[1][a] + (h / 2) * ring->terms[2][a]
                          + (h * (5.0 / 12)) * ring->terms[3][a]
                          + (h * (3.0 / 8)) * ring->terms[4][a];
        }
        Pack next[3];
        accelerationAt(perturbers, row, position, velocity, 1, next);
        FOR_AXES (a) {
            ring->terms[1][a] = ring->terms[1][a] + next[a];
            ring->terms[0][a] = ring->terms[0][a] + ring->terms[1][a];
            FOR_RING (j) {
                const Pack higher = next[a] - ring->terms[2 + j][a];
                ring->terms[2 + j][a] = next[a];
                next[a] = higher;
            }
            monitor = monitor + next[a] * next[a];
        }
    }
    return membersWithin(monitor, (tolerance * tolerance * steps)
                                      * dotPacks(ring->terms[2], ring->terms[2]));
}

/// A ring before it has its differences. Point k is k steps before the newest, and the state is at
/// point RingLead.
typedef struct {
    Pack position[3];
    Pack velocity[3];
    Pack acceleration[RingSize][3];
    Pack others[RingSize][3]; ///< the part of the acceleration that is not the Sun's pull
} History;

FUNCTION void positionAtPoint(const History *history, int point, double h, Pack *position)
{
    FOR_AXES (a) {
        Pack sum = ringPosition[point][0] * history->acceleration[0][a];
        UNROLL
        for (int j = 1; j < RingSize; ++j)
            sum = sum + ringPosition[point][j] * history->acceleration[j][a];
        position[a] = history->position[a]
                      + ((h * h) * sum + ((RingLead - point) * h) * history->velocity[a]);
    }
}

/// One Gauss-Seidel sweep of the Sun's pull, outward from the state, with the other forces held.
FUNCTION void sweepHistory(Perturbers perturbers, GLOBAL const StepEntry *RESTRICT row,
                           History *history)
{
    UNROLL
    for (int turn = 1; turn < RingSize; ++turn) {
        const int point = turn % 2 ? RingLead - (turn + 1) / 2 : RingLead + turn / 2;
        Pack position[3];
        positionAtPoint(history, point, perturbers.direction * (double)QuietStepDays, position);
        FOR_AXES (a)
            history->acceleration[point][a] = history->others[point][a];
        addPull(row[-point * (perturbers.bodies + 1)], position, history->acceleration[point]);
    }
}

/// Updates the other forces at every `spacing`th point.
FUNCTION void perturbHistory(Perturbers perturbers, GLOBAL const StepEntry *RESTRICT row,
                             int spacing, History *history)
{
    const double h = perturbers.direction * (double)QuietStepDays;
    for (int point = 0; point < RingSize; point += spacing) {
        if (point == RingLead)
            continue;
        Pack position[3];
        Pack velocity[3];
        positionAtPoint(history, point, h, position);
        FOR_AXES (a) {
            velocity[a] = history->velocity[a];
            FOR_RING (j)
                velocity[a] =
                    velocity[a] + (h * ringVelocity[point][j]) * history->acceleration[j][a];
        }
        Pack others[3];
        accelerationAt(perturbers, row - point * (perturbers.bodies + 1), position, velocity, 0,
                       others);
        // Constant indices keep the history in registers.
        FOR_RING (j) {
            if (j == point) {
                FOR_AXES (a)
                    history->others[j][a] = others[a];
            }
        }
    }
}

/// Fills in the other forces by a parabola through both ends and the state.
FUNCTION void interpolateHistory(History *history)
{
    const double lead = RingLead;
    const double last = RingSize - 1;
    UNROLL
    for (int j = 1; j < RingSize - 1; ++j) {
        FOR_AXES (a) {
            history->others[j][a] =
                j == RingLead
                    ? history->others[j][a]
                    : ((j - lead) * (j - last) / (lead * last)) * history->others[0][a]
                          + (j * (j - last) / (lead * (lead - last))) * history->others[RingLead][a]
                          + (j * (j - lead) / (last * (last - lead)))
                                * history->others[RingSize - 1][a];
        }
    }
}

/// Solves for the accelerations at all points by collocation, so that the ring starts at its full
/// order. Returns the square of the last correction.
FUNCTION Pack solveHistory(Perturbers perturbers, GLOBAL const StepEntry *RESTRICT row,
                           History *history)
{
    GLOBAL const StepEntry *RESTRICT now = row - RingLead * (perturbers.bodies + 1);
    Pack others[3];
    Pack total[3];
    accelerationAt(perturbers, now, history->position, history->velocity, 0, others);
    FOR_AXES (a)
        total[a] = others[a];
    addPull(now[0], history->position, total);
    FOR_RING (j) {
        FOR_AXES (a) {
            history->others[j][a] = others[a];
            history->acceleration[j][a] = total[a];
        }
    }
    // The count is fixed, so that a body does not depend on the others in its pack.
    Pack change[3];
    for (int sweep = 0; sweep < 5; ++sweep) {
        if (sweep == 1 || sweep == 3)
            perturbHistory(perturbers, row, sweep == 1 ? RingSize - 1 : 1, history);
        if (sweep == 1)
            interpolateHistory(history);
        FOR_AXES (a)
            change[a] = history->acceleration[0][a];
        sweepHistory(perturbers, row, history);
    }
    FOR_AXES (a)
        change[a] = change[a] - history->acceleration[0][a];
    return dotPacks(change, change);
}

/// At the start of a leg, puts each body whose path is smooth into the quiet tier.
KERNEL(startQuietRings, GLOBAL double *states, GLOBAL double *rings, uint pitch, uint count,
       GLOBAL const StepEntry *RESTRICT table, Perturbers perturbers, double tolerance,
       RingWeights weights)
{
    FOR_EACH_ITEM (first, count) {
        if (first % PACK_WIDTH != 0)
            continue;
        const uint members =
            membersWithFlags(states, pitch, first, BodyEnded | BodyNonGravitational, 0);
        if (!members)
            continue;
        History history;
        loadVector(states, pitch, PlanePosition, first, history.position);
        loadVector(states, pitch, PlaneVelocity, first, history.velocity);
        const Pack change = solveHistory(perturbers, ringRow(table, perturbers, 0), &history);

        Ring ring;
        FOR_AXES (a) {
            FOR_RING (order) {
                ring.terms[2 + order][a] = history.acceleration[0][a];
                UNROLL
                for (int j = 0; j < RingSize - 1 - order; ++j)
                    history.acceleration[j][a] =
                        history.acceleration[j][a] - history.acceleration[j + 1][a];
            }
        }
        Pack rest[3];
        weighRing(&ring, weights.velocity, 2, rest);
        FOR_AXES (a)
            ring.terms[1][a] = (history.velocity[a] - rest[a]) * (1 / weights.velocity[1]);
        weighRing(&ring, weights.position, 1, rest);
        FOR_AXES (a)
            ring.terms[0][a] = (history.position[a] - rest[a]) * (1 / weights.position[0]);
        storeRing(rings, pitch, first, &ring);

        const Pack size = dotPacks(ring.terms[2], ring.terms[2]);
        const Pack last = dotPacks(ring.terms[RingTerms - 1], ring.terms[RingTerms - 1]);
        const uint quiet = membersWithin(last, (tolerance * tolerance) * size)
                           & membersWithin(change, STARTED_LIMIT * size);
        changeFlags(states, pitch, first, members & quiet, 0, BodyQuiet);
        changeFlags(states, pitch, first, members & ~quiet, BodyQuiet, 0);
    }
}

/// Carries the quiet bodies through blocks of the leg. A body that loses accuracy leaves the
/// tier with its state and clock still at the start of that block.
KERNEL(advanceQuietBodies, GLOBAL double *states, GLOBAL double *rings, uint pitch, uint count,
       GLOBAL const StepEntry *RESTRICT table, Perturbers perturbers, double tolerance,
       RingWeights weights, int firstBlock, int endBlock)
{
    FOR_EACH_ITEM (first, count) {
        if (first % PACK_WIDTH != 0)
            continue;
        const uint entered = membersWithFlags(states, pitch, first, BodyQuiet, BodyQuiet);
        if (!entered)
            continue;
        Ring ring;
        loadRing(rings, pitch, first, &ring);
        uint members = entered;
        for (int block = firstBlock; block < endBlock && members; ++block) {
            members &= stepRing(perturbers, ringRow(table, perturbers, block),
                                BlockDays / QuietStepDays, tolerance, &ring);
            storeRingStates(states, pitch, first, members, &ring, &weights,
                            perturbers.direction
                                * (perturbers.tableStart + (block + 1) * BlockDays));
        }
        if (endBlock < LegBlocks)
            storeRing(rings, pitch, first, &ring);
        changeFlags(states, pitch, first, entered & ~members, BodyQuiet, 0);
    }
}

/// Writes the quiet bodies' states inside `block` to `out`, and leaves the rings as they are.
/// The other bodies are copied, for the adaptive tier to finish.
KERNEL(sampleQuietBodies, GLOBAL double *states, GLOBAL const double *rings, uint pitch, uint count,
       GLOBAL const StepEntry *RESTRICT table, Perturbers perturbers, double tolerance,
       RingWeights weights, int block, int steps, double clock, GLOBAL double *out)
{
    FOR_EACH_ITEM (first, count) {
        if (first % PACK_WIDTH != 0)
            continue;
        uint members = membersWithFlags(states, pitch, first, BodyQuiet, BodyQuiet);
        if (members) {
            Ring ring;
            loadRing(rings, pitch, first, &ring);
            members &=
                stepRing(perturbers, ringRow(table, perturbers, block), steps, tolerance, &ring);
            storeRingStates(out, pitch, first, members, &ring, &weights, clock);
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
