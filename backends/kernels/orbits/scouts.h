// How the quiet tier takes part in a search for approaches. A body that may pass a target in some
// block sends out a scout: a copy of its state that the adaptive tier carries, and searches, up to
// the last such block of the leg. The body itself stays as it would be without a search.
#pragma once

#include "backends/kernels/orbits/fixed_step.h"

FUNCTION Pack squareFrom(StepEntry body, const Pack *position)
{
    Pack offset[3];
    FOR_AXES (a)
        offset[a] = position[a] - body.axis[a];
    return dotPacks(offset, offset);
}

/// The bodies that may come within reach of a target in a block. `row` and `states` are at its
/// start, and `position` and `velocity` at its end. A quiet path is near to the cubic through both.
FUNCTION uint membersNearTargets(Perturbers perturbers, GLOBAL const StepEntry *RESTRICT row,
                                 SearchLimits search, GLOBAL const Target *RESTRICT targets,
                                 GLOBAL double *states, uint pitch, uint first,
                                 const Pack *position, const Pack *velocity)
{
    Pack startVelocity[3];
    loadVector(states, pitch, PlaneVelocity, first, startVelocity);
    const Pack stepTravel =
        (0.6 * perturbers.quietDays) * (roughLength(startVelocity) + roughLength(velocity));
    uint near = 0;
    for (int i = 0; i < search.targets; ++i) {
        const Target target = targets[i];
        const Pack travel = stepTravel + target.stepTravel;
        Pack reach = search.within + (double)BlockSteps * travel;
        const uint possible = membersWithin(
            squareFrom(row[BlockSteps * perturbers.rowEntries + target.rank], position),
            reach * reach);
        if (!possible)
            continue;

        const double days = perturbers.direction * (double)BlockSteps * perturbers.quietDays;
        Pack start[3];
        Pack turn[3];
        loadVector(states, pitch, PlanePosition, first, start);
        FOR_AXES (a)
            turn[a] = velocity[a] - startVelocity[a];
        // The cubic's error is less than what that change of velocity gives in a day.
        reach = search.within + 0.5 * travel + roughLength(turn);
        for (int step = 0; step <= BlockSteps; ++step) {
            const double t = step * (1.0 / (double)BlockSteps);
            Pack place[3];
            FOR_AXES (a) {
                place[a] = start[a] + (t * t * (3 - 2 * t)) * (position[a] - start[a])
                           + (days * t * (1 - t)) * ((1 - t) * startVelocity[a] - t * velocity[a]);
            }
            near |=
                possible
                & membersWithin(squareFrom(row[step * perturbers.rowEntries + target.rank], place),
                                reach * reach);
        }
    }
    return near;
}

/// `states` are still at the start of `block`.
FUNCTION void sendScouts(GLOBAL double *states, GLOBAL double *scouts, uint pitch, uint first,
                         uint members, int block)
{
    for (int k = 0; members >> k; ++k) {
        if (!(members >> k & 1))
            continue;
        uint flags = FLAGS_AT(scouts, pitch, first + k);
        if (flags >> BodyScoutEndShift == 0) {
            flags = FLAGS_AT(states, pitch, first + k);
            for (int plane = 0; plane <= PlaneClock; ++plane)
                STATE_AT(scouts, pitch, plane, first + k) =
                    STATE_AT(states, pitch, plane, first + k);
        }
        FLAGS_AT(scouts, pitch, first + k) =
            (flags & ((1U << BodyScoutEndShift) - 1)) | (uint)(block + 1) << BodyScoutEndShift;
    }
}
