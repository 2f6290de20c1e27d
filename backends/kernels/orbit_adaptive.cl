// The adaptive tier. The CPU takes the nodes of a step in vectors of VECTOR_WIDTH.
#define BUILD_FOR_EACH_VECTOR_WIDTH
#define BUILD_WITH_REGISTERS 168
#include "backends/kernels/orbits/approaches.h"

/// Only the compiler knows whether the lanes can share a body.
KERNEL(countLanesOfBody, GLOBAL uint *lanes)
{
    FOR_EACH_ITEM (i, 1)
        lanes[i] = PACK_LANES;
}

/// Carries the queued bodies, each from its own clock, towards `end`, and records their approaches.
/// A team, which is the lanes of one body, makes up to `mostTries` tries at a step. When its body
/// has arrived it takes the next that waits, so that it does not idle beside slower teams. It stops
/// before a step that finds `records` full. One kernel serves with and without a search, since two
/// might round differently.
KERNEL(advanceAdaptiveBodies, GLOBAL double *states, uint pitch, GLOBAL const uint *queue,
       int mostTries, uint queued, uint teams, GLOBAL const double *RESTRICT planets,
       GLOBAL TableEntry *RESTRICT table, Perturbers perturbers,
       GLOBAL const MarsdenForce *RESTRICT forces, int forceRows, double tolerance, int areScouts,
       double end, SearchLimits limits, GLOBAL const Target *RESTRICT targets,
       GLOBAL ApproachRecord *records, GLOBAL uint *counters)
{
    FOR_EACH_ITEM (i, teams * PACK_LANES) {
        uint body = queue[i / PACK_LANES];
        Particle particle = loadParticle(states, pitch, body);
        ForceField field = makeForceField(perturbers, planets, table, forces, tolerance);
        int isNew = 1;
        for (int tries = 0; tries < mostTries; ++tries) {
            if (!isNew
                && !hasFurtherToGo(&particle, perturbers.direction,
                                   stopOf(perturbers, areScouts, particle.flags, end))) {
                uint next = queued;
                if (PACK_LANE == 0 && teams < queued)
                    next = teams + atomicAddUint(counters + CounterTaken, 1U);
                next = (uint)fromLane(next, 0);
                if (next >= queued)
                    break;
                if (PACK_LANE == 0)
                    storeParticle(states, pitch, body, &particle);
                body = queue[next];
                particle = loadParticle(states, pitch, body);
                isNew = 1;
            }
            if (isNew && (particle.flags & BodyNonGravitational))
                field.force = forces + findForce(forces, forceRows, body);
            isNew = 0;
            Step step;
            if (tryStep(&field, &particle, stopOf(perturbers, areScouts, particle.flags, end),
                        &step)) {
                const Search search = {limits, targets, records, counters + CounterRecords,
                                       (int)body};
                Particle after = particle;
                finishStep(&field, &step, &after);
                if (limits.targets > 0 && !searchStep(&field, &search, &particle, &step, &after)) {
                    particle.flags = withLevel(particle.flags, step.wantedLevel);
                    break;
                }
                particle = after;
            }
        }
        if (PACK_LANE == 0)
            storeParticle(states, pitch, body, &particle);
    }
}
