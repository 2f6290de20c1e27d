// Finds the triangle that each sample of the picture shows. Most triangles are a few pixels wide,
// which a graphics pipeline is slow at, so one lane draws each. The first pass keeps the nearest
// depth. The second revisits the triangles that were ever nearest, and keeps the number of the one
// that still is. Atomic maxima make both independent of the order of work.
//
// The edge test is that of Woop, Benthin and Wald, "Watertight ray/triangle intersection" (2013).
// It leaves no gap between triangles as long as no multiply-add is contracted.

#define BUILD_WITH_EXACT_ARITHMETIC
#define BUILD_WITH_REGISTERS 64
#include "backends/kernels/terrain_mesh.h"

enum {
    PATCH_SIDE = PATCH_CELLS + 1,
    LARGEST_FOR_A_LANE = 48, ///< pixels in a triangle's bounds
    BLOCK_PIXELS = 32
};

typedef struct {
    GLOBAL uint *depths;
    GLOBAL uint *triangles; ///< each one more than its number, so that 0 is none
    GLOBAL const LatticeMap *maps;
    GLOBAL const float *entries;
    int firstCut;
    int cuts;
    int showsVoids;
    int isSecondPass;
} Canvas;

/// The first word counts the blocks that were offered.
typedef struct {
    GLOBAL uint *count;
    GLOBAL TriangleBlock *blocks;
    uint room;
} BlockList;

/// A seen point, and where it lies among the viewport's pixels if it is beyond the near plane.
typedef struct {
    Float3 seen;
    float x;
    float y;
} Corner;

typedef struct {
    float left;
    float right;
    float bottom;
    float top;
} Bounds;

FUNCTION Corner cornerAt(const Viewport *viewport, Float3 seen)
{
    const float scale = 1 / seen.z;
    const Corner corner = {seen, seen.x * scale - viewport->left,
                           seen.y * scale - viewport->bottom};
    return corner;
}

FUNCTION int isCutAway(const Canvas *canvas, Float3 seen)
{
    for (int i = 0; i < canvas->cuts; ++i) {
        const LatticeMap map = canvas->maps[canvas->firstCut + i];
        const Float3 at = mappedPoint(&map, canvas->entries, seen);
        if (at.x > map.left && at.x < map.right && at.y > map.top && at.y < map.bottom)
            return 1;
    }
    return 0;
}

/// Twice the areas, each scaled by its corners' depths, that a place on the screen makes with the
/// three edges. Inside the triangle they have one sign.
FUNCTION Float3 areasAt(Float3 a, Float3 b, Float3 c, float x, float y)
{
    return cross3(float3Of(a.x - x * a.z, b.x - x * b.z, c.x - x * c.z),
                  float3Of(a.y - y * a.z, b.y - y * b.z, c.y - y * c.z));
}

/// Returns whether the triangle is, so far, the nearest at this sample. `missing` has a bit for
/// each corner that has no height of its own; where those outweigh the others, there is a void.
FUNCTION int drawSample(const Viewport *viewport, const Canvas *canvas, Float3 a, Float3 b,
                        Float3 c, int missing, uint triangle, int x, int y, int sample)
{
    const float sx = viewport->left + (float)x + sampleX(viewport, sample);
    const float sy = viewport->bottom + (float)y + sampleY(viewport, sample);
    const Float3 areas = areasAt(a, b, c, sx, sy);
    const float u = areas.x;
    const float v = areas.y;
    const float w = areas.z;
    if (min(u, min(v, w)) < 0 && max(u, max(v, w)) > 0)
        return 0;
    const float depth = viewport->near * (u + v + w) / (u * a.z + v * b.z + w * c.z);
    if (!(depth > 0 && depth <= 1))
        return 0;
    const int index = (y * viewport->width + x) * viewport->samples + sample;
    uint bits = floatBits(depth);
    if (missing != 0
        && fabs((missing & 1 ? u : 0) + (missing & 2 ? v : 0) + (missing & 4 ? w : 0))
               > 0.5F * fabs(u + v + w)) {
        if (!canvas->showsVoids)
            return 0;
        bits = floatBits(depth * VOID_DEPTH_SCALE);
    }
    if (canvas->isSecondPass && canvas->depths[index] != bits)
        return 0;
    if (canvas->cuts > 0 && isCutAway(canvas, scaled3(float3Of(sx, sy, 1), viewport->near / depth)))
        return 0;
    if (!canvas->isSecondPass)
        return atomicMaxUint(&canvas->depths[index], bits) <= bits;
    atomicMaxUint(&canvas->triangles[index], triangle + 1);
    return 1;
}

