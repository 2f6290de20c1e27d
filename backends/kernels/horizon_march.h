// How high the ground stands along a line of sight, on a curved body: the one traversal behind
// skylines, visibility, hours of sun and shadows. It is a branch and bound over the greatest
// heights of ever larger squares, as in Tevs, Ihrke and Seidel's maximum mipmaps (2008).
//
// Before including this, a program defines how its heights are reached:
//
//   typedef struct { ... } HorizonGround;
//   // The height at a place of which at least one coordinate is whole. NaN hides nothing.
//   FUNCTION Real horizonHeight(const HorizonGround *ground, Real column, Real row);
//   // No less than any height from (column, row) to (column + 2^level, row + 2^level). The square
//   // may overhang the grid. `level` is from HORIZON_LEAST_LEVEL to the leg's topLevel.
//   FUNCTION Real horizonTop(const HorizonGround *ground, Whole level, Real column, Real row);
//
// A slope is the tangent of an altitude. A distance is R tan(angle at the body's centre), which is
// the distance in the eye's level plane of the line from the centre through a place.
#pragma once

#include "backends/kernels/gang.h"

enum { HORIZON_LEAST_LEVEL = 2 };

typedef struct {
    Real height;    // above the datum, like the ground's
    Real curvature; // 1 / R; 0 is a flat world
} HorizonEye;

// A part of a line of sight that is straight on one grid.
typedef struct {
    Real column; // where it would be at distance 0
    Real row;
    Real columnsPerMetre;
    Real rowsPerMetre;
    Real nearMetres; // above 0
    Real farMetres;
    Real highest; // of all the ground that it crosses
    int topLevel;
} HorizonLeg;

// (R + eye) (sec - 1), by a series that holds to 30 degrees.
FUNCTION Real horizonDrop(HorizonEye eye, Real metres)
{
    const Real angle = metres * eye.curvature;
    const Real q = angle * angle;
    return (1.0f + eye.height * eye.curvature) * metres * angle
           * (0.5f + q * (-0.125f + q * (0.0625f - 0.032f * q)));
}

// The slope at which the eye sees the limb of a smooth body whose ground has this height.
FUNCTION Real horizonDip(HorizonEye eye, Real height)
{
    const Real above = max(eye.height - height, 0.0f) * eye.curvature;
    const Real ratio = above / (1.0f + height * eye.curvature);
    return -sqrt(ratio * (2.0f + ratio));
}

// The greater of `slope` and that of ground of this height at this distance.
FUNCTION Real horizonRaised(HorizonEye eye, Real slope, Real height, Real metres)
{
    const Real seen = (height - eye.height - horizonDrop(eye, metres))
                      / (metres * (1.0f + height * eye.curvature));
    return CHOOSE(seen > slope, seen, slope);
}

// Whether ground up to `top` stays under the line of this slope between two distances.
FUNCTION Truth horizonClears(HorizonEye eye, Real slope, Real top, Real from, Real to)
{
    // The line is nearest the ground where it is level with it.
    const Real level = -slope / max(eye.curvature, 1e-20f);
    const Real metres = min(max(level, from), to);
    return top - eye.height - horizonDrop(eye, metres)
           <= slope * metres * (1.0f + top * eye.curvature);
}

// The part of a leg that lies between the first sample and (lastColumn, lastRow).
FUNCTION HorizonLeg horizonClipped(HorizonLeg leg, Real lastColumn, Real lastRow)
{
    const Real perColumn =
        1.0f / CHOOSE(fabs(leg.columnsPerMetre) > 1e-20f, leg.columnsPerMetre, 1e-20f);
    const Real perRow = 1.0f / CHOOSE(fabs(leg.rowsPerMetre) > 1e-20f, leg.rowsPerMetre, 1e-20f);
    const float slack = 0.001f;
    const Real left = (-slack - leg.column) * perColumn;
    const Real right = (lastColumn + slack - leg.column) * perColumn;
    const Real upper = (-slack - leg.row) * perRow;
    const Real lower = (lastRow + slack - leg.row) * perRow;
    leg.nearMetres = max(leg.nearMetres, max(min(left, right), min(upper, lower)));
    leg.farMetres = min(leg.farMetres, min(max(left, right), max(upper, lower)));
    return leg;
}

