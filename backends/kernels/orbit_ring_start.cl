// Starts the rings of the quiet tier. It is a program of its own because it needs more registers.
// The CPU takes VECTOR_WIDTH bodies at a time.
#define BUILD_FOR_EACH_VECTOR_WIDTH
#include "backends/kernels/orbits/ring.h"

/// A ring has started well if the square of its last correction is under this share of the pull's.
#define STARTED_LIMIT 1e-16
/// The other forces are first found only at points so far apart, of which RingLead is one.
#define ROUGH_SPACING 3

/// A ring before it has its sums. Point k is k steps before the newest, and the state is at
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
        positionAtPoint(history, point, perturbers.direction * perturbers.quietDays, position);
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
    const double h = perturbers.direction * perturbers.quietDays;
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

/// Fills in the other forces by the cubic through those points.
FUNCTION void interpolateHistory(History *history)
{
    FOR_RING (j) {
        if (j % ROUGH_SPACING == 0)
            continue;
        Pack sum[3] = {packOf(0), packOf(0), packOf(0)};
        FOR_RING (known) {
            if (known % ROUGH_SPACING != 0)
                continue;
            double weight = 1;
            FOR_RING (other) {
                if (other != known && other % ROUGH_SPACING == 0)
                    weight *= (double)(j - other) / (known - other);
            }
            FOR_AXES (a)
                sum[a] = sum[a] + weight * history->others[known][a];
        }
        FOR_AXES (a)
            history->others[j][a] = sum[a];
    }
}

/// The Sun's pull to the second power of the time, from the f and g series, and the other forces
/// held.
FUNCTION void guessHistory(Perturbers perturbers, StepRow now, const Pushes *pushes,
                           History *history)
{
    Pack others[3];
    Pack total[3];
    accelerationAt(perturbers, now, pushes, history->position, history->velocity, 0, others);
    FOR_AXES (a)
        total[a] = others[a];
    addPull(now.core->ranks[0], history->position, total);
    const StepEntry sun = now.core->ranks[0];
    Pack offset[3];
    FOR_AXES (a)
        offset[a] = history->position[a] - sun.axis[a];
    const Pack square = dotPacks(offset, offset);
    const Pack inverse = roughInverseRoot(square);
    const Pack u = (sun.gm * inverse) * (inverse * inverse);
    const Pack p = dotPacks(offset, history->velocity) * (inverse * inverse);
    const Pack q = dotPacks(history->velocity, history->velocity) * (inverse * inverse) - u;
    FOR_AXES (a) {
        const Pack first = u * (3.0 * p * offset[a] - history->velocity[a]);
        const Pack second =
            u * (0.5 * (u - 15.0 * p * p + 3.0 * q) * offset[a] + 3.0 * p * history->velocity[a]);
        FOR_RING (j) {
            const double days = (RingLead - j) * perturbers.direction * perturbers.quietDays;
            history->others[j][a] = others[a];
            history->acceleration[j][a] = total[a] + days * (first + days * second);
        }
    }
}

/// Solves for the accelerations at all points by collocation, so that the ring starts at its full
/// order. Returns the square of the last correction.
FUNCTION Pack solveHistory(Perturbers perturbers, StepRows rows, const Pushes *pushes,
                           History *history)
{
    guessHistory(perturbers, rowAt(perturbers, rows, RingSize - 1 - RingLead), pushes, history);
    // The count is fixed, so that a body does not depend on the others in its pack.
    Pack change[3];
    for (int sweep = 0; sweep < 3; ++sweep) {
        if (sweep < 2)
            perturbHistory(perturbers, rows, pushes, sweep == 0 ? ROUGH_SPACING : 1, history);
        if (sweep == 0)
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
        ring.newest = 0;
        Pack last = packOf(0);
        FOR_AXES (a) {
            FOR_RING (j)
                PAST(&ring, j)[a] = history.acceleration[j][a];
            WEIGH_PAST(place, &ring, weights.position, RingSize, a);
            WEIGH_PAST(motion, &ring, weights.velocity, RingSize, a);
            WEIGH_PAST(difference, &ring, eleventhDifference, RingSize, a);
            const double perDay = 1 / weights.days;
            ring.firstSum[a] = (history.velocity[a] - motion) * perDay;
            ring.secondSum[a] =
                (history.position[a] - (place + weights.firstSumInPosition * ring.firstSum[a]))
                * (perDay * perDay);
            last = last + difference * difference;
        }
        storeRing(rings, pitch, first, &ring);

        const Pack size = dotPacks(PAST(&ring, 0), PAST(&ring, 0));
        const uint quiet = membersWithin(last, (tolerance * tolerance) * size)
                           & membersWithin(change, STARTED_LIMIT * size);
        changeFlags(states, pitch, first, members & quiet, 0, BodyQuiet);
        changeFlags(states, pitch, first, members & ~quiet, BodyQuiet, 0);
    }
}
