// Finds the triangle that each sample of the picture shows. Most triangles are a few pixels wide,
// which a graphics pipeline is slow at, so one lane draws each. A sample's *hit* is one more than
// its triangle's number, then its depth. The atomic maximum of the two as one word is the nearest,
// in any order of work. A device that lacks so wide a one draws twice: depths, then numbers.
//
// The edge test is that of Woop, Benthin and Wald, "Watertight ray/triangle intersection" (2013).
// It leaves no gap between triangles as long as no multiply-add is contracted.

#define BUILD_WITH_EXACT_ARITHMETIC
#define BUILD_WITH_REGISTERS 64
#define BUILD_FOR_EACH_VECTOR_WIDTH
#define BUILD_IN_GANGS
#include "backends/kernels/terrain_mesh.h"

#if defined(ON_CPU) || defined(ON_CUDA) || defined(cl_khr_int64_extended_atomics)                  \
    || defined(HAS_WIDE_ATOMICS)
#define HitWord ulong
#define HITS_ARE_WIDE 1
#else
#define HitWord uint
#endif
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

enum {
    PATCH_SIDE = PATCH_CELLS + 1,
    PATCH_CORNERS = PATCH_SIDE * PATCH_SIDE,
    LARGEST_FOR_A_LANE = 48, ///< pixels in a triangle's bounds
    BLOCK_PIXELS = 32
};

typedef struct {
    GLOBAL HitWord *hits;
    GLOBAL const LatticeMap *maps;
    GLOBAL const float *entries;
    int isSecondPass;
} Canvas;

/// The count is of the blocks that were offered.
typedef struct {
    GLOBAL uint *blockCount;
    GLOBAL TriangleBlock *blocks;
    int room;
} BlockList;

/// A seen point, and where it lies among the viewport's pixels if it is beyond the near plane.
typedef struct {
    Real3 seen;
    Real x;
    Real y;
} Corner;

typedef struct {
    Real left;
    Real right;
    Real bottom;
    Real top;
} Bounds;

FUNCTION Corner cornerAt(const Viewport *viewport, Real3 seen)
{
    const Real scale = 1 / seen.z;
    const Corner corner = {seen, seen.x * scale - viewport->left,
                           seen.y * scale - viewport->bottom};
    return corner;
}

/// Twice the areas, each scaled by its corners' depths, that a place on the screen makes with the
/// three edges. Inside the triangle they have one sign.
FUNCTION Real3 areasAt(Real3 a, Real3 b, Real3 c, Real x, Real y)
{
    return cross3(float3Of(a.x - x * a.z, b.x - x * b.z, c.x - x * c.z),
                  float3Of(a.y - y * a.z, b.y - y * b.z, c.y - y * c.z));
}

FUNCTION void keepNearest(const Canvas *canvas, int index, int depthBits, int triangle)
{
#ifndef HITS_ARE_WIDE
    if (canvas->isSecondPass == 0)
        atomicMaxUint(&canvas->hits[2 * index + 1], depthBits);
    else if (toWhole(canvas->hits[2 * index + 1]) == depthBits)
        atomicMaxUint(&canvas->hits[2 * index], triangle + 1);
#else
    ulong hit = depthBits;
    hit = (hit << 32) + triangle + 1;
#if defined(ON_CPU)
    atomicChoose(&canvas->hits[index], hit, max<ulong>);
#elif defined(ON_CUDA)
    atomicMax((unsigned long long *)&canvas->hits[index], hit);
#elif defined(ON_OPENCL)
    atom_max(&canvas->hits[index], hit);
#else
    atomicMax(canvas->hits[index], hit);
#endif
#endif
}

