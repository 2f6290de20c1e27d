// The orbit kernels that take no steps: tables of the planets, queues, and two-body motion.
#include "backends/kernels/orbits/body_states.h"
#include "backends/kernels/orbits/kepler.h"
#include "backends/kernels/orbits/segments.h"
#include "core/orbits/collocation_table.h"

/// Row r is the perturbers at step firstStep + r.
KERNEL(tabulateFixedSteps, GLOBAL const double *planets, GLOBAL StepEntry *table,
       Perturbers perturbers, double firstStep, double stepDays, uint rows)
{
    FOR_EACH_ITEM (i, rows * (perturbers.bodies + 1)) {
        const int body = i % (perturbers.bodies + 1);
        const int isVelocity = body == perturbers.bodies;
        const uint row = i / (perturbers.bodies + 1);
        double position[3];
        double velocity[3];
        massiveState(perturbers, planets, isVelocity ? 0 : body,
                     perturbers.direction * firstStep * stepDays,
                     perturbers.direction * row * stepDays, position, velocity);
        for (int a = 0; a < 3; ++a)
            table[i].axis[a] = isVelocity ? velocity[a] : position[a];
        table[i].gm = isVelocity ? 0 : planets[body];
    }
}

/// In each block, the one step of level 0, then the two of level 1, and so on.
KERNEL(tabulateNodes, GLOBAL const double *planets, GLOBAL NodeEntry *table, Perturbers perturbers)
{
    FOR_EACH_ITEM (i, LegBlocks * StepsInTableBlock * perturbers.bodies) {
        const int row = i / perturbers.bodies;
        const int block = row / StepsInTableBlock;
        const int place = row % StepsInTableBlock + 1;
        int steps = 1;
        while (2 * steps <= place)
            steps *= 2;
        const double days = (double)BlockDays / steps;
        const double start = perturbers.tableStart + block * BlockDays + (place - steps) * days;
        GLOBAL const double *boundaries = segmentBoundaries(perturbers, planets);
        const double clock = perturbers.direction * start;
        int segment = findSegment(perturbers, planets, clock);
        for (int k = 0; k < NodeCount; ++k) {
            const double later = perturbers.direction * days * gaussNodes[k];
            while (segment + 1 < perturbers.segments && boundaries[segment + 1] < clock + later)
                ++segment;
            while (segment > 0 && boundaries[segment] > clock + later)
                --segment;
            double position[3];
            double velocity[3];
            stateOnSegment(perturbers, planets, segment, i % perturbers.bodies, clock, later,
                           position, velocity);
            for (int a = 0; a < 3; ++a)
                table[i].axis[a][k] = position[a];
        }
    }
}

/// Lists the bodies that have yet to reach `end`. Counts them, and the blocks that they lack.
KERNEL(queueLateBodies, GLOBAL double *states, uint pitch, uint count, GLOBAL uint *queue,
       GLOBAL uint *counters, double direction, double end)
{
    FOR_EACH_ITEM (i, count) {
        const double lack = direction * (end - STATE_AT(states, pitch, PlaneClock, i));
        if (lack > 0 && !(FLAGS_AT(states, pitch, i) & BodyEnded)) {
            queue[atomicAddUint(&counters[0], 1U)] = i;
            atomicAddUint(&counters[1], (uint)(lack / (double)BlockDays + 0.5));
        }
    }
}

/// Moves the clock to `end`, and so out of the search, for bodies that cannot come within `within`
/// of where `target` is at `start`. Only a quiet body's path is smooth enough for a bound.
KERNEL(dismissDistantBodies, GLOBAL double *states, uint pitch, uint count, CentralBody sun,
       CentralBody target, double within, double start, double end)
{
    FOR_EACH_ITEM (i, count) {
        if (!(FLAGS_AT(states, pitch, i) & BodyQuiet))
            continue;
        double distance2 = 0;
        double speed2 = 0;
        double solar2 = 0;
        for (int a = 0; a < 3; ++a) {
            const double x = STATE_AT(states, pitch, PlanePosition + a, i);
            const double v = STATE_AT(states, pitch, PlaneVelocity + a, i);
            distance2 += (x - target.position[a]) * (x - target.position[a]);
            solar2 += (x - sun.position[a]) * (x - sun.position[a]);
            speed2 += v * v;
        }
        const double days = fabs(end - start);
        const double reach = 1.5 * sqrt(speed2) * days + 2 * sun.gm / solar2 * days * days;
        if (sqrt(distance2) > within + reach)
            STATE_AT(states, pitch, PlaneClock, i) = end;
    }
}

/// `start` holds heliocentric states, each at its own clock.
KERNEL(driftOnKeplerOrbits, GLOBAL double *start, GLOBAL double *states, uint pitch, uint count,
       CentralBody sun, double clock)
{
    FOR_EACH_ITEM (i, count) {
        double x[3];
        double v[3];
        for (int a = 0; a < 3; ++a) {
            x[a] = STATE_AT(start, pitch, PlanePosition + a, i);
            v[a] = STATE_AT(start, pitch, PlaneVelocity + a, i);
        }
        const uint flags = FLAGS_AT(start, pitch, i);
        const double epoch = STATE_AT(start, pitch, PlaneClock, i);
        FLAGS_AT(states, pitch, i) = flags;
        if (flags & BodyEnded) {
            for (int plane = 0; plane <= PlaneClock; ++plane)
                STATE_AT(states, pitch, plane, i) = STATE_AT(start, pitch, plane, i);
            continue;
        }
        const double r = sqrt(x[0] * x[0] + x[1] * x[1] + x[2] * x[2]);
        const double radial = x[0] * v[0] + x[1] * v[1] + x[2] * v[2];
        const double beta = 2 * sun.gm / r - (v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
        double g[4];
        solveUniversalKepler(r, radial, beta, sun.gm, clock - epoch, g);
        const double endR = r * g[0] + radial * g[1] + sun.gm * g[2];
        for (int a = 0; a < 3; ++a) {
            STATE_AT(states, pitch, PlanePosition + a, i) = sun.position[a]
                                                            + (1 - sun.gm * g[2] / r) * x[a]
                                                            + (r * g[1] + radial * g[2]) * v[a];
            STATE_AT(states, pitch, PlaneVelocity + a, i) =
                sun.velocity[a]
                + ((r * g[0] + radial * g[1]) * v[a] - sun.gm * g[1] / r * x[a]) / endR;
        }
        STATE_AT(states, pitch, PlaneClock, i) = clock;
    }
}
