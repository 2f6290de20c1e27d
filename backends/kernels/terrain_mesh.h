// The triangles of a terrain's picture, by their numbers, and the heights that they are made of.
#pragma once

#include "backends/kernels/terrain_picture_types.h"
#include "backends/kernels/terrain_place.h"

/// The tiles of a terrain that are on the device.
typedef struct {
    GLOBAL const float *tiles;
    GLOBAL const int *tileSlots;
    GLOBAL const PyramidLevel *levels;
    int topLevel;
} Pyramid;

/// A point in a cell of the lattice.
typedef struct {
    Whole column;
    Whole row;
    Real dx;
    Real dy;
} CellPoint;

/// A point in a cell of one level of the pyramid.
typedef struct {
    Whole corner; ///< the cell's first sample, among the tiles
    Truth isHere; ///< else that sample is of some other tile
    Real tx;
    Real ty;
    Real perCell; ///< the level's cells in one of the lattice
    Real relief;
} LevelPoint;

FUNCTION CellPoint cellPointAt(const LatticePlace *place, Whole column, Whole row, Real dx, Real dy)
{
    const Whole x = wrappedColumn(place, column + toWhole(floor(dx)));
    const Whole y = row + toWhole(floor(dy));
    CellPoint point = {min(max(x, 0), place->cellsX - 1), min(max(y, 0), place->cellsY - 1), 0, 0};
    point.dx = clampFloat(dx - floor(dx) + asReal(x - point.column), 0, 1);
    point.dy = clampFloat(dy - floor(dy) + asReal(y - point.row), 0, 1);
    return point;
}

FUNCTION Whole slotAt(const Pyramid *pyramid, int level, Whole column, Whole row)
{
    const Whole tile = pyramid->levels[level].firstTile
                       + (row >> (level + 8)) * pyramid->levels[level].tilesX
                       + (column >> (level + 8));
    Whole slot = 0;
    BY_DISTINCT(slot, index, tile, pyramid->tileSlots[index]);
    return slot;
}

/// In `level`, or in the next coarser one whose tile has arrived.
FUNCTION LevelPoint levelPointOf(const LatticePlace *place, const Pyramid *pyramid, CellPoint point,
                                 int level)
{
    LevelPoint found = {TILE_SIDE + 1, false, 0, 0, 0, 1};
    for (; level <= pyramid->topLevel && ANY(!found.isHere); ++level) {
        const Whole slot = slotAt(pyramid, level, point.column, point.row);
        const Whole x = point.column >> level;
        const Whole y = point.row >> level;
        const LevelPoint inLevel = {max(slot, 0) * TILE_FLOATS
                                        + ((y & (TILE_CELLS - 1)) + 1) * TILE_SIDE
                                        + (x & (TILE_CELLS - 1)) + 1,
                                    slot >= 0,
                                    (asReal(point.column - (x << level)) + point.dx)
                                        / asReal(min(1 << level, place->cellsX - (x << level))),
                                    (asReal(point.row - (y << level)) + point.dy)
                                        / asReal(min(1 << level, place->cellsY - (y << level))),
                                    halvedBy(level),
                                    pyramid->levels[level].relief};
        found = CHOOSE(found.isHere, found, inLevel);
    }
    return found;
}

FUNCTION Real mixed(Real a, Real b, Real t)
{
    return a + (b - a) * t;
}

FUNCTION Real validOr(Real value, Real other)
{
    return CHOOSE(isNan(value), other, value);
}

/// Between the middle two of each of two rows.
FUNCTION Real bilinear(Four upper, Four lower, Real tx, Real ty)
{
    return mixed(mixed(upper.at[1], upper.at[2], tx), mixed(lower.at[1], lower.at[2], tx), ty);
}

#define NO_NUMBER realOf(0x7fc00000)

/// A row of the 4×4 samples round a point, from -1 to 2.
FUNCTION Four samplesBeside(const Pyramid *pyramid, LevelPoint point, int row)
{
    return FOUR_AT(pyramid->tiles, point.corner, row * TILE_SIDE - 1);
}

/// NaN beside missing data.
FUNCTION Real heightAt(const LatticePlace *place, const Pyramid *pyramid, CellPoint point,
                       int level)
{
    const LevelPoint at = levelPointOf(place, pyramid, point, level);
    const Real height =
        bilinear(samplesBeside(pyramid, at, 0), samplesBeside(pyramid, at, 1), at.tx, at.ty);
    return CHOOSE(at.isHere, height, NO_NUMBER);
}

/// The level whose cells are about a pixel wide at a distance, with its fraction.
FUNCTION Real detailAt(const TerrainPart *part, Real rangeMetres)
{
    return clampFloat(log2(rangeMetres / part->finestRange), 0, asReal(part->topLevel));
}

