// Height, slope and open sky at a place, from the level whose cells are about a pixel wide there,
// however coarse the mesh is.
#pragma once

#include "backends/kernels/terrain_mesh.h"

/// The level plane at a place. A step along it crosses dot3(step, perMetreX) columns.
typedef struct {
    Real3 up;
    Real3 perColumn;
    Real3 perRow;
    Real3 perMetreX;
    Real3 perMetreY;
} LevelPlane;

FUNCTION LevelPlane levelPlaneAt(const LatticePlace *place, GLOBAL const Float3 *knots,
                                 CellPoint point)
{
    const Surface surface = surfaceAt(place, knots, point.column, point.row, point.dx, point.dy);
    LevelPlane plane = {
        verticalAt(place, surface.at), surface.perColumn, surface.perRow, {0, 0, 0}, {0, 0, 0}};
    // Close to a pole, columns are too narrow for their differences to be slopes.
    const float narrowest = place->narrowestColumn;
    const Truth isNarrow = dot3(plane.perColumn, plane.perColumn) < narrowest * narrowest;
    if (ANY(isNarrow))
        plane.perColumn = CHOOSE(isNarrow,
                                 scaled3(cross3(plane.up, plane.perRow),
                                         narrowest * rsqrt(dot3(plane.perRow, plane.perRow))),
                                 plane.perColumn);
    const Real perArea = 1 / dot3(cross3(plane.perColumn, plane.perRow), plane.up);
    plane.perMetreX = scaled3(cross3(plane.perRow, plane.up), perArea);
    plane.perMetreY = scaled3(cross3(plane.up, plane.perColumn), perArea);
    return plane;
}

typedef struct {
    Real height; ///< NaN beside missing data
    Real riseX;  ///< metres for each column
    Real riseY;
    Real relief;
} Ground;

/// Twice the central differences at the middle two of four samples, interpolated. Where those two
/// have no difference, that of the `other` side of the cell stands in.
FUNCTION Real riseAlong(Four line, Four other, Real t)
{
    const Real within = validOr(line.at[2] - line.at[1], validOr(other.at[2] - other.at[1], 0));
    return within
           + mixed(validOr(line.at[1] - line.at[0], within),
                   validOr(line.at[3] - line.at[2], within), t);
}

FUNCTION Ground groundOf(const Pyramid *pyramid, LevelPoint point)
{
    const Four above = samplesBeside(pyramid, point, -1);
    const Four upper = samplesBeside(pyramid, point, 0);
    const Four lower = samplesBeside(pyramid, point, 1);
    const Four below = samplesBeside(pyramid, point, 2);
    const Four left = {{above.at[1], upper.at[1], lower.at[1], below.at[1]}};
    const Four right = {{above.at[2], upper.at[2], lower.at[2], below.at[2]}};
    const Real scale = CHOOSE(point.isHere, 0.5F * point.perCell, 0.0F);
    const Ground ground = {
        CHOOSE(point.isHere, bilinear(upper, lower, point.tx, point.ty), NO_NUMBER),
        scale
            * mixed(riseAlong(upper, lower, point.tx), riseAlong(lower, upper, point.tx), point.ty),
        scale * mixed(riseAlong(left, right, point.ty), riseAlong(right, left, point.ty), point.tx),
        point.relief};
    return ground;
}

/// The last third of a level's range fades into the next, so that no arc shows between them.
FUNCTION Real fadeAt(Real detail)
{
    return max(3 * (detail - floor(detail)) - 2, 0.0F);
}

FUNCTION Ground groundAt(const LatticePlace *place, const Pyramid *pyramid, CellPoint point,
                         int level, Real fade)
{
    const Ground ground = groundOf(pyramid, levelPointOf(place, pyramid, point, level));
    if (!ANY(fade > 0))
        return ground;
    const Ground coarser = groundOf(pyramid, levelPointOf(place, pyramid, point, level + 1));
    const Ground between = {
        mixed(ground.height, coarser.height, fade), mixed(ground.riseX, coarser.riseX, fade),
        mixed(ground.riseY, coarser.riseY, fade), mixed(ground.relief, coarser.relief, fade)};
    return CHOOSE(isNan(coarser.height), ground, between);
}

/// The share of the sky's dome that a place sees. In each of eight directions the skyline is the
/// highest of the points one cell away in `count` ever coarser levels. Heights count `steepening`
/// times.
FUNCTION Real openSkyAt(const LatticePlace *place, const Pyramid *pyramid, const LevelPlane *plane,
                        CellPoint point, Real height, int finest, int count, Real fade,
                        Real steepening)
{
    Real rises[9] = {0, 0, 0, 0, 0, 0, 0, 0, 0};
    const int coarsest = min(finest + count - (ANY(fade > 0) ? 0 : 1), pyramid->topLevel);
    for (int level = finest; level <= coarsest; ++level) {
        const LevelPoint at = levelPointOf(place, pyramid, point, level);
        Real perCell = CHOOSE(at.isHere, at.perCell, 0.0F);
        if (level == finest || level == finest + count)
            perCell *= level == finest ? 1 - fade : fade;
        Real before[3] = {0, 0, 0};
        UNROLL
        for (int j = 0; j < 4; ++j) {
            const Four row = samplesBeside(pyramid, at, j - 1);
            UNROLL
            for (int i = 0; i < 3; ++i) {
                const Real here = mixed(row.at[i], row.at[i + 1], at.tx);
                const int k = 3 * max(j - 1, 0) + i;
                const Real rise = (mixed(before[i], here, at.ty) - height) * perCell;
                if (j > 0)
                    rises[k] = CHOOSE(rise > rises[k], rise, rises[k]);
                before[i] = here;
            }
        }
    }
    Real hidden = 0;
    UNROLL
    for (int k = 0; k < 9; ++k) {
        const Real3 step = plusScaled(scaled3(plane->perColumn, asReal(k % 3 - 1)), plane->perRow,
                                      asReal(k / 3 - 1));
        const Real rise = rises[k] * steepening;
        if (k != 4)
            hidden += rise * rsqrt(rise * rise + dot3(step, step));
    }
    return 1 - hidden / 8;
}
