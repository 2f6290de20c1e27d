// The adaptive tier. The CPU takes the nodes of a step in vectors of VECTOR_WIDTH.
#define BUILD_FOR_EACH_VECTOR_WIDTH
#include "backends/kernels/orbits/approaches.h"

/// Only the compiler knows whether the lanes can share a body.
KERNEL(countLanesOfBody, GLOBAL uint *lanes)
{
    FOR_EACH_ITEM (i, 1)
        lanes[i] = PACK_LANES;
}

/// Carries the queued bodies, each from its own clock, towards `end`, and records their approaches.
/// A body that finds `records` full stops before that step. One kernel serves with and without a
/// search, since two might round differently.
KERNEL(advanceAdaptiveBodies, GLOBAL double *states, uint pitch, GLOBAL const uint *queue,
       int mostTries, uint queued, GLOBAL const double *RESTRICT planets,
       GLOBAL const NodeEntry *RESTRICT table, Perturbers perturbers,
       GLOBAL const MarsdenForce *RESTRICT forces, int forceRows, double tolerance, int areScouts,
       double end, SearchLimits limits, GLOBAL const Target *RESTRICT targets,
       GLOBAL ApproachRecord *records, GLOBAL uint *counters)
{
    FOR_EACH_ITEM (i, queued * PACK_LANES) {
        const uint body = queue[i / PACK_LANES];
        Particle particle = loadParticle(states, pitch, body);
        const double stop = stopOf(perturbers, areScouts, particle.flags, end);
        const int row =
            particle.flags & BodyNonGravitational ? findForce(forces, forceRows, body) : 0;
        const ForceField field =
            makeForceField(perturbers, planets, table, forces + row, tolerance);
        const Search search = {limits, targets, records, counters + CounterRecords, (int)body};
        for (int tries = 0;
             tries < mostTries && hasFurtherToGo(&particle, perturbers.direction, stop); ++tries) {
            Step step;
            if (!tryStep(&field, &particle, stop, &step))
                continue;
            Particle after = particle;
            finishStep(&field, &step, &after);
            if (limits.targets > 0 && !searchStep(&field, &search, &particle, &step, &after)) {
                particle.flags = withLevel(particle.flags, step.wantedLevel);
                break;
            }
            particle = after;
        }
        if (PACK_LANE == 0)
            storeParticle(states, pitch, body, &particle);
    }
}