FUNCTION Real3 seenStep(const Viewport *viewport, Real3 step)
{
    return float3Of(dot3(viewport->toSeen[0], step), dot3(viewport->toSeen[1], step),
                    dot3(viewport->toSeen[2], step));
}

FUNCTION Real3 seenPoint(const Viewport *viewport, Real3 position)
{
    return plusScaled(seenStep(viewport, plusScaled(position, viewport->pivot, -1)),
                      viewport->seenPivot, 1);
}

FUNCTION Real rangeOf(const Viewport *viewport, Real3 seen)
{
    const Real x = seen.x / viewport->focalPixels;
    const Real y = seen.y / viewport->focalPixels;
    return viewport->unitMetres * sqrt(x * x + y * y + seen.z * seen.z);
}

/// Where a sample lies in its pixel: OpenGL's usual pattern.
FUNCTION float sampleX(const Viewport *viewport, int sample)
{
    return viewport->samples == 1 ? 0.5F : 0.125F * asReal((0x5173 >> 4 * sample) & 7);
}

FUNCTION float sampleY(const Viewport *viewport, int sample)
{
    return viewport->samples == 1 ? 0.5F : 0.125F + 0.25F * asReal(sample);
}

typedef struct {
    Real3 seen;  ///< NaN if it has no place
    Real column; ///< from the anchor
    Real row;
    Real height;
    Truth isMissing; ///< so that its height is made up
} MeshVertex;

/// Counts a globe's columns from the anchor the shorter way round, as `reference` is counted.
FUNCTION Real columnsFromAnchor(const LatticePlace *place, Whole column, int reference)
{
    const int twice = place->wraps != 0 ? 2 * (reference - place->anchorColumn) : 0;
    const int turn = twice < -place->cellsX ? 1 : twice > place->cellsX ? -1 : 0;
    return asReal(column - place->anchorColumn + turn * place->cellsX);
}

/// A height for the missing `sample` of the tiles. Beside ground it is level with that, since the
/// ground reaches halfway to it.
FUNCTION Real spanningHeight(const LatticePlace *place, const TerrainPart *part,
                             GLOBAL const float *tiles, GLOBAL const float *overview, Whole sample,
                             Whole column, Whole row)
{
    Real sum = 0;
    Real count = 0;
    for (int i = 0; i < 9; ++i) {
        const Real height = AT(tiles, sample + (i / 3 - 1) * TILE_SIDE + i % 3 - 1);
        sum += validOr(height, 0);
        count += asReal(!isNan(height));
    }
    if (!ANY(count == 0))
        return sum / count;
    const Real x = asReal(wrappedColumn(place, column)) * halvedBy(part->overviewLevel);
    const Real y = asReal(row) * halvedBy(part->overviewLevel);
    const Whole first = (toWhole(y) + 1) * TILE_SIDE + toWhole(x);
    return CHOOSE(count > 0, sum / count,
                  bilinear(FOUR_AT(overview, first, 0), FOUR_AT(overview, first, TILE_SIDE),
                           x - floor(x), y - floor(y)));
}

/// A vertex of a patch, with i and j from 0 to 32. At the edge of the lattice there are two more
/// rings: the rim, which is the outer edge of the cells, and the hem of a side's skirt.
typedef struct {
    Whole i;
    Whole j;
    Whole ring;
    int side;
} PatchCorner;

/// With no index that is computed, which on a GPU would copy the part into memory.
FUNCTION float skirtOf(const TerrainPart *part, int side)
{
    const float column = side == 0 ? part->skirtMetres[0] : part->skirtMetres[1];
    const float row = side == 2 ? part->skirtMetres[2] : part->skirtMetres[3];
    return side < 2 ? column : row;
}

/// Moves the vertex of a sample at the edge of the lattice out to a ring.
FUNCTION MeshVertex ringVertex(const Viewport *viewport, const LatticePlace *place,
                               const TerrainPart *part, GLOBAL const Float3 *knots,
                               MeshVertex vertex, Whole column, Whole row, PatchCorner corner)
{
    Real dx =
        (place->wraps != 0 ? 0.0F : 0.5F) * (asReal(column == place->cellsX) - asReal(column == 0));
    Real dy = 0.5F
              * (asReal(row == place->cellsY && place->lastRowIsPole == 0)
                 - asReal(row == 0 && place->firstRowIsPole == 0));
    vertex.column += dx;
    vertex.row += dy;
    Real height = vertex.height;
    const Truth isHem = corner.ring == 2;
    if (ANY(isHem)) {
        const Surface surface = surfaceAt(place, knots, column, row, 0, 0);
        const Real3 step = corner.side < 2 ? surface.perColumn : surface.perRow;
        const Real metres =
            part->skirtPixels * rangeOf(viewport, vertex.seen) / viewport->focalPixels;
        const Real cells = metres / max(sqrt(dot3(step, step)), 0.01F * place->cellDiagonal);
        dx *= CHOOSE(isHem && corner.side < 2, 1 + 2 * cells, 1.0F);
        dy *= CHOOSE(isHem && corner.side >= 2, 1 + 2 * cells, 1.0F);
        height -= CHOOSE(isHem, skirtOf(part, corner.side) + metres / place->exaggeration, 0.0F);
    }
    const Real3 onDatum = surfaceAt(place, knots, wrappedColumn(place, column), row, dx, dy).at;
    vertex.seen = seenPoint(viewport, raisedBy(place, onDatum, height));
    return vertex;
}

