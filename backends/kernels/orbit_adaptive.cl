// The adaptive tier. The CPU takes the nodes of a step in vectors of VECTOR_WIDTH.
#define BUILD_FOR_EACH_VECTOR_WIDTH
#include "backends/kernels/orbits/adaptive_step.h"

/// Carries the queued bodies, each from its own clock, towards `end`.
KERNEL(advanceAdaptiveBodies, GLOBAL double *states, uint pitch, GLOBAL const uint *queue,
       int mostTries, uint queued, GLOBAL const double *RESTRICT planets,
       GLOBAL const NodeEntry *RESTRICT table, Perturbers perturbers,
       GLOBAL const MarsdenForce *RESTRICT forces, int forceRows, double tolerance, double end)
{
    FOR_EACH_ITEM (i, queued) {
        const uint body = queue[i];
        Particle particle = loadParticle(states, pitch, body);
        const ForceField field = {perturbers, planets, table,
                                  findForce(forces, forceRows, body, particle.flags), tolerance};
        for (int tries = 0;
             tries < mostTries && hasFurtherToGo(&particle, perturbers.direction, end); ++tries) {
            Step step;
            if (tryStep(&field, &particle, end, &step))
                finishStep(&step, &particle);
        }
        storeParticle(states, pitch, body, &particle);
    }
}
