// The Sun as a place on a terrain sees it, and the shadows that a pyramid's heights cast.
#pragma once

#include "backends/kernels/terrain_ground.h"

/// One tile.
typedef struct {
    GLOBAL const float *tiles;
    Whole first;
    float exaggeration;
} HorizonGround;

FUNCTION Real horizonHeight(const HorizonGround *ground, Real column, Real row)
{
    column = clampFloat(column, 0, asReal(TILE_CELLS));
    row = clampFloat(row, 0, asReal(TILE_CELLS));
    const Whole x = toWhole(column);
    const Whole y = toWhole(row);
    const Real tx = column - asReal(x);
    const Real ty = row - asReal(y);
    const Whole sample = ground->first + (y + 1) * TILE_SIDE + x + 1;
    const Whole next = sample + CHOOSE(tx > ty, 1, CHOOSE(ty > 0, TILE_SIDE, 0));
    return ground->exaggeration
           * mixed(AT(ground->tiles, sample), AT(ground->tiles, next), max(tx, ty));
}

FUNCTION Real horizonTop(const HorizonGround *ground, Whole level, Real column, Real row)
{
    const Whole side = TILE_CELLS >> level;
    // The tops of this level and of all coarser ones number 1 + 4 + 16 and so on.
    const Whole tops = ground->first + TILE_FLOATS - (0x15555 >> 2 * level);
    const Whole x = min(max(toWhole(column), 0) >> level, side - 1);
    const Whole y = min(max(toWhole(row), 0) >> level, side - 1);
    return ground->exaggeration * AT(ground->tiles, tops + y * side + x);
}

#include "backends/kernels/horizon_march.h"

typedef struct {
    Real sine; ///< of its altitude
    Real cosine;
    Real columnsPerMetre; ///< towards it
    Real rowsPerMetre;
    Real modelling; ///< of a globe under a fixed light
} Sunward;

FUNCTION Sunward sunwardAt(const Lighting *light, const LevelPlane *plane)
{
    Real3 toSun = light->toSun;
    Sunward sun = {0, 0, 0, 0, 1};
    if (light->isByDate == 0) {
        // A fixed light keeps its elevation all over a globe, as on a map, and only models its
        // form.
        const Real3 between = plusScaled(light->lampUp, plane->up, 1);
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
FUNCTION Real slopeOfSun(Sunward sun)
{
    return sun.sine / sun.cosine;
}

FUNCTION Real spreadOfSun(const Lighting *light, Sunward sun)
{
    return light->sunRadius / max(sun.cosine * sun.cosine, 0.02F);
}

/// The share of the Sun's disc above a skyline of this slope, within 0.03.
FUNCTION Real sunAbove(const Lighting *light, Sunward sun, Real slope)
{
    const Real x = clampFloat((slopeOfSun(sun) - slope) / spreadOfSun(light, sun), -1, 1);
    return 0.5F + x * (0.68F - 0.18F * x * x);
}

/// The skyline's slope along a ray, clamped to between `slope` and beyond `ceiling`. The ray
/// counts lattice cells from sample (column, row). It crosses one tile at a time, of `level` at
/// first and of coarser ones as it grows.
FUNCTION Real skylineOf(const LatticePlace *place, const Pyramid *pyramid, Whole column, Whole row,
                        HorizonEye eye, HorizonLeg ray, Whole level, Real slope, Real ceiling)
{
    const Real cellsPerMetre = max(fabs(ray.columnsPerMetre), fabs(ray.rowsPerMetre));
    HorizonLeg whole = ray;
    whole.column += asReal(column);
    whole.row += asReal(row);
    if (place->wraps != 0) {
        whole.column = 1;
        whole.columnsPerMetre = 0;
    }
    whole = horizonClipped(whole, asReal(place->cellsX), asReal(place->cellsY));
    Real metres = whole.nearMetres;
    for (int crossed = 0; crossed < 64; ++crossed) {
        const Truth isGoing = metres < whole.farMetres && slope <= ceiling
                              && !horizonClears(eye, slope, ray.highest, metres, whole.farMetres);
        if (!ANY(isGoing))
            break;
        for (Truth isLong = isGoing; ANY(isLong); level += toWhole(isLong))
            isLong = isLong && level < pyramid->topLevel
                     && metres * cellsPerMetre > asReal(SHADOW_CELLS << level);
        const Real perCell = halvedBy(level);
        const Real inside = metres + 0.02F / (perCell * cellsPerMetre);
        const CellPoint at =
            cellPointAt(place, column, row, ray.column + ray.columnsPerMetre * inside,
                        ray.row + ray.rowsPerMetre * inside);
        const Whole left = at.column >> (level + 8) << (level + 8);
        const Whole top = at.row >> (level + 8) << (level + 8);
        // On a globe, the ray may have crossed the seam.
        const Whole start =
            place->wraps != 0
                ? at.column - toWhole(floor(ray.column + ray.columnsPerMetre * inside))
                : column;
        HorizonLeg leg = {(asReal(start - left) + ray.column) * perCell,
                          (asReal(row - top) + ray.row) * perCell,
                          ray.columnsPerMetre * perCell,
                          ray.rowsPerMetre * perCell,
                          metres,
                          whole.farMetres,
                          0,
                          7};
        leg = horizonClipped(leg, min(asReal(place->cellsX - left) * perCell, asReal(TILE_CELLS)),
                             min(asReal(place->cellsY - top) * perCell, asReal(TILE_CELLS)));
        metres = CHOOSE(isGoing, max(leg.farMetres, inside), metres);
        Whole slot = 0;
        BY_DISTINCT(slot, inLevel, level, slotAt(pyramid, inLevel, left, top));
        const HorizonGround ground = {pyramid->tiles, max(slot, 0) * TILE_FLOATS,
                                      place->exaggeration};
        leg.highest = horizonTop(&ground, 8, 0, 0);
        leg.farMetres = CHOOSE(isGoing && slot >= 0, leg.farMetres, -1.0F);
        slope = steepestSlope(&ground, eye, leg, slope, ceiling);
    }
    return slope;
}