FUNCTION Bounds widened(Bounds bounds, Corner corner)
{
    const Bounds wider = {min(bounds.left, corner.x), max(bounds.right, corner.x),
                          min(bounds.bottom, corner.y), max(bounds.top, corner.y)};
    return wider;
}

/// Takes in the part of an edge, without its end, that lies beyond the near plane.
FUNCTION Bounds widenedByEdge(const Viewport *viewport, Bounds bounds, Corner start, Corner end)
{
    const float near = viewport->near;
    if (start.seen.z >= near)
        bounds = widened(bounds, start);
    if ((start.seen.z >= near) == (end.seen.z >= near))
        return bounds;
    const float t = (near - start.seen.z) / (end.seen.z - start.seen.z);
    const float x = mixed(start.seen.x, end.seen.x, t);
    const float y = mixed(start.seen.y, end.seen.y, t);
    const float slack =
        1e-6F * (fabs(start.seen.x) + fabs(start.seen.y) + fabs(end.seen.x) + fabs(end.seen.y));
    bounds = widened(bounds, cornerAt(viewport, float3Of(x - slack, y - slack, near)));
    return widened(bounds, cornerAt(viewport, float3Of(x + slack, y + slack, near)));
}

/// Returns whether the list had room for them all.
FUNCTION int listBlocks(const BlockList *list, TriangleBlock whole)
{
    const uint across = (uint)(whole.right - whole.left) / BLOCK_PIXELS + 1;
    const uint count = across * ((uint)(whole.top - whole.bottom) / BLOCK_PIXELS + 1);
    const uint first = atomicAddUint(list->count, count);
    for (uint i = 0; i < count && first + i < list->room; ++i) {
        TriangleBlock block = whole;
        block.left = (ushort)(whole.left + i % across * BLOCK_PIXELS);
        block.bottom = (ushort)(whole.bottom + i / across * BLOCK_PIXELS);
        block.right = (ushort)min((int)whole.right, block.left + BLOCK_PIXELS - 1);
        block.top = (ushort)min((int)whole.top, block.bottom + BLOCK_PIXELS - 1);
        list->blocks[first + i] = block;
    }
    return first + count <= list->room;
}

/// Draws a triangle, or leaves it to drawBlocks. Returns whether the second pass must draw it.
FUNCTION int drawTriangle(const Viewport *viewport, const Canvas *canvas, const BlockList *list,
                          Corner a, Corner b, Corner c, int missing, uint triangle, float facing)
{
    const float sum = a.seen.z + b.seen.z + c.seen.z;
    if (sum != sum || (missing == 7 && !canvas->showsVoids))
        return 0;
    Bounds bounds = {a.x, a.x, a.y, a.y};
    const float slack = 1.0F / 64;
    if (min(a.seen.z, min(b.seen.z, c.seen.z)) >= viewport->near) {
        bounds = widened(widened(bounds, b), c);
        const float area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
        if (area * facing < -slack * (bounds.right - bounds.left + bounds.top - bounds.bottom))
            return 0;
    } else {
        const Bounds none = {1e30F, -1e30F, 1e30F, -1e30F};
        bounds = widenedByEdge(
            viewport, widenedByEdge(viewport, widenedByEdge(viewport, none, a, b), b, c), c, a);
    }
    const float left = max(bounds.left - slack, 0.0F);
    const float right = min(bounds.right + slack, (float)viewport->width - slack);
    const float bottom = max(bounds.bottom - slack, 0.0F);
    const float top = min(bounds.top + slack, (float)viewport->height - slack);
    if (!(left < right && bottom < top))
        return 0;

    if (!canvas->isSecondPass
        && (right - left + 1) * (top - bottom + 1) > (float)LARGEST_FOR_A_LANE) {
        const TriangleBlock whole = {{a.seen, b.seen, c.seen},
                                     triangle,
                                     (ushort)left,
                                     (ushort)right,
                                     (ushort)bottom,
                                     (ushort)top,
                                     (ushort)canvas->firstCut,
                                     (ushort)canvas->cuts,
                                     (ushort)missing,
                                     (ushort)canvas->showsVoids};
        if (listBlocks(list, whole))
            return 0;
    }
    int isNearest = 0;
    for (int sample = 0; sample < viewport->samples; ++sample) {
        // Adding 1 makes each conversion round down.
        const int firstX = (int)(left - sampleX(viewport, sample) + 1);
        const int endX = (int)(right - sampleX(viewport, sample) + 1);
        const int endY = (int)(top - sampleY(viewport, sample) + 1);
        for (int y = (int)(bottom - sampleY(viewport, sample) + 1); y < endY; ++y) {
            for (int x = firstX; x < endX; ++x)
                isNearest |= drawSample(viewport, canvas, a.seen, b.seen, c.seen, missing, triangle,
                                        x, y, sample);
        }
    }
    return isNearest;
}