FUNCTION int levelOfPatch(Patch patch)
{
    return toWhole(patch.columnAndLevel >> 24);
}

FUNCTION MeshVertex patchVertex(const Viewport *viewport, const LatticePlace *place,
                                const TerrainPart *part, GLOBAL const Float3 *knots,
                                GLOBAL const float *tiles, GLOBAL const float *overview,
                                Patch patch, PatchCorner corner)
{
    const Whole i = corner.i;
    const Whole j = corner.j;
    const int left = toWhole(patch.columnAndLevel) & 0xffffff;
    const int top = toWhole(patch.rowAndStitches) & 0xffffff;
    const int level = levelOfPatch(patch);
    // Beside a coarser patch, each odd vertex of the side falls on the even one before it.
    const Truth isOnEast = i == PATCH_CELLS || left + (i << level) >= place->cellsX;
    const Whole sides = toWhole(patch.rowAndStitches >> 24)
                        & (toWhole(i == 0) | toWhole(isOnEast) << 1 | toWhole(j == 0) << 2
                           | toWhole(j == PATCH_CELLS) << 3);
    const Whole column = min(left + (CHOOSE((sides & 12) != 0, i & ~1, i) << level), place->cellsX);
    const Whole row = min(top + (CHOOSE((sides & 3) != 0, j & ~1, j) << level), place->cellsY);
    const Whole x =
        ((left >> level) & (TILE_CELLS - 1)) + ((column - left + (1 << level) - 1) >> level);
    const Whole y = ((top >> level) & (TILE_CELLS - 1)) + ((row - top + (1 << level) - 1) >> level);
    const Whole sample = patch.slot * TILE_FLOATS + (y + 1) * TILE_SIDE + x + 1;
    Real height = AT(tiles, sample);
    const Truth isMissing = isNan(height);
    if (part->overviewLevel >= 0 && ANY(isMissing))
        height = validOr(height, spanningHeight(place, part, tiles, overview, sample, column, row));
    const MeshVertex vertex = {
        seenPoint(viewport, samplePosition(place, knots, column, row, height)),
        columnsFromAnchor(place, column, left), asReal(row - place->anchorRow), height, isMissing};
    if (!ANY(corner.ring != 0))
        return vertex;
    return CHOOSE(corner.ring == 0, vertex,
                  ringVertex(viewport, place, part, knots, vertex, column, row, corner));
}

/// Corner `k` of a triangle of a patch's fan. The first is the fan's centre.
FUNCTION PatchCorner fanCorner(Whole fan, Whole triangle, int k)
{
    // Two bits for each of the eight vertices round the centre.
    const Whole shift = 2 * ((triangle + k - 1) & 7);
    PatchCorner corner = {2 * (fan & (PATCH_CELLS / 2 - 1)) + 1, 2 * (fan >> 4) + 1, 0, 0};
    if (k > 0) {
        corner.i += ((0x6a40 >> shift) & 3) - 1;
        corner.j += ((0x06a4 >> shift) & 3) - 1;
    }
    return corner;
}

enum { RIM_TRIANGLES = 4 };

/// The same for the piece of rim beside one cell of a patch's side. Two triangles lie level, and
/// two are the skirt.
FUNCTION PatchCorner rimCorner(int side, Whole cell, Whole triangle, int k)
{
    const Whole along = cell + toWhole(k == 1 || (k == 2 && (triangle & 1) == 0));
    const Whole across = (side & 1) * PATCH_CELLS;
    const PatchCorner corner = {
        side < 2 ? across : along, side < 2 ? along : across,
        (triangle >> 1) + toWhole(k == 2 || (k == 1 && (triangle & 1) != 0)), side};
    return corner;
}

