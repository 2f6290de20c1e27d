// The orbit kernels that take no steps: tables of the planets, queues, and two-body motion.
#include "backends/kernels/orbits/body_states.h"
#include "backends/kernels/orbits/kepler.h"
#include "backends/kernels/orbits/segments.h"
#include "core/orbits/collocation_table.h"

/// Row r is the perturbers at step firstStep + r.
KERNEL(tabulateFixedSteps, GLOBAL const double *planets, GLOBAL StepEntry *table,
       Perturbers perturbers, double firstStep, double stepDays, uint rows)
{
    FOR_EACH_ITEM (i, rows * perturbers.rowEntries) {
        const int entry = (int)(i % perturbers.rowEntries) - EntriesBeforeSun;
        const uint row = i / perturbers.rowEntries;
        const double clock = perturbers.direction * firstStep * stepDays;
        const double later = perturbers.direction * row * stepDays;
        const int isBody = entry >= 0 && entry < perturbers.bodies;
        const int fromEnd = perturbers.rowEntries - EntriesBeforeSun - entry;
        double position[3];
        double velocity[3];
        massiveState(perturbers, planets, isBody ? entry : 0, clock, later, position, velocity);
        // What is not filled holds bodies too far off to pull.
        if (entry >= -1 && fromEnd > perturbers.morePairs) {
            for (int a = 0; a < 3; ++a)
                table[i].axis[a] = isBody ? position[a] : (entry < 0 ? velocity[a] : 1e10);
            table[i].gm = isBody && entry < perturbers.heavy ? massiveBody(planets, entry)->gm : 0;
            continue;
        }
        // The lightest come first.
        const int pairsUpTo =
            perturbers.corePairs + (entry < 0 ? -EntriesBeforeSun - entry : fromEnd);
        // Rounded now up and now down, a scale is right on average. Always one way, the Earth's
        // would move a belt asteroid by metres.
        const double turns = row * 0.6180339887498949;
        const double dither = (turns - floor(turns) - 0.5) * (1.0 / 4194304);
        GLOBAL LightPair *pair = (GLOBAL LightPair *)(table + i);
        for (int side = 0; side < 2; ++side) {
            const int rank = perturbers.heavy + 2 * pairsUpTo - 1 - side;
            const int body = pairsUpTo > 0 && rank < perturbers.bodies ? rank : 0;
            const double exact = fmin(sqrt(LIGHT_GM / massiveBody(planets, body)->gm), 1e10);
            const float scale = body > 0 ? (float)(exact + dither * exp2(floor(log2(exact)))) : 0;
            double place[3];
            massiveState(perturbers, planets, body, clock, later, place, velocity);
            for (int a = 0; a < 3; ++a)
                pair->axis[a][side] = body > 0 ? (float)(scale * (place[a] - position[a])) : 1e10f;
            pair->scale[side] = scale;
        }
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

/// Lists the bodies that have yet to reach `end`. Counts them, and the blocks that they lack. One
/// whose epoch comes by then stops waiting.
KERNEL(queueLateBodies, GLOBAL double *states, uint pitch, uint count, GLOBAL uint *queue,
       GLOBAL uint *counters, Perturbers perturbers, int areScouts, double end)
{
    FOR_EACH_ITEM (i, count) {
        uint flags = FLAGS_AT(states, pitch, i);
        const uint waits = perturbers.direction > 0 ? BodyWaitsToGoOn : BodyWaitsToGoBack;
        if ((flags & waits)
            && perturbers.direction * (end - STATE_AT(states, pitch, PlaneClock, i)) >= 0) {
            flags &= ~waits;
            FLAGS_AT(states, pitch, i) = flags;
        }
        if ((flags & BodyEnded) || (areScouts && flags >> BodyScoutEndShift == 0))
            continue;
        const double lack =
            perturbers.direction
            * (stopOf(perturbers, areScouts, flags, end) - STATE_AT(states, pitch, PlaneClock, i));
        if (lack > 0) {
            queue[atomicAddUint(&counters[CounterQueued], 1U)] = i;
            atomicAddUint(&counters[CounterBlocks], (uint)(lack / (double)BlockDays + 0.5));
        }
    }
}

/// Copies each body that no longer waits to its place among all.
KERNEL(scatterCohort, GLOBAL const double *own, uint ownPitch, GLOBAL const uint *places,
       uint count, GLOBAL double *states, uint pitch)
{
    FOR_EACH_ITEM (i, count) {
        const uint flags = FLAGS_AT(own, ownPitch, i);
        if (flags & BodyWaits)
            continue;
        FLAGS_AT(states, pitch, places[i]) = flags;
        for (int plane = 0; plane <= PlaneClock; ++plane)
            STATE_AT(states, pitch, plane, places[i]) = STATE_AT(own, ownPitch, plane, i);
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
        const double speed2 = v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
        const double beta = 2 * sun.gm / sqrt(x[0] * x[0] + x[1] * x[1] + x[2] * x[2]) - speed2;
        driftOnConic(sun.gm, beta, clock - epoch, x, v);
        for (int a = 0; a < 3; ++a) {
            STATE_AT(states, pitch, PlanePosition + a, i) = sun.position[a] + x[a];
            STATE_AT(states, pitch, PlaneVelocity + a, i) = sun.velocity[a] + v[a];
        }
        STATE_AT(states, pitch, PlaneClock, i) = clock;
    }
}
