// How high the ground stands along a line of sight, on a curved body: the one traversal behind
// skylines, visibility, hours of sun and shadows. It is a branch and bound over the greatest
// heights of ever larger squares, as in Tevs, Ihrke and Seidel's maximum mipmaps (2008).
//
// Before including this, a program defines how its heights are reached:
//
//   typedef struct { ... } HorizonGround;
//   // The height at a place of which at least one coordinate is whole. NaN hides nothing.
//   FUNCTION float horizonHeight(const HorizonGround *ground, float column, float row);
//   // No less than any height from (column, row) to (column + 2^level, row + 2^level). The square
//   // may overhang the grid. `level` is from HORIZON_LEAST_LEVEL to the leg's topLevel.
//   FUNCTION float horizonTop(const HorizonGround *ground, int level, float column, float row);
//
// A slope is the tangent of an altitude. A distance is R tan(angle at the body's centre), which is
// the distance in the eye's level plane of the line from the centre through a place.
#pragma once

enum { HORIZON_LEAST_LEVEL = 2 };

typedef struct {
    float height;    // above the datum, like the ground's
    float curvature; // 1 / R; 0 is a flat world
} HorizonEye;

// A part of a line of sight that is straight on one grid.
typedef struct {
    float column; // where it would be at distance 0
    float row;
    float columnsPerMetre;
    float rowsPerMetre;
    float nearMetres; // above 0
    float farMetres;
    float highest; // of all the ground that it crosses
    int topLevel;
} HorizonLeg;

// (R + eye) (sec - 1), by a series that holds to 30 degrees.
FUNCTION float horizonDrop(HorizonEye eye, float metres)
{
    const float angle = metres * eye.curvature;
    const float q = angle * angle;
    return (1.0f + eye.height * eye.curvature) * metres * angle
           * (0.5f + q * (-0.125f + q * (0.0625f - 0.032f * q)));
}

// The slope at which the eye sees the limb of a smooth body whose ground has this height.
FUNCTION float horizonDip(HorizonEye eye, float height)
{
    const float above = max(eye.height - height, 0.0f) * eye.curvature;
    const float ratio = above / (1.0f + height * eye.curvature);
    return -sqrt(ratio * (2.0f + ratio));
}

// The greater of `slope` and that of ground of this height at this distance.
FUNCTION float horizonRaised(HorizonEye eye, float slope, float height, float metres)
{
    const float seen = (height - eye.height - horizonDrop(eye, metres))
                       / (metres * (1.0f + height * eye.curvature));
    return seen > slope ? seen : slope;
}

// Whether ground up to `top` stays under the line of this slope between two distances.
FUNCTION int horizonClears(HorizonEye eye, float slope, float top, float from, float to)
{
    // The line is nearest the ground where it is level with it.
    const float level = -slope / max(eye.curvature, 1e-20f);
    const float metres = min(max(level, from), to);
    return top - eye.height - horizonDrop(eye, metres)
           <= slope * metres * (1.0f + top * eye.curvature);
}

// The part of a leg that lies between the first sample and (lastColumn, lastRow).
FUNCTION HorizonLeg horizonClipped(HorizonLeg leg, float lastColumn, float lastRow)
{
    const float perColumn =
        1.0f / (fabs(leg.columnsPerMetre) > 1e-20f ? leg.columnsPerMetre : 1e-20f);
    const float perRow = 1.0f / (fabs(leg.rowsPerMetre) > 1e-20f ? leg.rowsPerMetre : 1e-20f);
    const float slack = 0.001f;
    const float left = (-slack - leg.column) * perColumn;
    const float right = (lastColumn + slack - leg.column) * perColumn;
    const float upper = (-slack - leg.row) * perRow;
    const float lower = (lastRow + slack - leg.row) * perRow;
    leg.nearMetres = max(leg.nearMetres, max(min(left, right), min(upper, lower)));
    leg.farMetres = min(leg.farMetres, min(max(left, right), max(upper, lower)));
    return leg;
}

// The greatest slope of the ground along a leg, or `slope` if none is greater. It stops at the
// first that passes `ceiling`, so with both the Sun's slope, a greater result is a shadow.
// The ground is read where the leg crosses each column, or each row if it crosses more of those.
FUNCTION float steepestSlope(const HorizonGround *ground, HorizonEye eye, HorizonLeg leg,
                             float slope, float ceiling)
{
    if (slope > 0.0f)
        leg.farMetres = min(leg.farMetres, 1.02f * (leg.highest - eye.height) / slope);
    if (!(leg.nearMetres <= leg.farMetres) || slope > ceiling)
        return slope;

    const int byColumns = fabs(leg.columnsPerMetre) >= fabs(leg.rowsPerMetre);
    const float rate = byColumns ? leg.columnsPerMetre : leg.rowsPerMetre;
    const float stepMetres = 1.0f / fabs(rate);
    const float forward = rate > 0.0f ? 1.0f : -1.0f;
    const float entry = (byColumns ? leg.column : leg.row) + rate * leg.nearMetres;
    const float whole = forward * ceil(forward * entry);
    const float firstMetres = leg.nearMetres + fabs(whole - entry) * stepMetres;
    const float column = byColumns ? whole : leg.column + leg.columnsPerMetre * firstMetres;
    const float row = byColumns ? leg.row + leg.rowsPerMetre * firstMetres : whole;
    const float columnStep = byColumns ? forward : leg.columnsPerMetre * stepMetres;
    const float rowStep = byColumns ? leg.rowsPerMetre * stepMetres : forward;
    const float lastStep = floor((leg.farMetres - firstMetres) * fabs(rate));

    // Up a hillside each sample is the steepest so far. A look ahead lets most be skipped.
    for (float step = lastStep; step >= 8.0f && slope < ceiling; step = floor(0.6f * step)) {
        slope = horizonRaised(
            eye, slope, horizonHeight(ground, column + step * columnStep, row + step * rowStep),
            firstMetres + step * stepMetres);
    }

    int level = firstMetres < 8.0f * stepMetres ? 0 : min(6, leg.topLevel);
    for (float step = 0.0f; step <= lastStep && slope <= ceiling;) {
        if (level >= HORIZON_LEAST_LEVEL) {
            const float run = (float)(1 << level);
            const float metres = firstMetres + step * stepMetres;
            const float top =
                horizonTop(ground, level, column + step * columnStep + min(run * columnStep, 0.0f),
                           row + step * rowStep + min(run * rowStep, 0.0f));
            const int clears = horizonClears(eye, slope, top, metres, metres + run * stepMetres);
            step += clears ? run : 0.0f;
            level = clears ? min(level + 1, leg.topLevel) : level - 1;
        }
        if (level < HORIZON_LEAST_LEVEL) {
            UNROLL
            for (int i = 0; i < 1 << HORIZON_LEAST_LEVEL; ++i) {
                const float at = min(step + (float)i, lastStep);
                slope = horizonRaised(
                    eye, slope, horizonHeight(ground, column + at * columnStep, row + at * rowStep),
                    firstMetres + at * stepMetres);
            }
            step += (float)(1 << HORIZON_LEAST_LEVEL);
            level = HORIZON_LEAST_LEVEL;
        }
    }
    return slope;
}
