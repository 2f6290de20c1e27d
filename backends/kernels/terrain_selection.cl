// Selects the terrain's patches. Every node of every candidate tile decides alone whether it is
// drawn, and each tile writes a list of its own. So there is no queue, no pass for each
// level and no atomic, and the result is the same on every device.

#define BUILD_WITH_EXACT_ARITHMETIC
#include "backends/kernels/terrain_split.h"

enum { IS_DRAWN = 1 << SIDES };

/// Whether the parent of node (x, y) of a tile's level fails the test.
FUNCTION int parentExceeds(const SplitView *view, GLOBAL const Float3 *knots,
                           GLOBAL const QuadNode *nodes, const CandidateTile *tile, int x, int y,
                           Discrepancy *discrepancy)
{
    const QuadNode parent = nodes[tile->firstNode + tile->nodesX * tile->nodesY
                                  + (y >> 1) * ((tile->nodesX + 1) >> 1) + (x >> 1)];
    *discrepancy = discrepancyOf(view, knots, parent, tile->level + 1, x >> 1, y >> 1,
                                 PATCH_CELLS << (tile->level + 1));
    return exceedsLimit(view, *discrepancy);
}

/// The sides of a node that meet a coarser patch. Raises `error` to what stitching them can cause.
FUNCTION uint stitchesOf(const SplitView *view, GLOBAL const Float3 *knots,
                         GLOBAL const QuadNode *nodes, const CandidateTile *tile, int x, int y,
                         float *error)
{
    uint stitches = 0;
    for (int side = 0; side < SIDES; ++side) {
        int otherX = x + (side == 1) - (side == 0);
        const int otherY = y + (side == 3) - (side == 2);
        if (view->place.wraps)
            otherX = otherX < 0 ? tile->nodesX - 1 : otherX == tile->nodesX ? 0 : otherX;
        const int isOutside =
            otherX < 0 || otherY < 0 || otherX >= tile->nodesX || otherY >= tile->nodesY;
        if (isOutside || (otherX >> 1 == x >> 1 && otherY >> 1 == y >> 1))
            continue;
        const int isInOtherTile =
            otherX / TILE_PATCHES != tile->x || otherY / TILE_PATCHES != tile->y;
        Discrepancy discrepancy;
        if (!parentExceeds(view, knots, nodes, tile, otherX, otherY, &discrepancy)
            || (isInOtherTile && ((tile->blocked >> side) & 1) != 0)) {
            stitches |= 1U << side;
            *error = max(*error, screenError(view, discrepancy));
        }
    }
    return stitches;
}

/// 0 for a node that is not drawn, else IS_DRAWN and its stitches.
FUNCTION uint verdictOn(const SplitView *view, GLOBAL const Float3 *knots,
                        GLOBAL const QuadNode *nodes, const CandidateTile *tile, int x, int y,
                        float *error)
{
    if (x >= tile->nodesX || y >= tile->nodesY)
        return 0;
    const QuadNode node = nodes[tile->firstNode + y * tile->nodesX + x];
    const int size = PATCH_CELLS << tile->level;
    const Box box = boxOf(&view->place, knots, node, x, y, size, 0);
    const int isRoot = tile->nodesX * tile->nodesY == 1;
    Discrepancy discrepancy;
    if (!isInSight(view, &box, 0)
        || (!isRoot && !parentExceeds(view, knots, nodes, tile, x, y, &discrepancy)))
        return 0;
    if (tile->level > 0) {
        const int child = (x * 2 / TILE_PATCHES & 1) + (y * 2 / TILE_PATCHES & 1) * 2;
        discrepancy = discrepancyOf(view, knots, node, tile->level, x, y, size);
        if (exceedsLimit(view, discrepancy)
            && ((tile->blocked >> (FIRST_CHILD_BIT + child)) & 1) == 0)
            return 0;
        *error = screenError(view, discrepancy);
    }
    return IS_DRAWN | stitchesOf(view, knots, nodes, tile, x, y, error);
}

/// One group for each tile.
KERNEL(selectPatches, SplitView view, float focalPixels, GLOBAL const Float3 *knots,
       GLOBAL const QuadNode *nodes, GLOBAL const CandidateTile *tiles, GLOBAL TilePatches *drawn)
{
    LOCAL_ARRAY uint verdicts[TILE_NODES];
    LOCAL_ARRAY float errors[TILE_NODES];
    const CandidateTile tile = tiles[GROUP];
    const int left = tile.x * TILE_PATCHES;
    const int top = tile.y * TILE_PATCHES;
    for (int i = (int)LANE; i < TILE_NODES; i += (int)LANES) {
        float error = 0;
        verdicts[i] = verdictOn(&view, knots, nodes, &tile, left + i % TILE_PATCHES,
                                top + i / TILE_PATCHES, &error);
        errors[i] = error;
    }
    BARRIER();

    uint drawnBefore = 0;
    int counted = 0;
    for (int i = (int)LANE; i < TILE_NODES; i += (int)LANES) {
        for (; counted < i; ++counted)
            drawnBefore += verdicts[counted] != 0;
        const int x = left + i % TILE_PATCHES;
        const int y = top + i / TILE_PATCHES;
        const Patch patch = {(uint)(x * PATCH_CELLS << tile.level) | (uint)tile.level << 24,
                             (uint)(y * PATCH_CELLS << tile.level) | (verdicts[i] ^ IS_DRAWN) << 24,
                             tile.slot, tile.firstNode + y * tile.nodesX + x};
        if (verdicts[i] != 0)
            drawn[GROUP].patches[drawnBefore] = patch;
    }
    if (LANE == 0) {
        uint count = 0;
        float error = 0;
        for (int i = 0; i < TILE_NODES; ++i) {
            count += verdicts[i] != 0;
            error = max(error, errors[i]);
        }
        drawn[GROUP].count = count;
        drawn[GROUP].pixelError = error * focalPixels;
    }
}
