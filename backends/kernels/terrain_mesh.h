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
    int column;
    int row;
    float dx;
    float dy;
} CellPoint;

/// A point in a cell of one level of the pyramid.
typedef struct {
    GLOBAL const float *corner; ///< the cell's first sample, in a tile; null if there is none
    int level;
    float tx;
    float ty;
} LevelPoint;

FUNCTION CellPoint cellPointAt(const LatticePlace *place, int column, int row, float dx, float dy)
{
    const int x = wrappedColumn(place, column + (int)floor(dx));
    const int y = row + (int)floor(dy);
    CellPoint point = {min(max(x, 0), place->cellsX - 1), min(max(y, 0), place->cellsY - 1), 0, 0};
    point.dx = clampFloat(dx - floor(dx) + (float)(x - point.column), 0, 1);
    point.dy = clampFloat(dy - floor(dy) + (float)(y - point.row), 0, 1);
    return point;
}

FUNCTION int slotAt(const Pyramid *pyramid, int level, int column, int row)
{
    return pyramid->tileSlots[pyramid->levels[level].firstTile
                              + (row >> (level + 8)) * pyramid->levels[level].tilesX
                              + (column >> (level + 8))];
}

/// In `level`, or in the next coarser one whose tile has arrived.
FUNCTION LevelPoint levelPointOf(const LatticePlace *place, const Pyramid *pyramid, CellPoint point,
                                 int level)
{
    int slot = slotAt(pyramid, level, point.column, point.row);
    while (slot < 0 && level < pyramid->topLevel)
        slot = slotAt(pyramid, ++level, point.column, point.row);
    const int x = point.column >> level;
    const int y = point.row >> level;
    LevelPoint found = {0, level, 0, 0};
    if (slot >= 0)
        found.corner = pyramid->tiles + slot * TILE_FLOATS
                       + ((y & (TILE_CELLS - 1)) + 1) * TILE_SIDE + (x & (TILE_CELLS - 1)) + 1;
    found.tx = ((float)(point.column - (x << level)) + point.dx)
               / (float)min(1 << level, place->cellsX - (x << level));
    found.ty = ((float)(point.row - (y << level)) + point.dy)
               / (float)min(1 << level, place->cellsY - (y << level));
    return found;
}

FUNCTION float mixed(float a, float b, float t)
{
    return a + (b - a) * t;
}

/// NaN beside missing data.
FUNCTION float heightOf(LevelPoint point)
{
    if (!point.corner)
        return bitsToFloat(0x7fc00000U);
    return mixed(mixed(point.corner[0], point.corner[1], point.tx),
                 mixed(point.corner[TILE_SIDE], point.corner[TILE_SIDE + 1], point.tx), point.ty);
}

/// The level whose cells are about a pixel wide at a distance, with its fraction.
FUNCTION float detailAt(const TerrainPart *part, float rangeMetres)
{
    return clampFloat(log2(rangeMetres / part->finestRange), 0, (float)part->topLevel);
}

FUNCTION Float3 seenStep(const Viewport *viewport, Float3 step)
{
    return float3Of(dot3(viewport->toSeen[0], step), dot3(viewport->toSeen[1], step),
                    dot3(viewport->toSeen[2], step));
}

FUNCTION Float3 seenPoint(const Viewport *viewport, Float3 position)
{
    return plusScaled(seenStep(viewport, plusScaled(position, viewport->pivot, -1)),
                      viewport->seenPivot, 1);
}

FUNCTION float rangeOf(const Viewport *viewport, Float3 seen)
{
    const float x = seen.x / viewport->focalPixels;
    const float y = seen.y / viewport->focalPixels;
    return viewport->unitMetres * sqrt(x * x + y * y + seen.z * seen.z);
}

/// Where a sample lies in its pixel: OpenGL's usual pattern.
FUNCTION float sampleX(const Viewport *viewport, int sample)
{
    return viewport->samples == 1 ? 0.5F : 0.125F * (float)((0x5173 >> 4 * sample) & 7);
}

FUNCTION float sampleY(const Viewport *viewport, int sample)
{
    return viewport->samples == 1 ? 0.5F : 0.125F + 0.25F * (float)sample;
}

typedef struct {
    Float3 seen;  ///< NaN if it has no place
    float column; ///< from the anchor
    float row;
    float height;
    int isMissing; ///< so that its height is made up
} MeshVertex;

/// Counts a globe's columns from the anchor the shorter way round, as `reference` is counted.
FUNCTION float columnsFromAnchor(const LatticePlace *place, int column, int reference)
{
    const int twice = place->wraps ? 2 * (reference - place->anchorColumn) : 0;
    const int turn = twice < -place->cellsX ? 1 : twice > place->cellsX ? -1 : 0;
    return (float)(column - place->anchorColumn + turn * place->cellsX);
}