/// `missing` has a bit for each corner that has no height of its own; where those outweigh the
/// others, there is a void.
FUNCTION void drawSample(const Viewport *viewport, const TerrainPart *part, const Canvas *canvas,
                         Real3 a, Real3 b, Real3 c, Whole missing, Whole triangle, Whole x, Whole y,
                         int sample, Truth isHit)
{
    const Real sx = viewport->left + asReal(x) + sampleX(viewport, sample);
    const Real sy = viewport->bottom + asReal(y) + sampleY(viewport, sample);
    const Real3 areas = areasAt(a, b, c, sx, sy);
    const Real u = areas.x;
    const Real v = areas.y;
    const Real w = areas.z;
    isHit = isHit && (min(u, min(v, w)) >= 0 || max(u, max(v, w)) <= 0);
    if (!ANY(isHit))
        return;
    Real depth = viewport->near * (u + v + w) / (u * a.z + v * b.z + w * c.z);
    isHit = isHit && depth > 0 && depth <= 1;
    if (part->cuts > 0)
        isHit = isHit
                && !isCutAway(part, canvas->maps, canvas->entries,
                              scaled3(float3Of(sx, sy, 1), viewport->near / depth));
    if (ANY(missing != 0)) {
        const Truth isVoid =
            fabs(CHOOSE((missing & 1) != 0, u, 0.0F) + CHOOSE((missing & 2) != 0, v, 0.0F)
                 + CHOOSE((missing & 4) != 0, w, 0.0F))
            > 0.5F * fabs(u + v + w);
        isHit = isHit && (!isVoid || part->showsVoids != 0);
        depth *= CHOOSE(isVoid, VOID_DEPTH_SCALE, 1.0F);
    }
    const Whole index = (y * viewport->width + x) * viewport->samples + sample;
    const Whole bits = bitsOf(depth);
    FOR_EACH_MEMBER (k, isHit)
        keepNearest(canvas, MEMBER(index, k), MEMBER(bits, k), MEMBER(triangle, k));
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
    bounds = CHOOSE(start.seen.z >= near, widened(bounds, start), bounds);
    const Real t = (near - start.seen.z) / (end.seen.z - start.seen.z);
    const Real x = mixed(start.seen.x, end.seen.x, t);
    const Real y = mixed(start.seen.y, end.seen.y, t);
    const Real slack =
        1e-6F * (fabs(start.seen.x) + fabs(start.seen.y) + fabs(end.seen.x) + fabs(end.seen.y));
    const Corner low = cornerAt(viewport, float3Of(x - slack, y - slack, near));
    const Corner high = cornerAt(viewport, float3Of(x + slack, y + slack, near));
    return CHOOSE((start.seen.z >= near) != (end.seen.z >= near),
                  widened(widened(bounds, low), high), bounds);
}

/// Returns whether the list had room for them all.
FUNCTION bool listBlocks(const BlockList *list, TriangleBlock whole)
{
    const int across = (whole.right - whole.left) / BLOCK_PIXELS + 1;
    const int count = across * ((whole.top - whole.bottom) / BLOCK_PIXELS + 1);
    const int first = toWhole(atomicAddUint(&list->blockCount[0], count));
    for (int i = 0; i < count && first >= 0 && first < list->room - i; ++i) {
        TriangleBlock block = whole;
        block.left += i % across * BLOCK_PIXELS;
        block.bottom += i / across * BLOCK_PIXELS;
        block.right = min(whole.right, block.left + BLOCK_PIXELS - 1);
        block.top = min(whole.top, block.bottom + BLOCK_PIXELS - 1);
        list->blocks[first + i] = block;
    }
    return first >= 0 && first <= list->room - count;
}

