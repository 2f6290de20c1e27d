// The massive bodies at any date, from the buffer that a Perturbers describes.
#pragma once

#include "backends/kernels/orbits/body_states.h"
#include "backends/kernels/orbits/perturbers.h"

FUNCTION GLOBAL const MassiveBody *massiveBody(GLOBAL const double *planets, int rank)
{
    return (GLOBAL const MassiveBody *)planets + rank;
}

FUNCTION GLOBAL const double *segmentBoundaries(Perturbers perturbers, GLOBAL const double *planets)
{
    return (GLOBAL const double *)massiveBody(planets, perturbers.bodies);
}

FUNCTION GLOBAL const double *segmentTerms(Perturbers perturbers, GLOBAL const double *planets,
                                           int segment, int body)
{
    return segmentBoundaries(perturbers, planets) + perturbers.segments + 1
           + ((ulong)segment * (perturbers.bodies + ExtraRanks) + body) * 3 * SegmentTerms;
}

/// The clock at the start of a block of the leg.
FUNCTION double clockOfBlock(Perturbers perturbers, int block)
{
    return perturbers.direction
           * (perturbers.tableStart + block * BlockSteps * perturbers.quietDays);
}

/// Where a body is to stop: at `end`, or a scout at the end of its own last block.
FUNCTION double stopOf(Perturbers perturbers, int isScout, uint flags, double end)
{
    return isScout ? clockOfBlock(perturbers, (int)(flags >> BodyScoutEndShift)) : end;
}

/// Whether the segment that integration enters from `clock` lies after the boundary.
FUNCTION int liesAfter(Perturbers perturbers, double boundary, double clock)
{
    return perturbers.direction > 0 ? boundary <= clock : boundary < clock;
}

/// The segment that integration enters from `clock`.
FUNCTION int findSegment(Perturbers perturbers, GLOBAL const double *planets, double clock)
{
    GLOBAL const double *boundaries = segmentBoundaries(perturbers, planets);
    int low = 0;
    int high = perturbers.segments;
    // Mostly they are all as long.
    const double place = (clock - boundaries[0]) / (boundaries[1] - boundaries[0]);
    if (place > 0 && place < high) {
        const int guess = (int)place - (perturbers.direction < 0 && (int)place == place);
        if (liesAfter(perturbers, boundaries[guess], clock)
            && !liesAfter(perturbers, boundaries[guess + 1], clock))
            return guess;
    }
    while (high - low > 1) {
        const int middle = (low + high) / 2;
        if (liesAfter(perturbers, boundaries[middle], clock))
            low = middle;
        else
            high = middle;
    }
    return low;
}

/// The state `later` days after `clock`. The two stay apart so that the small one keeps its digits.
FUNCTION void stateOnSegment(Perturbers perturbers, GLOBAL const double *planets, int segment,
                             int body, double clock, double later, double *position,
                             double *velocity)
{
    GLOBAL const double *boundaries = segmentBoundaries(perturbers, planets) + segment;
    GLOBAL const double *terms = segmentTerms(perturbers, planets, segment, body);
    const double scale = 2 / (boundaries[1] - boundaries[0]);
    const double tau = ((clock - boundaries[0]) + later) * scale - 1;
    UNROLL
    for (int a = 0; a < 3; ++a) {
        double value = 0;
        double slope = 0;
        for (int power = SegmentTerms - 1; power >= 0; --power) {
            slope = slope * tau + value;
            value = value * tau + terms[a * SegmentTerms + power];
        }
        position[a] = value;
        velocity[a] = slope * scale;
    }
}

FUNCTION void massiveState(Perturbers perturbers, GLOBAL const double *planets, int body,
                           double clock, double later, double *position, double *velocity)
{
    stateOnSegment(perturbers, planets, findSegment(perturbers, planets, clock + later), body,
                   clock, later, position, velocity);
}