/// A height for the missing `sample` of a tile. Beside ground it is level with that, since the
/// ground reaches halfway to it.
FUNCTION float spanningHeight(const LatticePlace *place, const TerrainPart *part,
                              GLOBAL const float *overview, GLOBAL const float *sample, int column,
                              int row)
{
    float sum = 0;
    float count = 0;
    for (int i = 0; i < 9; ++i) {
        const float height = sample[(i / 3 - 1) * TILE_SIDE + i % 3 - 1];
        sum += height == height ? height : 0;
        count += height == height ? 1.0F : 0.0F;
    }
    if (count > 0)
        return sum / count;
    const float perCell = 1 / (float)(1 << part->overviewLevel);
    const float x = (float)wrappedColumn(place, column) * perCell;
    const float y = (float)row * perCell;
    const LevelPoint point = {overview + ((int)y + 1) * TILE_SIDE + (int)x + 1, 0, x - floor(x),
                              y - floor(y)};
    return heightOf(point);
}

/// A vertex of a patch, with i and j from 0 to 32. At the edge of the lattice there are two more
/// rings: the rim, which is the outer edge of the cells, and the hem of a side's skirt.
typedef struct {
    int i;
    int j;
    int ring;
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
                               MeshVertex vertex, int column, int row, PatchCorner corner)
{
    float dx = place->wraps ? 0 : 0.5F * (float)((column == place->cellsX) - (column == 0));
    float dy = 0.5F
               * (float)((row == place->cellsY && !place->lastRowIsPole)
                         - (row == 0 && !place->firstRowIsPole));
    vertex.column += dx;
    vertex.row += dy;
    float height = vertex.height;
    if (corner.ring == 2) {
        const Surface surface = surfaceAt(place, knots, column, row, 0, 0);
        const Float3 step = corner.side < 2 ? surface.perColumn : surface.perRow;
        const float metres =
            part->skirtPixels * rangeOf(viewport, vertex.seen) / viewport->focalPixels;
        const float cells = metres / max(sqrt(dot3(step, step)), 0.01F * place->cellDiagonal);
        dx *= corner.side < 2 ? 1 + 2 * cells : 1;
        dy *= corner.side < 2 ? 1 : 1 + 2 * cells;
        height -= skirtOf(part, corner.side) + metres / place->exaggeration;
    }
    const Float3 onDatum = surfaceAt(place, knots, wrappedColumn(place, column), row, dx, dy).at;
    vertex.seen = seenPoint(viewport, raisedBy(place, onDatum, height));
    return vertex;
}

FUNCTION MeshVertex patchVertex(const Viewport *viewport, const LatticePlace *place,
                                const TerrainPart *part, GLOBAL const Float3 *knots,
                                GLOBAL const float *tiles, GLOBAL const float *overview,
                                Patch patch, PatchCorner corner)
{
    const int i = corner.i;
    const int j = corner.j;
    const int left = (int)(patch.columnAndLevel & 0xffffff);
    const int top = (int)(patch.rowAndStitches & 0xffffff);
    const int level = (int)(patch.columnAndLevel >> 24);
    // Beside a coarser patch, each odd vertex of the side falls on the even one before it.
    const int isOnEast = i == PATCH_CELLS || left + (i << level) >= place->cellsX;
    const int sides = (int)(patch.rowAndStitches >> 24)
                      & ((i == 0) | isOnEast << 1 | (j == 0) << 2 | (j == PATCH_CELLS) << 3);
    const int column = min(left + (((sides & 12) != 0 ? i & ~1 : i) << level), place->cellsX);
    const int row = min(top + (((sides & 3) != 0 ? j & ~1 : j) << level), place->cellsY);
    const int x =
        ((left >> level) & (TILE_CELLS - 1)) + ((column - left + (1 << level) - 1) >> level);
    const int y = ((top >> level) & (TILE_CELLS - 1)) + ((row - top + (1 << level) - 1) >> level);
    GLOBAL const float *sample = tiles + patch.slot * TILE_FLOATS + (y + 1) * TILE_SIDE + x + 1;
    float height = *sample;
    const int isMissing = height != height;
    if (isMissing && part->overviewLevel >= 0)
        height = spanningHeight(place, part, overview, sample, column, row);
    const MeshVertex vertex = {
        seenPoint(viewport, samplePosition(place, knots, column, row, height)),
        columnsFromAnchor(place, column, left), (float)(row - place->anchorRow), height, isMissing};
    return corner.ring == 0 ? vertex
                            : ringVertex(viewport, place, part, knots, vertex, column, row, corner);
}

/// A fan's centre, and the eight vertices round it; the ninth is the first again.
FUNCTION int fanColumn(int fan)
{
    return 2 * (fan & (PATCH_CELLS / 2 - 1)) + 1;
}

FUNCTION int fanRow(int fan)
{
    return 2 * (fan / (PATCH_CELLS / 2)) + 1;
}

FUNCTION int ringColumn(int k)
{
    return ((0x6a40 >> 2 * k) & 3) - 1;
}

