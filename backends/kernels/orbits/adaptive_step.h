// Adaptive steps: each body takes its own, of 32 days / 2^level, on a grid that all share, so the
// planets at the nodes come from a table.
#pragma once

#include "backends/kernels/orbits/collocation.h"

/// A launch gives a body this many tries, so that it stays short. The engine launches again.
#define TRIES_IN_A_LAUNCH 1024

FUNCTION int levelOf(uint flags)
{
    return (int)(flags >> BodyLevelShift & 255);
}

FUNCTION uint withLevel(uint flags, int level)
{
    return (flags & ~(255U << BodyLevelShift)) | (uint)level << BodyLevelShift;
}

/// The longest step that the body's level and the grid allow, and that does not pass `end`.
/// Returns the level of its length.
FUNCTION int chooseStep(const Surroundings *around, const Mover *mover, double end, Step *step)
{
    const Sky sky = around->sky;
    const double now = sky.direction * mover->clock;
    const double last = sky.direction * end;
    int level = levelOf(mover->flags);
    double days = (double)BlockDays / (double)(1L << level);
    step->row = -1;
    step->segment = 0;
    step->tauStart = 0;
    step->tauSpan = 0;
    step->struck = -1;
    if (sky.hasNodeTable) {
        const double finest = (double)BlockDays / (1 << (TableLevels - 1));
        const double cells = (now - sky.tableStart) * (1 / finest);
        const int cell = (int)cells;
        const int isOnGrid = now == sky.tableStart + cell * finest;
        for (; level < TableLevels; ++level) {
            const int shift = TableLevels - 1 - level;
            if (isOnGrid && (cell & ((1 << shift) - 1)) == 0 && now + days <= last) {
                const int place = (1 << level) - 1 + ((cell >> shift) & ((1 << level) - 1));
                step->row = ((cell >> (TableLevels - 1)) * StepsInTableBlock + place) * sky.bodies;
                step->days = sky.direction * days;
                step->endClock = sky.direction * (now + days);
                return level;
            }
            if (level == TableLevels - 1)
                break;
            days /= 2;
        }
    }
    step->segment = findSegment(sky, around->planets, mover->clock);
    GLOBAL const double *bounds = segmentBoundaries(sky, around->planets) + step->segment;
    const double next = fmin(fmin((floor(now / days) + 1) * days, last),
                             sky.direction > 0 ? bounds[1] : -bounds[0]);
    const double scale = 2 / (bounds[1] - bounds[0]);
    step->endClock = sky.direction * next;
    step->days = step->endClock - mover->clock;
    step->tauStart = (mover->clock - bounds[0]) * scale - 1;
    step->tauSpan = step->days * scale;
    return level;
}

/// Solves the next step and sets the level of the one after. Returns whether the step is good.
FUNCTION int tryStep(const Surroundings *around, Mover *mover, double end, Step *step)
{
    const int level = chooseStep(around, mover, end, step);
    const double load = solveStep(around, mover, step);
    if (!(load <= 1)) {
        mover->flags =
            level < DeepestLevel ? withLevel(mover->flags, level + 1) : mover->flags | BodyLost;
        return 0;
    }
    if (load < 1.0 / 65536 && level > 0 && level == levelOf(mover->flags))
        mover->flags = withLevel(mover->flags, level - 1);
    return 1;
}

FUNCTION void finishStep(Step *step, Mover *mover)
{
    FOR_AXES (a) {
        double place = 0;
        double motion = 0;
        FOR_PACK (k) {
            place += gaussEndPosition[k] * PACK_AT(step->acceleration[a], k);
            motion += gaussEndVelocity[k] * PACK_AT(step->acceleration[a], k);
        }
        mover->position[a] += step->days * (mover->velocity[a] + step->days * place);
        mover->velocity[a] += step->days * motion;
    }
    mover->clock = step->endClock;
    if (step->struck >= 0)
        mover->flags |= BodyImpact | (uint)step->struck << BodyStruckShift;
}

FUNCTION Mover loadMover(GLOBAL double *states, uint pitch, uint body)
{
    Mover mover;
    FOR_AXES (a) {
        mover.position[a] = STATE_AT(states, pitch, PlanePosition + a, body);
        mover.velocity[a] = STATE_AT(states, pitch, PlaneVelocity + a, body);
    }
    mover.clock = STATE_AT(states, pitch, PlaneClock, body);
    mover.flags = FLAGS_AT(states, pitch, body) & ~(uint)BodyQuiet;
    return mover;
}

FUNCTION void storeMover(GLOBAL double *states, uint pitch, uint body, const Mover *mover)
{
    FOR_AXES (a) {
        STATE_AT(states, pitch, PlanePosition + a, body) = mover->position[a];
        STATE_AT(states, pitch, PlaneVelocity + a, body) = mover->velocity[a];
    }
    STATE_AT(states, pitch, PlaneClock, body) = mover->clock;
    FLAGS_AT(states, pitch, body) = mover->flags;
}

/// `forces` has one row for each body with BodyNonGravitational, in order.
FUNCTION GLOBAL const double *findForce(GLOBAL const double *forces, int rows, uint body,
                                        uint flags)
{
    int low = 0;
    for (int high = flags & BodyNonGravitational ? rows : 0; high - low > 1;) {
        const int middle = (low + high) / 2;
        if (forces[middle * ForceRowSize] <= body)
            low = middle;
        else
            high = middle;
    }
    return forces + low * ForceRowSize + 1;
}

FUNCTION int hasFurtherToGo(const Mover *mover, double direction, double end)
{
    return direction * mover->clock < direction * end && !(mover->flags & BodyEnded);
}