/// How many triangles each piece of a side's rim has: none, unless it lies at the lattice's edge.
FUNCTION int rimTriangles(const LatticePlace *place, const TerrainPart *part, Patch patch, int side)
{
    const int first = toWhole(side < 2 ? patch.columnAndLevel : patch.rowAndStitches) & 0xffffff;
    const int end = first + (PATCH_CELLS << levelOfPatch(patch));
    const bool hasRim = side < 2
                            ? place->wraps == 0 && (side == 0 ? first == 0 : end >= place->cellsX)
                        : side == 2 ? first == 0 && place->firstRowIsPole == 0
                                    : end >= place->cellsY && place->lastRowIsPole == 0;
    return !hasRim ? 0 : skirtOf(part, side) < 0 ? 2 : RIM_TRIANGLES;
}

enum { FLOOR_TRIANGLE = 2, WALL_TRIANGLES = 3 };

FUNCTION bool hasTriangle(WallPiece piece, int triangle)
{
    return (toWhole(piece.parts) & (triangle == FLOOR_TRIANGLE ? WALL_HAS_FLOOR : WALL_STANDS))
           != 0;
}

/// Corner `k` of a piece's triangle: the first two are its wall, and the third is its floor.
FUNCTION MeshVertex wallVertex(const Viewport *viewport, const LatticePlace *place,
                               const TerrainPart *part, GLOBAL const Float3 *knots,
                               const Pyramid *pyramid, WallPiece piece, int triangle, int k)
{
    const bool isTop = triangle == 0 ? k == 2 : triangle == 1 && k > 0;
    WallFoot foot = piece.end;
    if (k == 0 || (k == 2 && triangle == 1))
        foot = piece.start;
    if (k == 2 && triangle == FLOOR_TRIANGLE)
        foot = piece.centre;
    const CellPoint point = cellPointAt(place, foot.column, foot.row, foot.dx, foot.dy);
    const Real3 onDatum =
        surfaceAt(place, knots, wrappedColumn(place, foot.column), foot.row, foot.dx, foot.dy).at;
    MeshVertex vertex = {seenPoint(viewport, raisedBy(place, onDatum, foot.floorMetres)),
                         columnsFromAnchor(place, foot.column, piece.centre.column) + foot.dx,
                         asReal(foot.row - place->anchorRow) + foot.dy, foot.floorMetres, false};
    // The top's level depends on its distance, and that on its height.
    for (int pass = 0; isTop && pass < 2; ++pass) {
        const Real range = rangeOf(viewport, vertex.seen);
        vertex.height = heightAt(place, pyramid, point, MEMBER(toWhole(detailAt(part, range)), 0));
        // The ground is within the pixel bound of this height, and no gap may show below it.
        const Real overlap = 1.5F * range / (viewport->focalPixels * place->exaggeration);
        vertex.seen = seenPoint(viewport, raisedBy(place, onDatum, vertex.height + overlap));
    }
    return vertex;
}

typedef struct {
    Real column;
    Real row;
    Truth isInTable;
} MappedPoint;

/// The place that a map gives for a seen point.
FUNCTION MappedPoint mappedPoint(const LatticeMap *map, GLOBAL const float *entries, Real3 seen)
{
    Real along[3];
    UNROLL
    for (int i = 0; i < 3; ++i) {
        const Plane plane = map->toTable[i];
        along[i] = plane.x * seen.x + plane.y * seen.y + plane.z * seen.z + plane.offset;
    }
    const Real u = along[0] / along[2];
    const Real v = along[1] / along[2];
    MappedPoint point = {
        0, 0, along[2] > 0 && u >= 0 && v >= 0 && u < asReal(MAP_CELLS) && v < asReal(MAP_CELLS)};
    if (!ANY(point.isInTable))
        return point;
    const int below = 2 * (MAP_CELLS + 1);
    const Whole entry =
        map->firstEntry + CHOOSE(point.isInTable, toWhole(v) * below + 2 * toWhole(u), 0);
    const Four upper = FOUR_AT(entries, entry, 0);
    const Four lower = FOUR_AT(entries, entry, below);
    const Real tx = u - floor(u);
    const Real ty = v - floor(v);
    point.column =
        mixed(mixed(upper.at[0], upper.at[2], tx), mixed(lower.at[0], lower.at[2], tx), ty);
    point.row = mixed(mixed(upper.at[1], upper.at[3], tx), mixed(lower.at[1], lower.at[3], tx), ty);
    return point;
}

/// Whether a finer terrain replaces the ground at a seen point.
FUNCTION Truth isCutAway(const TerrainPart *part, GLOBAL const LatticeMap *maps,
                         GLOBAL const float *entries, Real3 seen)
{
    Truth isCut = false;
    for (int i = 0; i < part->cuts; ++i) {
        const LatticeMap map = maps[part->firstCut + i];
        const MappedPoint at = mappedPoint(&map, entries, seen);
        isCut = isCut
                || (at.isInTable && at.column > map.left && at.column < map.right
                    && at.row > map.top && at.row < map.bottom);
    }
    return isCut;
}