/// Draws a triangle, or leaves it to drawBlocks.
FUNCTION void drawTriangle(const Viewport *viewport, const TerrainPart *part, const Canvas *canvas,
                           const BlockList *list, Corner a, Corner b, Corner c, Whole missing,
                           Whole triangle, float facing, Truth isDrawn)
{
    isDrawn = isDrawn && !isNan(a.seen.z + b.seen.z + c.seen.z)
              && (missing != 7 || part->showsVoids != 0);
    const float slack = 1.0F / 64;
    Bounds bounds = {a.x, a.x, a.y, a.y};
    bounds = widened(widened(bounds, b), c);
    const Real area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    const Truth isClipped = min(a.seen.z, min(b.seen.z, c.seen.z)) < viewport->near;
    isDrawn = isDrawn
              && (isClipped
                  || !(area * facing
                       < -slack * (bounds.right - bounds.left + bounds.top - bounds.bottom)));
    if (ANY(isDrawn && isClipped)) {
        const Bounds none = {1e30F, -1e30F, 1e30F, -1e30F};
        bounds = widenedByEdge(
            viewport, widenedByEdge(viewport, widenedByEdge(viewport, none, a, b), b, c), c, a);
    }
    const Real left = max(bounds.left - slack, 0.0F);
    const Real right = min(bounds.right + slack, asReal(viewport->width) - slack);
    const Real bottom = max(bounds.bottom - slack, 0.0F);
    const Real top = min(bounds.top + slack, asReal(viewport->height) - slack);
    isDrawn = isDrawn && left < right && bottom < top;

    FOR_EACH_MEMBER (
        k, isDrawn && (right - left + 1) * (top - bottom + 1) > asReal(LARGEST_FOR_A_LANE)) {
        const TriangleBlock whole = {
            {{MEMBER(a.seen.x, k), MEMBER(a.seen.y, k), MEMBER(a.seen.z, k)},
             {MEMBER(b.seen.x, k), MEMBER(b.seen.y, k), MEMBER(b.seen.z, k)},
             {MEMBER(c.seen.x, k), MEMBER(c.seen.y, k), MEMBER(c.seen.z, k)}},
            MEMBER(triangle, k),
            MEMBER(toWhole(left), k),
            MEMBER(toWhole(right), k),
            MEMBER(toWhole(bottom), k),
            MEMBER(toWhole(top), k),
            MEMBER(missing, k)};
        if (listBlocks(list, whole))
            MEMBER(isDrawn, k) = false;
    }
    for (int sample = 0; sample < viewport->samples && ANY(isDrawn); ++sample) {
        // Adding 1 makes each conversion round down.
        const Whole firstX = toWhole(left - sampleX(viewport, sample) + 1);
        const Whole endX = toWhole(right - sampleX(viewport, sample) + 1);
        const Whole endY = toWhole(top - sampleY(viewport, sample) + 1);
        Whole x = firstX;
        Whole y =
            CHOOSE(isDrawn && firstX < endX, toWhole(bottom - sampleY(viewport, sample) + 1), endY);
        while (ANY(y < endY)) {
            drawSample(viewport, part, canvas, a.seen, b.seen, c.seen, missing, triangle, x, y,
                       sample, y < endY);
            y += toWhole(x + 1 == endX);
            x = CHOOSE(x + 1 == endX, firstX, x + 1);
        }
    }
}