// The greatest slope of the ground along a leg, or `slope` if none is greater. It stops at the
// first that passes `ceiling`, so with both the Sun's slope, a greater result is a shadow.
// The ground is read where the leg crosses each column, or each row if it crosses more of those.
FUNCTION Real steepestSlope(const HorizonGround *ground, HorizonEye eye, HorizonLeg leg, Real slope,
                            Real ceiling)
{
    leg.farMetres =
        CHOOSE(slope > 0.0f, min(leg.farMetres, 1.02f * (leg.highest - eye.height) / slope),
               leg.farMetres);
    const Truth isOpen = leg.nearMetres <= leg.farMetres && slope <= ceiling;
    if (!ANY(isOpen))
        return slope;

    const Truth byColumns = fabs(leg.columnsPerMetre) >= fabs(leg.rowsPerMetre);
    const Real rate = CHOOSE(byColumns, leg.columnsPerMetre, leg.rowsPerMetre);
    const Real stepMetres = 1.0f / fabs(rate);
    const Real forward = CHOOSE(rate > 0.0f, 1.0f, -1.0f);
    const Real entry = CHOOSE(byColumns, leg.column, leg.row) + rate * leg.nearMetres;
    const Real whole = forward * ceil(forward * entry);
    const Real firstMetres = leg.nearMetres + fabs(whole - entry) * stepMetres;
    const Real column = CHOOSE(byColumns, whole, leg.column + leg.columnsPerMetre * firstMetres);
    const Real row = CHOOSE(byColumns, leg.row + leg.rowsPerMetre * firstMetres, whole);
    const Real columnStep = CHOOSE(byColumns, forward, leg.columnsPerMetre * stepMetres);
    const Real rowStep = CHOOSE(byColumns, leg.rowsPerMetre * stepMetres, forward);
    const Real lastStep = CHOOSE(isOpen, floor((leg.farMetres - firstMetres) * fabs(rate)), -1.0f);

    // Up a hillside each sample is the steepest so far. A look ahead lets most be skipped.
    for (Real step = lastStep; ANY(step >= 8.0f && slope < ceiling); step = floor(0.6f * step)) {
        const Real height = horizonHeight(ground, column + step * columnStep, row + step * rowStep);
        slope = CHOOSE(step >= 8.0f,
                       horizonRaised(eye, slope, height, firstMetres + step * stepMetres), slope);
    }

    Whole level = CHOOSE(firstMetres < 8.0f * stepMetres, 0, min(6, leg.topLevel));
    for (Real step = 0.0f; ANY(step <= lastStep && slope <= ceiling);) {
        const Truth isGoing = step <= lastStep && slope <= ceiling;
        const Truth isHigh = isGoing && level >= HORIZON_LEAST_LEVEL;
        if (ANY(isHigh)) {
            const Real run = asReal(1 << level);
            const Real metres = firstMetres + step * stepMetres;
            const Real top = horizonTop(ground, CHOOSE(isHigh, level, leg.topLevel),
                                        column + step * columnStep + min(run * columnStep, 0.0f),
                                        row + step * rowStep + min(run * rowStep, 0.0f));
            const Truth clears =
                isHigh && horizonClears(eye, slope, top, metres, metres + run * stepMetres);
            step += CHOOSE(clears, run, 0.0f);
            level = CHOOSE(clears, min(level + 1, leg.topLevel), level - toWhole(isHigh));
        }
        const Truth isLow = isGoing && level < HORIZON_LEAST_LEVEL;
        if (ANY(isLow)) {
            UNROLL
            for (int i = 0; i < 1 << HORIZON_LEAST_LEVEL; ++i) {
                const Real at = min(step + asReal(i), lastStep);
                const Real height =
                    horizonHeight(ground, column + at * columnStep, row + at * rowStep);
                slope = CHOOSE(
                    isLow, horizonRaised(eye, slope, height, firstMetres + at * stepMetres), slope);
            }
            step += CHOOSE(isLow, asReal(1 << HORIZON_LEAST_LEVEL), 0.0f);
            level = CHOOSE(isLow, HORIZON_LEAST_LEVEL, level);
        }
    }
    return slope;
}
