// The adaptive tier: each body takes steps of its own, of 32 days / 2^level, on a grid that all
// share, so the planets at the nodes come from a table. The CPU is built for VECTOR_LANES.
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

/// A solved step as a polynomial on -1 to 1, and the body that it is measured from.
typedef struct {
    double terms[3][SegmentTerms];
    double clock;
    double days;
    int target;
} Path;

FUNCTION void tracePath(const Mover *mover, Step *step, int target, Path *path)
{
    FOR_AXES (a) {
        for (int power = 0; power < SegmentTerms; ++power) {
            double sum = 0;
            FOR_PACK (k)
                sum += gaussPowers[power][k] * PACK_AT(step->acceleration[a], k);
            path->terms[a][power] = step->days * step->days * sum;
        }
        path->terms[a][0] += mover->position[a] + step->days / 2 * mover->velocity[a];
        path->terms[a][1] += step->days / 2 * mover->velocity[a];
    }
    path->clock = mover->clock;
    path->days = step->days;
    path->target = target;
}

/// Fills `record` for a state, and returns how fast the distance grows as integration goes on,
/// times the distance.
FUNCTION double recession(const Surroundings *around, int target, double clock, double later,
                          const double *position, const double *velocity, ApproachRecord *record)
{
    double place[3];
    double motion[3];
    massiveState(around->sky, around->planets, target, clock, later, place, motion);
    double rate = 0;
    double distance2 = 0;
    double speed2 = 0;
    FOR_AXES (a) {
        const double x = position[a] - place[a];
        const double v = velocity[a] - motion[a];
        rate += x * v;
        distance2 += x * x;
        speed2 += v * v;
    }
    record->clock = clock + later;
    record->distance = sqrt(distance2);
    record->speed = sqrt(speed2);
    return around->sky.direction * rate;
}

FUNCTION double recessionOnPath(const Surroundings *around, const Path *path, double fraction,
                                ApproachRecord *record)
{
    double position[3];
    double velocity[3];
    FOR_AXES (a) {
        double value = 0;
        double slope = 0;
        for (int power = SegmentTerms - 1; power >= 0; --power) {
            slope = slope * (2 * fraction - 1) + value;
            value = value * (2 * fraction - 1) + path->terms[a][power];
        }
        position[a] = value;
        velocity[a] = 2 * slope / path->days;
    }
    return recession(around, path->target, path->clock, fraction * path->days, position, velocity,
                     record);
}

FUNCTION int keepRecord(GLOBAL ApproachRecord *records, GLOBAL uint *counter, uint capacity,
                        ApproachRecord record)
{
    const uint slot = atomicAddUint(counter, 1U);
    if (slot < capacity)
        records[slot] = record;
    return slot < capacity;
}

/// Like advanceAdaptiveBodies, and records each least distance from `target` under `within`. A body
/// that finds `records` full stops before that step, and so may record an approach twice.
KERNEL(findCloseApproaches, GLOBAL double *states, uint pitch, GLOBAL const uint *queue,
       uint offset, uint queued, GLOBAL const double *RESTRICT planets,
       GLOBAL const NodeEntry *RESTRICT table, Sky sky, GLOBAL const double *RESTRICT forces,
       int forceRows, double tolerance, double end, int target, double within,
       GLOBAL ApproachRecord *records, GLOBAL uint *counter, uint capacity)
{
    FOR_EACH_ITEM (i, queued) {
        const uint body = queue[offset + i];
        Mover mover = loadMover(states, pitch, body);
        const Surroundings around = {sky, planets, table,
                                     findForce(forces, forceRows, body, mover.flags), tolerance};
        ApproachRecord record = {0, 0, 0, (int)body, 0};
        for (int tries = 0; tries < TRIES_IN_A_LAUNCH && hasFurtherToGo(&mover, sky.direction, end);
             ++tries) {
            Step step;
            Mover after = mover;
            if (!tryStep(&around, &after, end, &step)) {
                mover = after;
                continue;
            }
            finishStep(&step, &after);

            // The ends come from the states, so that two steps agree on the instant they share.
            const double last =
                recession(&around, target, after.clock, 0, after.position, after.velocity, &record);
            int isKept = 1;
            if (step.struck == target) {
                record.isImpact = 1;
                isKept = keepRecord(records, counter, capacity, record);
                record.isImpact = 0;
            }
            const double endDistance = record.distance;
            double before =
                recession(&around, target, mover.clock, 0, mover.position, mover.velocity, &record);
            // A step moves less than the distance between the two, so both ends cannot be far.
            const int parts = fmin(endDistance, record.distance) < 4 * within ? NodeCount : 0;
            Path path;
            if (parts)
                tracePath(&mover, &step, target, &path);
            for (int part = 1; part <= parts; ++part) {
                double low = (part - 1.0) / parts;
                double high = (double)part / parts;
                const double now =
                    part < parts ? recessionOnPath(&around, &path, high, &record) : last;
                for (int halving = 0; halving < 36 && before < 0 && now >= 0; ++halving) {
                    const double middle = (low + high) / 2;
                    if (recessionOnPath(&around, &path, middle, &record) < 0)
                        low = middle;
                    else
                        high = middle;
                }
                if (before < 0 && now >= 0 && record.distance <= within)
                    isKept &= keepRecord(records, counter, capacity, record);
                before = now;
            }
            if (!isKept)
                break;
            mover = after;
        }
        storeMover(states, pitch, body, &mover);
    }
}