/// One group for each patch that a tile could give.
KERNEL(drawPatches, Viewport viewport, LatticePlace place, TerrainPart part, int isSecondPass,
       GLOBAL const Float3 *knots, GLOBAL const float *tiles, GLOBAL const float *overview,
       GLOBAL const TilePatches *drawn, GLOBAL const LatticeMap *maps, GLOBAL const float *entries,
       GLOBAL HitWord *hits, GLOBAL uint *blockCount, GLOBAL TriangleBlock *blocks, int room)
{
    LOCAL_ARRAY float seenX[PATCH_CORNERS + GANG];
    LOCAL_ARRAY float seenY[PATCH_CORNERS + GANG];
    LOCAL_ARRAY float seenZ[PATCH_CORNERS + GANG];
    LOCAL_ARRAY int areMissing[PATCH_CORNERS + GANG];
    const int index = toWhole(GROUP);
    const bool isDrawn = index % TILE_NODES < toWhole(drawn[index / TILE_NODES].count);
    const Patch patch = drawn[index / TILE_NODES].patches[isDrawn ? index % TILE_NODES : 0];
    for (int first = toWhole(LANE) * GANG; isDrawn && first < PATCH_CORNERS;
         first += toWhole(LANES) * GANG) {
        const Whole i = min(gangFrom(first), PATCH_CORNERS - 1);
        const PatchCorner corner = {i % PATCH_SIDE, i / PATCH_SIDE, 0, 0};
        const MeshVertex vertex =
            patchVertex(&viewport, &place, &part, knots, tiles, overview, patch, corner);
        STORE_GANG(seenX[first], true, vertex.seen.x);
        STORE_GANG(seenY[first], true, vertex.seen.y);
        STORE_GANG(seenZ[first], true, vertex.seen.z);
        STORE_GANG(areMissing[first], true, toWhole(vertex.isMissing));
    }
    BARRIER();

    const Canvas canvas = {hits, maps, entries, isSecondPass};
    const BlockList list = {blockCount, blocks, room};
    for (int first = toWhole(LANE) * GANG; isDrawn && first < PATCH_FANS;
         first += toWhole(LANES) * GANG) {
        const Whole fan = gangFrom(first);
        const Whole triangles = (part.firstFan + index * PATCH_FANS + fan) << FAN_SHIFT;
        Corner centre = {{0, 0, 0}, 0, 0};
        Corner last = centre;
        Whole missing = 0;
        // The centre, the first vertex round it, and then one more for each triangle.
        for (int k = -2; k < 8; ++k) {
            const PatchCorner corner = fanCorner(fan, k, k == -2 ? 0 : 2);
            const Whole i = corner.j * PATCH_SIDE + corner.i;
            const Corner next =
                cornerAt(&viewport, float3Of(AT(seenX, i), AT(seenY, i), AT(seenZ, i)));
            if (part.overviewLevel >= 0)
                missing = k == -2 ? AT(areMissing, i)
                                  : (missing & 1) | (missing >> 1 & 2) | AT(areMissing, i) << 2;
            if (k == -2)
                centre = next;
            if (k >= 0)
                drawTriangle(&viewport, &part, &canvas, &list, centre, last, next, missing,
                             triangles + k, part.facing, true);
            last = next;
        }
    }
}

/// Draws the outer half of the cells at the edge of the lattice, and the skirts that close the step
/// to an adjoining terrain. Its groups are those of drawPatches.
KERNEL(drawRims, Viewport viewport, LatticePlace place, TerrainPart part, int isSecondPass,
       GLOBAL const Float3 *knots, GLOBAL const float *tiles, GLOBAL const float *overview,
       GLOBAL const TilePatches *drawn, GLOBAL const LatticeMap *maps, GLOBAL const float *entries,
       GLOBAL HitWord *hits, GLOBAL uint *blockCount, GLOBAL TriangleBlock *blocks, int room)
{
    const int index = toWhole(GROUP);
    if (index % TILE_NODES >= toWhole(drawn[index / TILE_NODES].count))
        return;
    const Patch patch = drawn[index / TILE_NODES].patches[index % TILE_NODES];
    const Canvas canvas = {hits, maps, entries, isSecondPass};
    const BlockList list = {blockCount, blocks, room};
    for (int first = toWhole(LANE) * GANG; first < RIM_FANS; first += toWhole(LANES) * GANG) {
        const int side = first / PATCH_CELLS;
        const Whole fan = part.firstRimFan + index * RIM_FANS + gangFrom(first);
        for (int triangle = 0; triangle < rimTriangles(&place, &part, patch, side); ++triangle) {
            Corner corners[3];
            Whole missing = 0;
            UNROLL
            for (int k = 0; k < 3; ++k) {
                const MeshVertex vertex =
                    patchVertex(&viewport, &place, &part, knots, tiles, overview, patch,
                                rimCorner(side, fan & (PATCH_CELLS - 1), triangle, k));
                corners[k] = cornerAt(&viewport, vertex.seen);
                missing |= toWhole(vertex.isMissing) << k;
            }
            drawTriangle(&viewport, &part, &canvas, &list, corners[0], corners[1], corners[2],
                         missing, (fan << FAN_SHIFT) + triangle, 0, true);
        }
    }
}

