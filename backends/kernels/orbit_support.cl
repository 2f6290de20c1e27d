// The orbit kernels that take no steps: tables of the planets, queues, and two-body motion.
#include "backends/kernels/orbits/body_states.h"
#include "backends/kernels/orbits/kepler.h"
#include "backends/kernels/orbits/node_table.h"

/// An extra rank is constant over a segment.
FUNCTION double extraAt(Perturbers perturbers, GLOBAL const double *planets, int segment, int extra,
                        int axis)
{
    return segmentTerms(perturbers, planets, segment,
                        perturbers.bodies + extra)[axis * SegmentTerms];
}

/// Fills the entries before the Sun's. The common pull has jumps, so a step takes its mean.
FUNCTION void tabulateExtras(Perturbers perturbers, GLOBAL const double *planets, double clock,
                             double stepDays, const double *sunVelocity, GLOBAL StepCore *core)
{
    const int samples = 8;
    const int now = findSegment(perturbers, planets, clock);
    double sum[3] = {0, 0, 0};
    for (int k = 0; k < samples; ++k) {
        const int segment =
            findSegment(perturbers, planets, clock + ((k + 0.5) / samples - 0.5) * stepDays);
        for (int a = 0; a < 3; ++a)
            sum[a] += extraAt(perturbers, planets, segment, RankOfCommonPull, a);
    }
    for (int a = 0; a < 3; ++a) {
        core->commonPull.axis[a] = sum[a] / samples;
        core->halfSunPull.axis[a] = extraAt(perturbers, planets, now, RankOfHalfSunPull, a);
        core->sunVelocity.axis[a] = sunVelocity[a];
    }
    core->halfSunPull.gm = extraAt(perturbers, planets, now, RankOfSunPotential, 0);
}

/// The light bodies have their places in pairs, the lightest first. Those left over hold a body too
/// far off to pull.
FUNCTION void tabulateLightBody(Perturbers perturbers, GLOBAL const double *planets, int rank,
                                uint row, const double *heliocentric, GLOBAL StepEntry *entries)
{
    const int pair = (rank - perturbers.heavy) / 2;
    const int side = 1 - (rank - perturbers.heavy) % 2;
    GLOBAL LightPair *place =
        (GLOBAL LightPair *)entries
        + (pair < perturbers.corePairs ? perturbers.corePairs - 1 - pair
                                       : perturbers.rowEntries - 1 - (pair - perturbers.corePairs));
    float scale = 0;
    if (rank < perturbers.bodies) {
        // Rounded now up and now down, a scale is right on average. Always one way, the Earth's
        // would move a belt asteroid by metres.
        const double turns = row * 0.6180339887498949;
        const double dither = (turns - (uint)turns - 0.5) * (1.0 / 4194304);
        const double exact = fmin(sqrt(LIGHT_GM / massiveBody(planets, rank)->gm), 1e10);
        scale = (float)(exact + dither * bitsToFloat(floatBits((float)exact) & 0x7f800000U));
    }
    for (int a = 0; a < 3; ++a)
        place->axis[a][side] = rank < perturbers.bodies ? (float)(scale * heliocentric[a]) : 1e10f;
    place->scale[side] = scale;
}

/// Row r is the perturbers at step firstStep + r.
KERNEL(tabulateFixedSteps, GLOBAL const double *planets, GLOBAL StepEntry *table,
       Perturbers perturbers, double firstStep, double stepDays, uint rows, uint rowsOfGroup)
{
    const int ranks = max(perturbers.bodies, (int)CoreRanks);
    const int lightEnd = perturbers.heavy + 2 * (perturbers.corePairs + perturbers.morePairs);
    for (uint row = GROUP * rowsOfGroup; row < min((GROUP + 1) * rowsOfGroup, rows); ++row) {
        const double clock = perturbers.direction * firstStep * stepDays;
        const double later = perturbers.direction * row * stepDays;
        const int segment = findSegment(perturbers, planets, clock + later);
        GLOBAL StepEntry *entries = table + row * perturbers.rowEntries;
        double sun[3];
        double velocity[3];
        stateOnSegment(perturbers, planets, segment, 0, clock, later, sun, velocity);
        if (LANE == 0)
            tabulateExtras(perturbers, planets, clock + later, stepDays, velocity,
                           (GLOBAL StepCore *)entries);
        for (int rank = LANE; rank < max(ranks, lightEnd); rank += LANES) {
            double position[3] = {1e10, 1e10, 1e10};
            if (rank < perturbers.bodies)
                stateOnSegment(perturbers, planets, segment, rank, clock, later, position,
                               velocity);
            if (rank < ranks) {
                GLOBAL StepEntry *entry = entries + EntriesBeforeSun + rank;
                for (int a = 0; a < 3; ++a)
                    entry->axis[a] = position[a];
                entry->gm = rank < perturbers.heavy ? massiveBody(planets, rank)->gm : 0;
            }
            for (int a = 0; a < 3; ++a)
                position[a] -= sun[a];
            if (rank >= perturbers.heavy && rank < lightEnd)
                tabulateLightBody(perturbers, planets, rank, row, position, entries);
        }
    }
}

KERNEL(tabulateNodes, GLOBAL const double *planets, GLOBAL NodeEntry *table, Perturbers perturbers)
{
    const int ranks = perturbers.bodies + ExtraRanks;
    FOR_EACH_ITEM (i, perturbers.nodeRows * ranks)
        fillNodeRow(perturbers, planets, i / ranks, i % ranks, i % ranks + 1, table);
}

/// Lists the bodies that have yet to reach `end`. Counts them, and the longest steps that they
/// lack. One whose epoch comes by then stops waiting.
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
            atomicAddUint(&counters[CounterLongestSteps],
                          (uint)(lack / (double)LongestAdaptiveDays + 0.5));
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
