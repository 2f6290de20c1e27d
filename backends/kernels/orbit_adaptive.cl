// The adaptive tier. The CPU takes the nodes of a step in vectors of VECTOR_LANES.
#include "backends/kernels/orbits/adaptive_step.h"

/// Carries the queued bodies, each from its own clock, towards `end`.
KERNEL(advanceAdaptiveBodies, GLOBAL double *states, uint pitch, GLOBAL const uint *queue,
       uint offset, uint queued, GLOBAL const double *RESTRICT planets,
       GLOBAL const NodeEntry *RESTRICT table, Sky sky, GLOBAL const double *RESTRICT forces,
       int forceRows, double tolerance, double end)
{
    FOR_EACH_ITEM (i, queued) {
        const uint body = queue[offset + i];
        Mover mover = loadMover(states, pitch, body);
        const Surroundings around = {sky, planets, table,
                                     findForce(forces, forceRows, body, mover.flags), tolerance};
        for (int tries = 0; tries < TRIES_IN_A_LAUNCH && hasFurtherToGo(&mover, sky.direction, end);
             ++tries) {
            Step step;
            if (tryStep(&around, &mover, end, &step))
                finishStep(&step, &mover);
        }
        storeMover(states, pitch, body, &mover);
    }
}
