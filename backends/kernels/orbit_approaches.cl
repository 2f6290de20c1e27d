// Close approaches, as roots of the range rate on each adaptive step's polynomial. It is a program
// of its own so that only a search waits for its build. The CPU uses vectors of VECTOR_WIDTH.
#define BUILD_FOR_EACH_VECTOR_WIDTH
#include "backends/kernels/orbits/adaptive_step.h"

/// A solved step as a polynomial on -1 to 1, and the body that it is measured from.
typedef struct {
    double terms[3][SegmentTerms];
    double clock;
    double days;
    int target;
} Path;

FUNCTION void tracePath(const Particle *particle, Step *step, int target, Path *path)
{
    FOR_AXES (a) {
        for (int power = 0; power < SegmentTerms; ++power) {
            double sum = 0;
            FOR_PACK (k)
                sum += gaussPowers[power][k] * PACK_AT(step->acceleration[a], k);
            path->terms[a][power] = step->days * step->days * sum;
        }
        path->terms[a][0] += particle->position[a] + step->days / 2 * particle->velocity[a];
        path->terms[a][1] += step->days / 2 * particle->velocity[a];
    }
    path->clock = particle->clock;
    path->days = step->days;
    path->target = target;
}

/// Fills `record` for a state, and returns how fast the distance grows as integration goes on,
/// times the distance.
FUNCTION double rangeRate(const ForceField *field, int target, double clock, double later,
                          const double *position, const double *velocity, ApproachRecord *record)
{
    double place[3];
    double motion[3];
    massiveState(field->perturbers, field->planets, target, clock, later, place, motion);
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
    return field->perturbers.direction * rate;
}

FUNCTION double rangeRateOnPath(const ForceField *field, const Path *path, double fraction,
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
    return rangeRate(field, path->target, path->clock, fraction * path->days, position, velocity,
                     record);
}

typedef struct {
    int target;
    double within;
    GLOBAL ApproachRecord *records;
    GLOBAL uint *counter;
    uint capacity;
} Search;

FUNCTION int keepRecord(const Search *search, ApproachRecord record)
{
    const uint slot = atomicAddUint(search->counter, 1U);
    if (slot < search->capacity)
        search->records[slot] = record;
    return slot < search->capacity;
}

/// The least distance between two fractions of the step, where the range rate changes sign.
FUNCTION void bisectPath(const ForceField *field, const Path *path, double low, double high,
                         ApproachRecord *record)
{
    for (int halving = 0; halving < 36; ++halving) {
        const double middle = (low + high) / 2;
        if (rangeRateOnPath(field, path, middle, record) < 0)
            low = middle;
        else
            high = middle;
    }
}

/// Records what the step from `start` to `end` holds. Returns whether there was room.
FUNCTION int searchStep(const ForceField *field, const Search *search, int body,
                        const Particle *start, Step *step, const Particle *end)
{
    // The ends come from the states, so that two steps agree on the instant that they share.
    ApproachRecord record = {0, 0, 0, body, 1};
    const double last =
        rangeRate(field, search->target, end->clock, 0, end->position, end->velocity, &record);
    int isKept = step->struck != search->target || keepRecord(search, record);
    record.isImpact = 0;
    const double endDistance = record.distance;
    double before = rangeRate(field, search->target, start->clock, 0, start->position,
                              start->velocity, &record);
    // A step moves little further than the two are apart, so near its middle is near an end.
    if (fmin(endDistance, record.distance) > 4 * search->within)
        return isKept;

    Path path;
    tracePath(start, step, search->target, &path);
    for (int part = 1; part <= NodeCount; ++part) {
        const double high = (double)part / (double)NodeCount;
        const double now = part < NodeCount ? rangeRateOnPath(field, &path, high, &record) : last;
        if (before < 0 && now >= 0) {
            bisectPath(field, &path, high - 1 / (double)NodeCount, high, &record);
            if (record.distance <= search->within)
                isKept &= keepRecord(search, record);
        }
        before = now;
    }
    return isKept;
}

/// Like advanceAdaptiveBodies, and records each least distance from `target` under `within`. A body
/// that finds `records` full stops before that step, and so may record an approach twice.
KERNEL(findCloseApproaches, GLOBAL double *states, uint pitch, GLOBAL const uint *queue,
       int mostTries, uint queued, GLOBAL const double *RESTRICT planets,
       GLOBAL const NodeEntry *RESTRICT table, Perturbers perturbers,
       GLOBAL const MarsdenForce *RESTRICT forces, int forceRows, double tolerance, double end,
       int target, double within, GLOBAL ApproachRecord *records, GLOBAL uint *counter,
       uint capacity)
{
    FOR_EACH_ITEM (i, queued) {
        const uint body = queue[i];
        Particle particle = loadParticle(states, pitch, body);
        const ForceField field = {perturbers, planets, table,
                                  findForce(forces, forceRows, body, particle.flags), tolerance};
        const Search search = {target, within, records, counter, capacity};
        for (int tries = 0;
             tries < mostTries && hasFurtherToGo(&particle, perturbers.direction, end); ++tries) {
            Step step;
            Particle after = particle;
            if (tryStep(&field, &after, end, &step)) {
                finishStep(&step, &after);
                if (!searchStep(&field, &search, (int)body, &particle, &step, &after))
                    break;
            }
            particle = after;
        }
        storeParticle(states, pitch, body, &particle);
    }
}