FUNCTION int ringRow(int k)
{
    return ((0x06a4 >> 2 * k) & 3) - 1;
}

/// Corner `k` of a triangle of a patch's fan.
FUNCTION PatchCorner fanCorner(int fan, int triangle, int k)
{
    const PatchCorner corner = {fanColumn(fan) + (k == 0 ? 0 : ringColumn(triangle + k - 1)),
                                fanRow(fan) + (k == 0 ? 0 : ringRow(triangle + k - 1)), 0, 0};
    return corner;
}

enum { RIM_TRIANGLES = 4 };

/// The same for the piece of rim beside one cell of a patch's side. Two triangles lie level, and
/// two are the skirt.
FUNCTION PatchCorner rimCorner(int fan, int triangle, int k)
{
    const int side = fan / PATCH_CELLS;
    const int along = fan % PATCH_CELLS + (k == 1 || (k == 2 && (triangle & 1) == 0));
    const int across = (side & 1) * PATCH_CELLS;
    const PatchCorner corner = {side < 2 ? across : along, side < 2 ? along : across,
                                triangle / 2 + (k == 2 || (k == 1 && (triangle & 1) != 0)), side};
    return corner;
}

/// Whether a side of a patch lies at the edge of the lattice.
FUNCTION int hasRim(const LatticePlace *place, Patch patch, int side)
{
    const int size = PATCH_CELLS << (patch.columnAndLevel >> 24);
    const int first = (int)((side < 2 ? patch.columnAndLevel : patch.rowAndStitches) & 0xffffff);
    if (side < 2)
        return !place->wraps && (side == 0 ? first == 0 : first + size >= place->cellsX);
    return side == 2 ? first == 0 && !place->firstRowIsPole
                     : first + size >= place->cellsY && !place->lastRowIsPole;
}

enum { FLOOR_TRIANGLE = 2, WALL_TRIANGLES = 3 };

/// Corner `k` of a piece's triangle: the first two are its wall, and the third is its floor.
FUNCTION MeshVertex wallVertex(const Viewport *viewport, const LatticePlace *place,
                               const TerrainPart *part, GLOBAL const Float3 *knots,
                               const Pyramid *pyramid, GLOBAL const WallPiece *piece, int triangle,
                               int k)
{
    const int isTop = triangle == 0 ? k == 2 : triangle == 1 && k > 0;
    WallFoot foot = piece->end;
    if (k == 0 || (k == 2 && triangle == 1))
        foot = piece->start;
    if (k == 2 && triangle == FLOOR_TRIANGLE)
        foot = piece->centre;
    const CellPoint point = cellPointAt(place, foot.column, foot.row, foot.dx, foot.dy);
    const Float3 onDatum =
        surfaceAt(place, knots, wrappedColumn(place, foot.column), foot.row, foot.dx, foot.dy).at;
    MeshVertex vertex = {seenPoint(viewport, raisedBy(place, onDatum, foot.floorMetres)),
                         columnsFromAnchor(place, foot.column, piece->centre.column) + foot.dx,
                         (float)(foot.row - place->anchorRow) + foot.dy, foot.floorMetres, 0};
    // The top's level depends on its distance, and that on its height.
    for (int round = 0; isTop && round < 2; ++round) {
        const float range = rangeOf(viewport, vertex.seen);
        vertex.height = heightOf(levelPointOf(place, pyramid, point, (int)detailAt(part, range)));
        // The ground is within the pixel bound of this height, and no gap may show below it.
        const float overlap = 1.5F * range / (viewport->focalPixels * place->exaggeration);
        vertex.seen = seenPoint(viewport, raisedBy(place, onDatum, vertex.height + overlap));
    }
    return vertex;
}

/// The column and row that a map gives for a seen point, as x and y. NaN beyond its table.
FUNCTION Float3 mappedPoint(const LatticeMap *map, GLOBAL const float *entries, Float3 seen)
{
    float along[3];
    UNROLL
    for (int i = 0; i < 3; ++i) {
        const Plane plane = map->toTable[i];
        along[i] = plane.x * seen.x + plane.y * seen.y + plane.z * seen.z + plane.offset;
    }
    const float u = along[0] / along[2];
    const float v = along[1] / along[2];
    const float none = bitsToFloat(0x7fc00000U);
    if (!(along[2] > 0 && u >= 0 && v >= 0 && u < (float)MAP_CELLS && v < (float)MAP_CELLS))
        return float3Of(none, none, 0);
    const int below = 2 * (MAP_CELLS + 1);
    GLOBAL const float *entry = entries + map->firstEntry + (int)v * below + 2 * (int)u;
    const float tx = u - floor(u);
    const float ty = v - floor(v);
    return float3Of(
        mixed(mixed(entry[0], entry[2], tx), mixed(entry[below], entry[below + 2], tx), ty),
        mixed(mixed(entry[1], entry[3], tx), mixed(entry[below + 1], entry[below + 3], tx), ty), 0);
}
