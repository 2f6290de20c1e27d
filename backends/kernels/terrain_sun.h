// The Sun as a place on a terrain sees it, and the shadows that a pyramid's heights cast.
#pragma once

#include "backends/kernels/terrain_ground.h"

/// One tile.
typedef struct {
    GLOBAL const float *tile;
    float exaggeration;
} HorizonGround;

FUNCTION float horizonHeight(const HorizonGround *ground, float column, float row)
{
    column = clampFloat(column, 0, (float)TILE_CELLS);
    row = clampFloat(row, 0, (float)TILE_CELLS);
    const int x = (int)column;
    const int y = (int)row;
    const float tx = column - (float)x;
    const float ty = row - (float)y;
    GLOBAL const float *sample = ground->tile + (y + 1) * TILE_SIDE + x + 1;
    return ground->exaggeration
           * mixed(sample[0],
                   sample[tx > ty  ? 1
                          : ty > 0 ? TILE_SIDE
                                   : 0],
                   max(tx, ty));
}

FUNCTION float horizonTop(const HorizonGround *ground, int level, float column, float row)
{
    const int side = TILE_CELLS >> level;
    // The tops of this level and of all coarser ones are a geometric series.
    GLOBAL const float *tops = ground->tile + TILE_FLOATS - (4 * side * side - 1) / 3;
    const int x = min(max((int)column, 0) >> level, side - 1);
    const int y = min(max((int)row, 0) >> level, side - 1);
    return ground->exaggeration * tops[y * side + x];
}

#include "backends/kernels/horizon_march.h"

typedef struct {
    float sine; ///< of its altitude
    float cosine;
    float columnsPerMetre; ///< towards it
    float rowsPerMetre;
    float modelling; ///< of a globe under a fixed light
} Sunward;

FUNCTION Sunward sunwardAt(const Lighting *light, const LevelPlane *plane)
{
    Float3 toSun = light->toSun;
    Sunward sun = {0, 0, 0, 0, 1};
    if (!light->isByDate) {
        // A fixed light keeps its elevation all over a globe, as on a map, and only models its
        // form.
        const Float3 between = plusScaled(light->lampUp, plane->up, 1);
        toSun = plusScaled(plusScaled(toSun, plane->up, 2 * dot3(light->lampUp, toSun)), between,
                           -dot3(between, toSun) / max(1 + dot3(light->lampUp, plane->up), 1e-4F));
        sun.modelling =
            max(1 + 0.55F * dot3(plusScaled(plane->up, light->lampUp, -1), light->toSun), 0.3F);
    }
    sun.sine = dot3(toSun, plane->up);
    sun.cosine = sqrt(max(1 - sun.sine * sun.sine, 1e-6F));
    sun.columnsPerMetre = dot3(toSun, plane->perMetreX) / sun.cosine;
    sun.rowsPerMetre = dot3(toSun, plane->perMetreY) / sun.cosine;
    return sun;
}

/// The slopes of the Sun's centre, and from there to its limb.
FUNCTION float slopeOfSun(Sunward sun)
{
    return sun.sine / sun.cosine;
}

FUNCTION float spreadOfSun(const Lighting *light, Sunward sun)
{
    return light->sunRadius / max(sun.cosine * sun.cosine, 0.02F);
}

/// The share of the Sun's disc above a skyline of this slope, within 0.03.
FUNCTION float sunAbove(const Lighting *light, Sunward sun, float slope)
{
    const float x = clampFloat((slopeOfSun(sun) - slope) / spreadOfSun(light, sun), -1, 1);
    return 0.5F + x * (0.68F - 0.18F * x * x);
}

/// The skyline's slope along a ray, clamped to between `slope` and beyond `ceiling`. The ray
/// counts lattice cells from sample (column, row). It crosses one tile at a time, of `level` at
/// first and of coarser ones as it grows.
FUNCTION float skylineOf(const LatticePlace *place, const Pyramid *pyramid, int column, int row,
                         HorizonEye eye, HorizonLeg ray, int level, float slope, float ceiling)
{
    const float cellsPerMetre = max(fabs(ray.columnsPerMetre), fabs(ray.rowsPerMetre));
    HorizonLeg whole = ray;
    whole.column = place->wraps ? 1 : (float)column + ray.column;
    whole.columnsPerMetre = place->wraps ? 0 : ray.columnsPerMetre;
    whole.row += (float)row;
    whole = horizonClipped(whole, (float)place->cellsX, (float)place->cellsY);
    float metres = whole.nearMetres;
    for (int tiles = 0; tiles < 64 && metres < whole.farMetres && slope <= ceiling
                        && !horizonClears(eye, slope, ray.highest, metres, whole.farMetres);
         ++tiles) {
        while (level < pyramid->topLevel && metres * cellsPerMetre > (float)(SHADOW_CELLS << level))
            ++level;
        const float perCell = 1 / (float)(1 << level);
        const float inside = metres + 0.02F / (perCell * cellsPerMetre);
        const CellPoint at =
            cellPointAt(place, column, row, ray.column + ray.columnsPerMetre * inside,
                        ray.row + ray.rowsPerMetre * inside);
        const int left = at.column >> (level + 8) << (level + 8);
        const int top = at.row >> (level + 8) << (level + 8);
        const int turns = place->wraps ? at.column - column
                                             - (int)floor(ray.column + ray.columnsPerMetre * inside)
                                       : 0;
        HorizonLeg leg = {((float)(column + turns - left) + ray.column) * perCell,
                          ((float)(row - top) + ray.row) * perCell,
                          ray.columnsPerMetre * perCell,
                          ray.rowsPerMetre * perCell,
                          metres,
                          whole.farMetres,
                          0,
                          7};
        leg = horizonClipped(leg, min((float)(place->cellsX - left) * perCell, (float)TILE_CELLS),
                             min((float)(place->cellsY - top) * perCell, (float)TILE_CELLS));
        const int slot = slotAt(pyramid, level, left, top);
        if (slot >= 0) {
            const HorizonGround ground = {pyramid->tiles + slot * TILE_FLOATS, place->exaggeration};
            leg.highest = horizonTop(&ground, 8, 0, 0);
            slope = steepestSlope(&ground, eye, leg, slope, ceiling);
        }
        metres = max(leg.farMetres, inside);
    }
    return slope;
}