/// One group for each patch that a tile could give. `pending` has a bit for each triangle, which
/// the first pass sets if the second must draw it.
KERNEL(drawPatches, Viewport viewport, LatticePlace place, TerrainPart part, int isSecondPass,
       GLOBAL const Float3 *knots, GLOBAL const float *tiles, GLOBAL const float *overview,
       GLOBAL const TilePatches *drawn, GLOBAL const LatticeMap *maps, GLOBAL const float *entries,
       GLOBAL uint *depths, GLOBAL uint *triangles, GLOBAL uchar *pending, GLOBAL uint *blockCount,
       GLOBAL TriangleBlock *blocks, uint room)
{
    LOCAL_ARRAY Corner corners[PATCH_SIDE * PATCH_SIDE];
    LOCAL_ARRAY uchar isMissing[PATCH_SIDE * PATCH_SIDE];
    const uint firstFan = part.firstFan + GROUP * PATCH_FANS;
    uint hasWork = GROUP % TILE_NODES < drawn[GROUP / TILE_NODES].count;
    if (hasWork && isSecondPass) {
        hasWork = 0;
        for (int i = 0; i < PATCH_FANS / 4; ++i)
            hasWork |= ((GLOBAL const uint *)(pending + firstFan))[i];
    }
    if (hasWork) {
        const Patch patch = drawn[GROUP / TILE_NODES].patches[GROUP % TILE_NODES];
        for (int i = (int)LANE; i < PATCH_SIDE * PATCH_SIDE; i += (int)LANES) {
            const PatchCorner corner = {i % PATCH_SIDE, i / PATCH_SIDE, 0, 0};
            const MeshVertex vertex =
                patchVertex(&viewport, &place, &part, knots, tiles, overview, patch, corner);
            corners[i] = cornerAt(&viewport, vertex.seen);
            isMissing[i] = (uchar)vertex.isMissing;
        }
    }
    BARRIER();

    const Canvas canvas = {depths,    triangles,       maps,        entries, part.firstCut,
                           part.cuts, part.showsVoids, isSecondPass};
    const BlockList list = {blockCount, blocks, room};
    for (int fan = (int)LANE; hasWork && fan < PATCH_FANS; fan += (int)LANES) {
        const int centre = fanRow(fan) * PATCH_SIDE + fanColumn(fan);
        const uint wanted = isSecondPass ? pending[firstFan + fan] : 0xff;
        uint nearest = 0;
        for (int k = 0; wanted >> k != 0; ++k) {
            if ((wanted >> k & 1) == 0)
                continue;
            const int b = centre + ringRow(k) * PATCH_SIDE + ringColumn(k);
            const int c = centre + ringRow(k + 1) * PATCH_SIDE + ringColumn(k + 1);
            const int missing = part.overviewLevel < 0
                                    ? 0
                                    : isMissing[centre] | isMissing[b] << 1 | isMissing[c] << 2;
            if (drawTriangle(&viewport, &canvas, &list, corners[centre], corners[b], corners[c],
                             missing, ((firstFan + fan) << FAN_SHIFT) + k, part.facing))
                nearest |= 1U << k;
        }
        if (!isSecondPass)
            pending[firstFan + fan] = (uchar)nearest;
    }
}

/// Draws the outer half of the cells at the edge of the lattice, and the skirts that close the step
/// to an adjoining terrain. Its groups are those of drawPatches.
KERNEL(drawRims, Viewport viewport, LatticePlace place, TerrainPart part, int isSecondPass,
       GLOBAL const Float3 *knots, GLOBAL const float *tiles, GLOBAL const float *overview,
       GLOBAL const TilePatches *drawn, GLOBAL const LatticeMap *maps, GLOBAL const float *entries,
       GLOBAL uint *depths, GLOBAL uint *triangles, GLOBAL uchar *pending, GLOBAL uint *blockCount,
       GLOBAL TriangleBlock *blocks, uint room)
{
    if (GROUP % TILE_NODES >= drawn[GROUP / TILE_NODES].count)
        return;
    const Patch patch = drawn[GROUP / TILE_NODES].patches[GROUP % TILE_NODES];
    const Canvas canvas = {depths,    triangles,       maps,        entries, part.firstCut,
                           part.cuts, part.showsVoids, isSecondPass};
    const BlockList list = {blockCount, blocks, room};
    for (int i = (int)LANE; i < RIM_FANS; i += (int)LANES) {
        if (!hasRim(&place, patch, i / PATCH_CELLS))
            continue;
        const uint fan = part.firstRimFan + GROUP * RIM_FANS + i;
        const uint wanted = isSecondPass                          ? pending[fan]
                            : skirtOf(&part, i / PATCH_CELLS) < 0 ? 3
                                                                  : 15;
        uint nearest = 0;
        for (int triangle = 0; triangle < RIM_TRIANGLES; ++triangle) {
            if ((wanted >> triangle & 1) == 0)
                continue;
            Corner corners[3];
            int missing = 0;
            UNROLL
            for (int k = 0; k < 3; ++k) {
                const MeshVertex vertex = patchVertex(&viewport, &place, &part, knots, tiles,
                                                      overview, patch, rimCorner(i, triangle, k));
                corners[k] = cornerAt(&viewport, vertex.seen);
                missing |= vertex.isMissing << k;
            }
            if (drawTriangle(&viewport, &canvas, &list, corners[0], corners[1], corners[2], missing,
                             (fan << FAN_SHIFT) + triangle, 0))
                nearest |= 1U << triangle;
        }
        pending[fan] = (uchar)nearest;
    }
}

