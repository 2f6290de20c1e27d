// Starts the rings of the quiet tier. It is a program of its own because it needs more registers.
// The CPU takes VECTOR_WIDTH bodies at a time.
#define BUILD_FOR_EACH_VECTOR_WIDTH
#include "backends/kernels/orbits/ring.h"

/// A ring has started well if the square of its last correction is under this share of the pull's.
#define STARTED_LIMIT 1e-18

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
FUNCTION void sweepHistory(Perturbers perturbers, StepRows rows, History *history)
{
    UNROLL
    for (int turn = 1; turn < RingSize; ++turn) {
        const int point = turn % 2 ? RingLead - (turn + 1) / 2 : RingLead + turn / 2;
        Pack position[3];
        positionAtPoint(history, point, perturbers.direction * (double)QuietStepDays, position);
        FOR_AXES (a)
            history->acceleration[point][a] = history->others[point][a];
        addPull(rowAt(perturbers, rows, RingSize - 1 - point).core->ranks[0], position,
                history->acceleration[point]);
    }
}

/// Updates the other forces at every `spacing`th point.
FUNCTION void perturbHistory(Perturbers perturbers, StepRows rows, const Pushes *pushes,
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
        accelerationAt(perturbers, rowAt(perturbers, rows, RingSize - 1 - point), pushes, position,
                       velocity, 0, others);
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
FUNCTION Pack solveHistory(Perturbers perturbers, StepRows rows, const Pushes *pushes,
                           History *history)
{
    const StepRow now = rowAt(perturbers, rows, RingSize - 1 - RingLead);
    Pack others[3];
    Pack total[3];
    accelerationAt(perturbers, now, pushes, history->position, history->velocity, 0, others);
    FOR_AXES (a)
        total[a] = others[a];
    addPull(now.core->ranks[0], history->position, total);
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
            perturbHistory(perturbers, rows, pushes, sweep == 1 ? RingSize - 1 : 1, history);
        if (sweep == 1)
            interpolateHistory(history);
        FOR_AXES (a)
            change[a] = history->acceleration[0][a];
        sweepHistory(perturbers, rows, history);
    }
    FOR_AXES (a)
        change[a] = change[a] - history->acceleration[0][a];
    return dotPacks(change, change);
}

/// At the start of a leg, puts each body whose path is smooth into the quiet tier. A force with a
/// delay is left to the adaptive tier.
KERNEL(startQuietRings, GLOBAL double *states, GLOBAL double *rings, uint pitch, uint count,
       GLOBAL const StepEntry *RESTRICT table, Perturbers perturbers,
       GLOBAL const MarsdenForce *RESTRICT forces, int forceRows, double tolerance,
       RingWeights weights)
{
    CORES_OF_GROUP(cores, RingSize);
    const StepRows rows = shareRows(perturbers, table + EntriesBeforeSun, RingSize, cores);
    FOR_EACH_ITEM (first, count) {
        if (first % PACK_WIDTH != 0)
            continue;
        const Pushes pushes = findPushes(states, pitch, first, forces, forceRows);
        uint members = membersWithFlags(states, pitch, first, BodyEnded, 0);
        for (int k = 0; k < PACK_WIDTH; ++k) {
            if ((pushes.members >> k & 1) && forces[pushes.rows[k]].delayDays != 0)
                members &= ~(1U << k);
        }
        if (!members)
            continue;
        History history;
        loadVector(states, pitch, PlanePosition, first, history.position);
        loadVector(states, pitch, PlaneVelocity, first, history.velocity);
        const Pack change = solveHistory(perturbers, rows, &pushes, &history);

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
