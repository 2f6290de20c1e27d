// Adaptive steps: each body takes its own, of 32 days / 2^level, on a grid that all share, so the
// planets at the nodes come from a table.
#pragma once

#include "backends/kernels/orbits/collocation.h"

/// Under this error ratio, 2^-16, a step twice as long would still be good.
#define DOUBLING_RATIO (1.0 / 65536)

FUNCTION int levelOf(uint flags)
{
    return (int)(flags >> BodyLevelShift & BodyLevelMask);
}

FUNCTION uint withLevel(uint flags, int level)
{
    return (flags & ~((uint)BodyLevelMask << BodyLevelShift)) | (uint)level << BodyLevelShift;
}

/// The longest step that the body's level and the grid allow, and that does not pass `end`.
/// Returns the level of its length.
FUNCTION int chooseStep(const ForceField *field, const Particle *particle, double end, Step *step)
{
    const Perturbers perturbers = field->perturbers;
    const double progressDays = perturbers.direction * particle->clock;
    const double last = perturbers.direction * end;
    int level = levelOf(particle->flags);
    step->wantedLevel = level;
    double days = (double)LongestAdaptiveDays / (double)(1L << level);
    step->row = -1;
    step->segment = 0;
    step->tauStart = 0;
    step->tauSpan = 0;
    step->struck = -1;
    if (perturbers.nodeRows > 0) {
        const double finest = (double)LongestAdaptiveDays / (1 << (TableLevels - 1));
        const double cells = (progressDays - perturbers.tableStart) * (1 / finest);
        const int cell = (int)cells;
        const int isOnGrid = progressDays == perturbers.tableStart + cell * finest;
        for (; level < TableLevels; ++level) {
            const int shift = TableLevels - 1 - level;
            if (isOnGrid && (cell & ((1 << shift) - 1)) == 0 && progressDays + days <= last) {
                const int place = (1 << level) - 1 + ((cell >> shift) & ((1 << level) - 1));
                const int row = (cell >> (TableLevels - 1)) * TableRowsOfLongest + place;
                requireNodeRow(perturbers, field->planets, row, field->table);
                step->row = row * (perturbers.bodies + ExtraRanks);
                step->days = perturbers.direction * days;
                step->endClock = perturbers.direction * (progressDays + days);
                return level;
            }
            if (level == TableLevels - 1)
                break;
            days /= 2;
        }
    }
    step->segment = findSegment(perturbers, field->planets, particle->clock);
    GLOBAL const double *bounds = segmentBoundaries(perturbers, field->planets) + step->segment;
    const double next = fmin(fmin((floor(progressDays / days) + 1) * days, last),
                             perturbers.direction > 0 ? bounds[1] : -bounds[0]);
    const double scale = 2 / (bounds[1] - bounds[0]);
    step->endClock = perturbers.direction * next;
    step->days = step->endClock - particle->clock;
    step->tauStart = (particle->clock - bounds[0]) * scale - 1;
    step->tauSpan = step->days * scale;
    return level;
}

/// Solves the next step and sets the level of the one after. Returns whether the step is good.
FUNCTION int tryStep(const ForceField *field, Particle *particle, double end, Step *step)
{
    const int level = chooseStep(field, particle, end, step);
    const double errorRatio = solveStep(field, particle, step);
    if (!(errorRatio <= 1)) {
        particle->flags = level < DeepestLevel ? withLevel(particle->flags, level + 1)
                                               : particle->flags | BodyLost;
        return 0;
    }
    if (errorRatio < DOUBLING_RATIO && level > 0 && level == levelOf(particle->flags))
        particle->flags = withLevel(particle->flags, level - 1);
    return 1;
}

/// Takes a body that has just gone under a surface back to where it did. The way is a few of the
/// shortest steps at most, over which the acceleration hardly changes.
FUNCTION void backToSurface(const ForceField *field, Step *step, Particle *particle)
{
    GLOBAL const MassiveBody *struck = massiveBody(field->planets, step->struck);
    double acceleration[3];
    FOR_AXES (a)
        acceleration[a] = lastOfPack(step->acceleration[a]);
    for (int turn = 0; turn < 2; ++turn) {
        double x[3];
        double v[3];
        massiveState(field->perturbers, field->planets, step->struck, particle->clock, 0, x, v);
        FOR_AXES (a) {
            x[a] = particle->position[a] - x[a];
            v[a] = particle->velocity[a] - v[a];
        }
        const double rate = stretchedDot(struck, x, v);
        const double speed2 = stretchedDot(struck, v, v);
        const double excess = stretchedDot(struck, x, x) - struck->radius * struck->radius;
        const double root = sqrt(fmax(rate * rate - speed2 * excess, 0.0));
        const double wanted = -(rate + field->perturbers.direction * root) / speed2;
        if (!(wanted * wanted * squareOf(acceleration) <= 0.01 * speed2))
            return;
        const double days = (particle->clock + wanted) - particle->clock;
        FOR_AXES (a) {
            particle->position[a] += days * (particle->velocity[a] + days / 2 * acceleration[a]);
            particle->velocity[a] += days * acceleration[a];
        }
        particle->clock += days;
    }
}

FUNCTION void finishStep(const ForceField *field, Step *step, Particle *particle)
{
    FOR_AXES (a) {
        const double place = sumOfPack(field->endPosition * step->acceleration[a]);
        const double motion = sumOfPack(field->endVelocity * step->acceleration[a]);
        particle->position[a] += step->days * (particle->velocity[a] + step->days * place);
        particle->velocity[a] += step->days * motion;
    }
    particle->clock = step->endClock;
    if (step->struck >= 0) {
        backToSurface(field, step, particle);
        particle->flags |=
            BodyImpact | (uint)massiveBody(field->planets, step->struck)->index << BodyStruckShift;
    }
}

FUNCTION Particle loadParticle(GLOBAL double *states, uint pitch, uint body)
{
    Particle particle;
    FOR_AXES (a) {
        particle.position[a] = STATE_AT(states, pitch, PlanePosition + a, body);
        particle.velocity[a] = STATE_AT(states, pitch, PlaneVelocity + a, body);
    }
    particle.clock = STATE_AT(states, pitch, PlaneClock, body);
    particle.flags = FLAGS_AT(states, pitch, body) & ~(uint)BodyQuiet;
    return particle;
}

FUNCTION void storeParticle(GLOBAL double *states, uint pitch, uint body, const Particle *particle)
{
    FOR_AXES (a) {
        STATE_AT(states, pitch, PlanePosition + a, body) = particle->position[a];
        STATE_AT(states, pitch, PlaneVelocity + a, body) = particle->velocity[a];
    }
    STATE_AT(states, pitch, PlaneClock, body) = particle->clock;
    FLAGS_AT(states, pitch, body) = particle->flags;
}

FUNCTION int hasFurtherToGo(const Particle *particle, double direction, double end)
{
    return direction * particle->clock < direction * end && !(particle->flags & BodyEnded);
}
