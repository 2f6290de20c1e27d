// Close approaches, as roots of the range rate on an adaptive step's polynomial.
#pragma once

#include "backends/kernels/orbits/adaptive_step.h"

/// A step is short beside its distance from any body, so some node is within this many times the
/// least distance.
#define NODE_REACH 1.25
/// Within so many days the square of a distance is too nearly a parabola to hide a minimum.
#define PARABOLIC_DAYS 4

typedef struct {
    SearchLimits limits;
    GLOBAL const Target *targets;
    GLOBAL ApproachRecord *records;
    GLOBAL uint *counter;
    int body;
} Search;

/// A solved step, from `start` to `end`.
typedef struct {
    const Particle *start;
    const Particle *end;
    double days;
    double acceleration[3][NodeCount];
} Path;

/// Fills in `record` at a fraction of the step, and returns how fast the distance grows as
/// integration goes on, times the distance. The ends come from the states, so that two steps agree
/// on the instant that they share.
FUNCTION double rangeRateAt(const ForceField *field, const Path *path, int rank, double fraction,
                            ApproachRecord *record)
{
    const int isEnd = fraction == 1;
    const double clock = isEnd ? path->end->clock : path->start->clock;
    const double later = isEnd ? 0 : fraction * path->days;
    massiveState(field->perturbers, field->planets, rank, clock, later, record->position,
                 record->velocity);
    double place[3] = {0, 0, 0};
    double motion[3] = {0, 0, 0};
    const double tau = 2 * fraction - 1;
    for (int power = later == 0 ? -1 : SegmentTerms - 1; power >= 0; --power) {
        FOR_AXES (a) {
            double term = 0;
            FOR_PACK (k)
                term += gaussPowers[power][k] * path->acceleration[a][k];
            motion[a] = motion[a] * tau + place[a];
            place[a] = place[a] * tau + term;
        }
    }
    double rate = 0;
    FOR_AXES (a) {
        const double x = isEnd ? path->end->position[a] : path->start->position[a];
        const double v = isEnd ? path->end->velocity[a] : path->start->velocity[a];
        record->position[a] =
            (x - record->position[a]) + (later * v + path->days * path->days * place[a]);
        record->velocity[a] = (v - record->velocity[a]) + 2 * path->days * motion[a];
        rate += record->position[a] * record->velocity[a];
    }
    record->clock = clock + later;
    return field->perturbers.direction * rate;
}

/// Whether the range rate turns from negative between two fractions of the step. If so, `record`
/// is at the root, which the Illinois method finds.
FUNCTION int findLeastDistance(const ForceField *field, const Path *path, int rank, double low,
                               double high, ApproachRecord *record)
{
    double lowRate = 0;
    double highRate = 0;
    double fraction = high;
    int lastSide = 0;
    for (int turn = 0; turn < 64; ++turn) {
        const double rate = rangeRateAt(field, path, rank, fraction, record);
        const int side = rate < 0 ? -1 : 1;
        if (turn < 2 && side != 1 - 2 * turn)
            return 0;
        if (side < 0) {
            low = fraction;
            lowRate = rate;
            highRate *= side == lastSide ? 0.5 : 1;
        } else {
            high = fraction;
            highRate = rate;
            lowRate *= side == lastSide ? 0.5 : 1;
        }
        lastSide = side;
        const double next = turn == 0 ? low : low + (high - low) * lowRate / (lowRate - highRate);
        if (turn > 1 && fabs(next - fraction) < 1e-11)
            break;
        fraction = next;
    }
    return 1;
}

/// Judges by the nodes alone.
FUNCTION int mayHoldApproach(const ForceField *field, const Search *search, const Step *step,
                             int rank)
{
    Pack offset[3];
    bodyAtNodes(field, step, step->row >= 0, rank, offset);
    FOR_AXES (a)
        offset[a] = step->position[a] - offset[a];
    Pack square = dotPacks(offset, offset);
    const double reach = NODE_REACH * search->limits.within;
    double isNear = 0;
    FOR_OWN(k)
    isNear = OWN_AT(square, k) < reach * reach ? 1 : isNear;
    if (mostOverLanes(isNear) == 0)
        return 0;
    const double first = PACK_AT(square, 1) - PACK_AT(square, 0);
    const double last = PACK_AT(square, NodeCount - 1) - PACK_AT(square, NodeCount - 2);
    const int isSteady = 4 * first * last > fmax(first * first, last * last);
    return !isSteady || fabs(step->days) > PARABOLIC_DAYS;
}

/// Returns whether there was room. `record->previous` then names it.
FUNCTION int keepRecord(const Search *search, ApproachRecord *record)
{
    const uint slot = atomicAddUint(search->counter, 1U);
    if (slot >= search->limits.capacity)
        return 0;
    search->records[slot] = *record;
    record->previous = (int)slot;
    return 1;
}

/// Records all that the step from `start` to `end` holds, or if there is no room nothing. Returns
/// whether there was.
FUNCTION int searchStep(const ForceField *field, const Search *search, const Particle *start,
                        Step *step, const Particle *end)
{
    ApproachRecord record = {0, {0, 0, 0}, {0, 0, 0}, search->body, 0, step->struck >= 0, -1};
    int isKept = 1;
    int isSearched = 0;
    for (record.target = 0; record.target < search->limits.targets; ++record.target) {
        const int rank = search->targets[record.target].rank;
        if (record.isImpact ? rank != step->struck : !mayHoldApproach(field, search, step, rank))
            continue;
        isSearched = 1;
        Path path = {start, end, step->days, {{0}}};
        FOR_AXES (a) {
            FOR_PACK (k)
                path.acceleration[a][k] = PACK_AT(step->acceleration[a], k);
        }
        if (record.isImpact && PACK_LANE == 0) {
            rangeRateAt(field, &path, rank, 1, &record);
            isKept = keepRecord(search, &record);
        }
        for (int part = PACK_LANE; part < NodeCount && !record.isImpact; part += PACK_LANES) {
            const double share = 1 / (double)NodeCount;
            if (findLeastDistance(field, &path, rank, part * share, (part + 1) * share, &record)
                && squareOf(record.position) <= search->limits.within * search->limits.within)
                isKept &= keepRecord(search, &record);
        }
    }
    if (!isSearched || mostOverLanes(!isKept) == 0)
        return 1;
    for (int slot = record.previous; slot >= 0; slot = search->records[slot].previous)
        search->records[slot].body = -1;
    return 0;
}