KERNEL(drawWalls, Viewport viewport, LatticePlace place, TerrainPart part, int isSecondPass,
       GLOBAL const Float3 *knots, GLOBAL const float *tiles, GLOBAL const int *tileSlots,
       GLOBAL const PyramidLevel *levels, GLOBAL const WallPiece *pieces, GLOBAL uint *depths,
       GLOBAL uint *triangles, GLOBAL uchar *pending, GLOBAL uint *blockCount,
       GLOBAL TriangleBlock *blocks, uint room)
{
    const Pyramid pyramid = {tiles, tileSlots, levels, part.topLevel};
    const Canvas canvas = {depths, triangles, 0, 0, 0, 0, 0, isSecondPass};
    const BlockList list = {blockCount, blocks, room};
    FOR_EACH_ITEM (i, part.endFan - part.firstWallFan) {
        const uint fan = part.firstWallFan + i;
        const uint wanted = isSecondPass ? pending[fan]
                                         : ((pieces[i].parts & WALL_STANDS) != 0 ? 3 : 0)
                                               | ((pieces[i].parts & WALL_HAS_FLOOR) != 0 ? 4 : 0);
        uint nearest = 0;
        for (int triangle = 0; triangle < WALL_TRIANGLES; ++triangle) {
            if ((wanted >> triangle & 1) == 0)
                continue;
            Corner corners[3];
            for (int k = 0; k < 3; ++k)
                corners[k] = cornerAt(&viewport, wallVertex(&viewport, &place, &part, knots,
                                                            &pyramid, pieces + i, triangle, k)
                                                     .seen);
            if (drawTriangle(&viewport, &canvas, &list, corners[0], corners[1], corners[2], 0,
                             (fan << FAN_SHIFT) + triangle, 0))
                nearest |= 1U << triangle;
        }
        pending[fan] = (uchar)nearest;
    }
}

/// Whether two edges have opposite signs all over a block, and a pixel round it.
FUNCTION int missesBlock(const Viewport *viewport, const TriangleBlock *block)
{
    int positive = 7;
    int negative = 7;
    for (int corner = 0; corner < 4; ++corner) {
        const Float3 areas = areasAt(
            block->corners[0], block->corners[1], block->corners[2],
            viewport->left + (float)((corner & 1) != 0 ? block->right + 2 : block->left - 1),
            viewport->bottom + (float)(corner > 1 ? block->top + 2 : block->bottom - 1));
        positive &= (areas.x > 0) | (areas.y > 0) << 1 | (areas.z > 0) << 2;
        negative &= (areas.x < 0) | (areas.y < 0) << 1 | (areas.z < 0) << 2;
    }
    return positive != 0 && negative != 0;
}

/// Any number of groups share out the list.
KERNEL(drawBlocks, Viewport viewport, int isSecondPass, GLOBAL const LatticeMap *maps,
       GLOBAL const float *entries, GLOBAL uint *depths, GLOBAL uint *triangles,
       GLOBAL const uint *blockCount, GLOBAL const TriangleBlock *blocks, uint room)
{
    for (uint item = GROUP; item < min(*blockCount, room); item += GROUPS) {
        const TriangleBlock block = blocks[item];
        if (missesBlock(&viewport, &block))
            continue;
        const Canvas canvas = {depths,     triangles,        maps,        entries, block.firstCut,
                               block.cuts, block.showsVoids, isSecondPass};
        const uint width = block.right - block.left + 1;
        for (uint i = LANE; i < width * (block.top - block.bottom + 1); i += LANES) {
            for (int sample = 0; sample < viewport.samples; ++sample)
                drawSample(&viewport, &canvas, block.corners[0], block.corners[1], block.corners[2],
                           block.missing, block.triangle, (int)(block.left + i % width),
                           (int)(block.bottom + i / width), sample);
        }
    }
}
