// Adaptive steps: each body takes its own, of 32 days / 2^level, on a grid that all share, so the
// planets at the nodes come from a table.
#pragma once

#include "backends/kernels/orbits/collocation.h"

/// Under this error ratio, 2^-16, a step twice as long would still be good.
#define DOUBLING_RATIO (1.0 / 65536)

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
FUNCTION int chooseStep(const ForceField *field, const Particle *particle, double end, Step *step)
{
    const Perturbers perturbers = field->perturbers;
    const double progressDays = perturbers.direction * particle->clock;
    const double last = perturbers.direction * end;
    int level = levelOf(particle->flags);
    double days = (double)BlockDays / (double)(1L << level);
    step->row = -1;
    step->segment = 0;
    step->tauStart = 0;
    step->tauSpan = 0;
    step->struck = -1;
    if (perturbers.hasNodeTable) {
        const double finest = (double)BlockDays / (1 << (TableLevels - 1));
        const double cells = (progressDays - perturbers.tableStart) * (1 / finest);
        const int cell = (int)cells;
        const int isOnGrid = progressDays == perturbers.tableStart + cell * finest;
        for (; level < TableLevels; ++level) {
            const int shift = TableLevels - 1 - level;
            if (isOnGrid && (cell & ((1 << shift) - 1)) == 0 && progressDays + days <= last) {
                const int place = (1 << level) - 1 + ((cell >> shift) & ((1 << level) - 1));
                step->row =
                    ((cell >> (TableLevels - 1)) * StepsInTableBlock + place) * perturbers.bodies;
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

FUNCTION void finishStep(Step *step, Particle *particle)
{
    FOR_AXES (a) {
        double place = 0;
        double motion = 0;
        FOR_PACK (k) {
            place += gaussEndPosition[k] * PACK_AT(step->acceleration[a], k);
            motion += gaussEndVelocity[k] * PACK_AT(step->acceleration[a], k);
        }
        particle->position[a] += step->days * (particle->velocity[a] + step->days * place);
        particle->velocity[a] += step->days * motion;
    }
    particle->clock = step->endClock;
    if (step->struck >= 0)
        particle->flags |= BodyImpact | (uint)step->struck << BodyStruckShift;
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

/// `forces` has one row for each body with BodyNonGravitational, in order.
FUNCTION GLOBAL const MarsdenForce *findForce(GLOBAL const MarsdenForce *forces, int rows,
                                              uint body, uint flags)
{
    int low = 0;
    for (int high = flags & BodyNonGravitational ? rows : 0; high - low > 1;) {
        const int middle = (low + high) / 2;
        if (forces[middle].body <= body)
            low = middle;
        else
            high = middle;
    }
    return forces + low;
}

FUNCTION int hasFurtherToGo(const Particle *particle, double direction, double end)
{
    return direction * particle->clock < direction * end && !(particle->flags & BodyEnded);
}
