// Height, slope and open sky at a place, from the level whose cells are about a pixel wide there,
// however coarse the mesh is.
#pragma once

#include "backends/kernels/terrain_mesh.h"

/// The level plane at a place. A step along it crosses dot3(step, perMetreX) columns.
typedef struct {
    Float3 up;
    Float3 perColumn;
    Float3 perRow;
    Float3 perMetreX;
    Float3 perMetreY;
} LevelPlane;

FUNCTION LevelPlane levelPlaneAt(const LatticePlace *place, GLOBAL const Float3 *knots,
                                 CellPoint point)
{
    const Surface surface = surfaceAt(place, knots, point.column, point.row, point.dx, point.dy);
    LevelPlane plane = {
        verticalAt(place, surface.at), surface.perColumn, surface.perRow, {0, 0, 0}, {0, 0, 0}};
    // Close to a pole, columns are too narrow for their differences to be slopes.
    if (dot3(plane.perColumn, plane.perColumn) < place->narrowestColumn * place->narrowestColumn)
        plane.perColumn = scaled3(cross3(plane.up, plane.perRow),
                                  place->narrowestColumn * rsqrt(dot3(plane.perRow, plane.perRow)));
    const float perArea = 1 / dot3(cross3(plane.perColumn, plane.perRow), plane.up);
    plane.perMetreX = scaled3(cross3(plane.perRow, plane.up), perArea);
    plane.perMetreY = scaled3(cross3(plane.up, plane.perColumn), perArea);
    return plane;
}

typedef struct {
    float height; ///< NaN beside missing data
    float riseX;  ///< metres for each column
    float riseY;
    float relief;
} Ground;

FUNCTION float validOr(float value, float other)
{
    return value == value ? value : other;
}

/// Interpolates the central differences at the corners of a cell. `along` and `across` are steps
/// between samples.
FUNCTION float riseAlong(GLOBAL const float *corner, int along, int across, float t, float tAcross)
{
    float rise[2];
    UNROLL
    for (int side = 0; side < 2; ++side) {
        GLOBAL const float *line = corner + side * across;
        GLOBAL const float *other = corner + (1 - side) * across;
        const float within = validOr(line[along] - line[0], validOr(other[along] - other[0], 0));
        rise[side] = within
                     + mixed(validOr(line[0] - line[-along], within),
                             validOr(line[2 * along] - line[along], within), t);
    }
    return 0.5F * mixed(rise[0], rise[1], tAcross);
}

FUNCTION Ground groundOf(const Pyramid *pyramid, LevelPoint point)
{
    Ground ground = {heightOf(point), 0, 0, pyramid->levels[point.level].relief};
    if (point.corner) {
        const float stride = (float)(1 << point.level);
        ground.riseX = riseAlong(point.corner, 1, TILE_SIDE, point.tx, point.ty) / stride;
        ground.riseY = riseAlong(point.corner, TILE_SIDE, 1, point.ty, point.tx) / stride;
    }
    return ground;
}

/// The last third of a level's range fades into the next, so that no arc shows between them.
FUNCTION float fadeAt(float detail)
{
    return max(3 * (detail - floor(detail)) - 2, 0.0F);
}

FUNCTION Ground groundAt(const LatticePlace *place, const Pyramid *pyramid, CellPoint point,
                         int level, float fade)
{
    const Ground ground = groundOf(pyramid, levelPointOf(place, pyramid, point, level));
    if (fade <= 0)
        return ground;
    const Ground coarser = groundOf(pyramid, levelPointOf(place, pyramid, point, level + 1));
    if (coarser.height != coarser.height)
        return ground;
    const Ground between = {
        mixed(ground.height, coarser.height, fade), mixed(ground.riseX, coarser.riseX, fade),
        mixed(ground.riseY, coarser.riseY, fade), mixed(ground.relief, coarser.relief, fade)};
    return between;
}

/// The share of the sky's dome that a place sees. In each of eight directions the skyline is the
/// highest of the points one cell away in `levels` ever coarser levels. Heights count `steepening`
/// times.
FUNCTION float openSkyAt(const LatticePlace *place, const Pyramid *pyramid, const LevelPlane *plane,
                         CellPoint point, float height, int finest, int levels, float fade,
                         float steepening)
{
    float rises[9] = {0, 0, 0, 0, 0, 0, 0, 0, 0};
    const int coarsest = min(finest + levels - (fade <= 0), pyramid->topLevel);
    for (int level = finest; level <= coarsest; ++level) {
        const LevelPoint at = levelPointOf(place, pyramid, point, level);
        if (!at.corner)
            break;
        const float weight = level == finest ? 1 - fade : level == finest + levels ? fade : 1;
        const float perCell = weight / (float)(1 << at.level);
        UNROLL
        for (int i = 0; i < 3; ++i) {
            float column[4];
            UNROLL
            for (int j = 0; j < 4; ++j) {
                GLOBAL const float *sample = at.corner + (j - 1) * TILE_SIDE + i - 1;
                column[j] = mixed(sample[0], sample[1], at.tx);
            }
            UNROLL
            for (int j = 0; j < 3; ++j) {
                const float rise = (mixed(column[j], column[j + 1], at.ty) - height) * perCell;
                rises[3 * j + i] = rise > rises[3 * j + i] ? rise : rises[3 * j + i];
            }
        }
    }
    float hidden = 0;
    UNROLL
    for (int k = 0; k < 9; ++k) {
        const int down = k / 3 - 1;
        const Float3 step =
            plusScaled(scaled3(plane->perColumn, (float)(k % 3 - 1)), plane->perRow, (float)down);
        const float rise = rises[k] * steepening;
        hidden += k == 4 ? 0 : rise * rsqrt(rise * rise + dot3(step, step));
    }
    return 1 - hidden / 8;
}
