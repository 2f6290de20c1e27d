// Monte Carlo: draws clones of an orbit, and adds up what becomes of them.
#include "backends/kernels/orbits/body_states.h"
#include "backends/kernels/orbits/clones.h"
#include "backends/kernels/orbits/kepler.h"
#include "backends/kernels/orbits/perturbers.h"

#define FULL_TURN 6.283185307179586

/// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), with the key (seed, 0).
FUNCTION void philox(uint seed, uint *words)
{
    for (uint round = 0; round < 10; ++round) {
        const uint first = mulHigh(0xCD9E8D57U, words[2]) ^ words[1] ^ (seed + round * 0x9E3779B9U);
        words[1] = 0xCD9E8D57U * words[2];
        words[2] = mulHigh(0xD2511F53U, words[0]) ^ words[3] ^ (round * 0xBB67AE85U);
        words[3] = 0xD2511F53U * words[0];
        words[0] = first;
    }
}

/// Between 0 and 1, and neither.
FUNCTION double uniformOf(uint high, uint low)
{
    return ((double)((ulong)high << 20 | low >> 12) + 0.5) * (1.0 / 4503599627370496.0);
}

/// Box and Muller's method gives the deviates in pairs. Clone 0 is the nominal orbit.
FUNCTION void drawParameters(GLOBAL const CloneModel *model, uint clone, double *values)
{
    for (int p = 0; p < CloneParameters; ++p)
        values[p] = 0;
    for (int draw = 0; clone > 0 && draw < model->draws; draw += 2) {
        uint words[4] = {clone, (uint)draw / 2, 0, 0};
        philox(model->seed, words);
        const double length = sqrt(-2 * log(uniformOf(words[0], words[1])));
        const double angle = FULL_TURN * uniformOf(words[2], words[3]);
        const double first = length * cos(angle);
        const double second = length * sin(angle);
        for (int p = 0; p < CloneParameters; ++p)
            values[p] += model->factor[draw][p] * first + model->factor[draw + 1][p] * second;
    }
    for (int p = 0; p < CloneParameters; ++p)
        values[p] += model->nominal[p];
}

/// On the elements' own axes. Returns whether they describe an orbit. An eccentricity under 0 goes
/// on smoothly through the circle, so that a nearly round orbit loses no clones.
FUNCTION int stateOfElements(int kind, const double *values, double gm, double *x, double *v)
{
    if (kind == CloneCartesian) {
        for (int a = 0; a < 3; ++a) {
            x[a] = values[a];
            v[a] = values[3 + a];
        }
        return 1;
    }
    double e = values[1];
    double inclination = values[2];
    double node = values[3];
    double argument = values[4];
    double anomaly = values[5];
    if (kind == CloneEquinoctial) {
        const double longitude = atan2(values[1], values[2]);
        e = hypot(values[1], values[2]);
        inclination = 2 * atan(hypot(values[3], values[4]));
        node = atan2(values[3], values[4]);
        argument = longitude - node;
        anomaly -= longitude;
    }
    const double q = kind == CloneCometary ? values[0] : values[0] * (1 - e);
    if (!(q > 0 && e > -1))
        return 0;
    const double axis = fabs(values[0]);
    const double days = kind == CloneCometary ? -values[5] : anomaly * axis * sqrt(axis / gm);
    const double toNode[3] = {cos(node), sin(node), 0};
    const double ahead[3] = {-toNode[1] * cos(inclination), toNode[0] * cos(inclination),
                             sin(inclination)};
    const double cosine = cos(argument);
    const double sine = sin(argument);
    for (int a = 0; a < 3; ++a) {
        x[a] = q * (cosine * toNode[a] + sine * ahead[a]);
        v[a] = sqrt(gm * (1 + e) / q) * (cosine * ahead[a] - sine * toNode[a]);
    }
    driftOnConic(gm, gm * (1 - e) / q, days, x, v);
    return 1;
}

FUNCTION void turnToEquator(GLOBAL const CloneModel *model, double *vector)
{
    const double y = vector[1];
    vector[1] = model->cosineOfObliquity * y - model->sineOfObliquity * vector[2];
    vector[2] = model->sineOfObliquity * y + model->cosineOfObliquity * vector[2];
}