/// Walls are not cut, so their part has no cuts.
KERNEL(drawWalls, Viewport viewport, LatticePlace place, TerrainPart part, int isSecondPass,
       GLOBAL const Float3 *knots, GLOBAL const float *tiles, GLOBAL const int *tileSlots,
       GLOBAL const PyramidLevel *levels, GLOBAL const WallPiece *pieces,
       GLOBAL const LatticeMap *maps, GLOBAL const float *entries, GLOBAL HitWord *hits,
       GLOBAL uint *blockCount, GLOBAL TriangleBlock *blocks, int room)
{
    const Pyramid pyramid = {tiles, tileSlots, levels, part.topLevel};
    const Canvas canvas = {hits, maps, entries, isSecondPass};
    const BlockList list = {blockCount, blocks, room};
    FOR_EACH_ITEM (i, part.endFan - part.firstWallFan) {
        const WallPiece piece = pieces[i];
        for (int triangle = 0; triangle < WALL_TRIANGLES; ++triangle) {
            if (!hasTriangle(piece, triangle))
                continue;
            Corner corners[3];
            for (int k = 0; k < 3; ++k)
                corners[k] = cornerAt(
                    &viewport,
                    wallVertex(&viewport, &place, &part, knots, &pyramid, piece, triangle, k).seen);
            drawTriangle(&viewport, &part, &canvas, &list, corners[0], corners[1], corners[2], 0,
                         ((part.firstWallFan + toWhole(i)) << FAN_SHIFT) + triangle, 0,
                         gangFrom(0) == 0);
        }
    }
}

/// Whether two edges have opposite signs all over a block, and a pixel round it.
FUNCTION bool missesBlock(const Viewport *viewport, const TriangleBlock *block)
{
    Whole positive = 7;
    Whole negative = 7;
    for (int corner = 0; corner < 4; ++corner) {
        const Real3 areas =
            areasAt(block->corners[0], block->corners[1], block->corners[2],
                    viewport->left + asReal((corner & 1) != 0 ? block->right + 2 : block->left - 1),
                    viewport->bottom + asReal(corner > 1 ? block->top + 2 : block->bottom - 1));
        positive &= toWhole(areas.x > 0) | toWhole(areas.y > 0) << 1 | toWhole(areas.z > 0) << 2;
        negative &= toWhole(areas.x < 0) | toWhole(areas.y < 0) << 1 | toWhole(areas.z < 0) << 2;
    }
    return ANY(positive != 0 && negative != 0);
}

/// Any number of groups share out the list.
KERNEL(drawBlocks, Viewport viewport, TerrainPart part, int isSecondPass,
       GLOBAL const LatticeMap *maps, GLOBAL const float *entries, GLOBAL HitWord *hits,
       GLOBAL const uint *blockCount, GLOBAL const TriangleBlock *blocks, int room)
{
    const Canvas canvas = {hits, maps, entries, isSecondPass};
    const int offered = toWhole(blockCount[0]);
    for (int item = toWhole(GROUP); item < (offered < 0 ? room : min(offered, room));
         item += toWhole(GROUPS)) {
        const TriangleBlock block = blocks[item];
        if (missesBlock(&viewport, &block))
            continue;
        const int width = block.right - block.left + 1;
        const int count = width * (block.top - block.bottom + 1);
        for (int first = toWhole(LANE) * GANG; first < count; first += toWhole(LANES) * GANG) {
            const Whole i = gangFrom(first);
            const Whole up = toWhole((asReal(i) + 0.5F) / asReal(width));
            for (int sample = 0; sample < viewport.samples; ++sample)
                drawSample(&viewport, &part, &canvas, block.corners[0], block.corners[1],
                           block.corners[2], block.missing, block.triangle,
                           block.left + i - up * width, block.bottom + up, sample, i < count);
        }
    }
}