/// Fills the whole pitch: with `count` clones from `first` on, and then with bodies that have
/// ended.
KERNEL(drawClones, GLOBAL const CloneModel *model, CentralBody sun, uint first, uint count,
       GLOBAL double *states, uint pitch, GLOBAL MarsdenForce *forces, int forceRows)
{
    FOR_EACH_ITEM (i, pitch) {
        double p[CloneParameters];
        double x[3] = {0, 0, 0};
        double v[3] = {0, 0, 0};
        drawParameters(model, first + i, p);
        const int isOrbit = i < count && stateOfElements(model->kind, p, sun.gm, x, v);
        turnToEquator(model, x);
        turnToEquator(model, v);
        for (int a = 0; a < 3; ++a) {
            STATE_AT(states, pitch, PlanePosition + a, i) = sun.position[a] + x[a];
            STATE_AT(states, pitch, PlaneVelocity + a, i) = sun.velocity[a] + v[a];
        }
        STATE_AT(states, pitch, PlaneClock, i) = 0;
        FLAGS_AT(states, pitch, i) =
            !isOrbit ? (uint)BodyLost : (model->hasForce ? (uint)BodyNonGravitational : 0U);
        if (i < (uint)forceRows) {
            const MarsdenForce force = {p[6],  p[7],  p[8],  p[9],  p[10], p[11],
                                        p[12], p[13], p[14], p[15], i,     0};
            forces[i] = force;
        }
    }
}

FUNCTION double lengthOf(GLOBAL const double *vector)
{
    return sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
}

FUNCTION void addToTally(GLOBAL const ApproachRecord *record, double gm, double unitsPerAu,
                         PassTally *tally)
{
    const double distance = lengthOf(record->position);
    const ulong units = (ulong)(distance * unitsPerAu + 0.5);
    const ulong high = units >> DistanceBits / 2;
    const ulong low = units - (high << DistanceBits / 2);
    tally->passes += 1;
    tally->impacts += (uint)record->isImpact;
    tally->least = min(tally->least, units);
    tally->distances += units;
    tally->squares[0] += low * low;
    tally->squares[1] += low * high;
    tally->squares[2] += high * high;
    tally->times += (ulong)((record->clock - tally->day) * (1 << FractionBits));
    const double speed = lengthOf(record->velocity);
    const double excess = speed * speed - 2 * gm / distance;
    if (excess > 0) {
        tally->unbound += 1;
        tally->speeds += (ulong)(sqrt(excess) * (1 << FractionBits));
    }
}

/// Turns each run of records into a tally for each target and day in it, and copies to `kept` those
/// that the host wants whole. Neither list gets longer than `count`.
KERNEL(tallyPasses, GLOBAL const ApproachRecord *records, uint count, TallyRules rules,
       GLOBAL const double *targetGms, GLOBAL PassTally *tallies, GLOBAL ApproachRecord *kept,
       GLOBAL uint *counters)
{
    FOR_EACH_ITEM (run, (count + TallyRun - 1) / TallyRun) {
        // Each turn adds up one key, and finds the next higher. No record has the key 0.
        const ulong none = ~(ulong)0;
        for (ulong key = 0, next = none; key != none; key = next, next = none) {
            PassTally tally = {0, 0, 0, 0, 0, none, 0, {0, 0, 0}, 0, 0};
            for (uint i = run * TallyRun; i < min(count, (run + 1) * (uint)TallyRun); ++i) {
                GLOBAL const ApproachRecord *record = records + i;
                // An impact on the way from the epoch counts too.
                const double first =
                    record->isImpact ? fmin(rules.firstClock, 0.0) : rules.firstClock;
                const double last = record->isImpact ? fmax(rules.lastClock, 0.0) : rules.lastClock;
                if (record->body < 0 || record->clock < first || record->clock > last)
                    continue;
                const int day = (int)floor(record->clock);
                const ulong own = (ulong)(record->target + 1) << 32 | (uint)day;
                next = own > key ? min(next, own) : next;
                if (own != key)
                    continue;
                tally.target = record->target;
                tally.day = day;
                addToTally(record, targetGms[record->target], rules.unitsPerAu, &tally);
                if (record->isImpact || record->body < rules.keptBodies)
                    kept[atomicAddUint(&counters[CloneKept], 1U)] = *record;
            }
            if (tally.passes > 0)
                tallies[atomicAddUint(&counters[CloneTallies], 1U)] = tally;
        }
    }
}

/// Counts the clones that were lost on the way to `end`, and those that struck each massive body.
KERNEL(countEndedClones, GLOBAL double *states, uint pitch, uint count, double end,
       GLOBAL uint *counters)
{
    FOR_EACH_ITEM (i, count) {
        const uint flags = FLAGS_AT(states, pitch, i);
        if ((flags & BodyEnded) && fabs(STATE_AT(states, pitch, PlaneClock, i)) <= fabs(end))
            atomicAddUint(&counters[flags & BodyImpact ? CloneStruck + (flags >> BodyStruckShift)
                                                       : (uint)CloneLost],
                          1U);
    }
}
