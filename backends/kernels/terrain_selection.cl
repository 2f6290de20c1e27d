// Selects the terrain's patches. Every node of every candidate tile decides alone whether it is
// drawn, so there is no queue and no pass for each level. A second kernel packs the patches in the
// order of their tiles, which makes the result the same on every device. EXACT_ARITHMETIC

#include "backends/kernels/terrain_split.h"

enum { TILE_NODES = TILE_PATCHES * TILE_PATCHES, IS_DRAWN = 1 << SIDES };

/// Whether the parent of node (x, y) of a tile's level fails the test.
FUNCTION int parentExceeds(const SplitView *view, GLOBAL const QuadNode *nodes,
                           const CandidateTile *tile, int x, int y, Discrepancy *discrepancy)
{
    const QuadNode parent = nodes[tile->firstNode + tile->nodesX * tile->nodesY
                                  + (y >> 1) * ((tile->nodesX + 1) >> 1) + (x >> 1)];
    *discrepancy = discrepancyOf(view, parent, tile->level + 1, x >> 1, y >> 1,
                                 PATCH_CELLS << (tile->level + 1));
    return parent.low <= parent.high && exceedsLimit(view, *discrepancy);
}

/// The sides of a node that meet a coarser patch. Raises `error` to what stitching them can cause.
FUNCTION uint stitchesOf(const SplitView *view, GLOBAL const QuadNode *nodes,
                         const CandidateTile *tile, int x, int y, float *error)
{
    uint stitches = 0;
    for (int side = 0; side < SIDES; ++side) {
        int otherX = x + (side == 1) - (side == 0);
        const int otherY = y + (side == 3) - (side == 2);
        if (view->wraps)
            otherX = otherX < 0 ? tile->nodesX - 1 : otherX == tile->nodesX ? 0 : otherX;
        const int isOutside =
            otherX < 0 || otherY < 0 || otherX >= tile->nodesX || otherY >= tile->nodesY;
        if (isOutside || (otherX >> 1 == x >> 1 && otherY >> 1 == y >> 1))
            continue;
        const int isInOtherTile =
            otherX / TILE_PATCHES != tile->x || otherY / TILE_PATCHES != tile->y;
        Discrepancy discrepancy;
        if (!parentExceeds(view, nodes, tile, otherX, otherY, &discrepancy)
            || (isInOtherTile && ((tile->blocked >> side) & 1) != 0)) {
            stitches |= 1U << side;
            *error = max(*error, screenError(view, discrepancy));
        }
    }
    return stitches;
}

/// 0 for a node that is not drawn, else IS_DRAWN and its stitches.
FUNCTION uint verdictOn(const SplitView *view, GLOBAL const QuadNode *nodes,
                        const CandidateTile *tile, int x, int y, float *error)
{
    if (x >= tile->nodesX || y >= tile->nodesY)
        return 0;
    const QuadNode node = nodes[tile->firstNode + y * tile->nodesX + x];
    const int size = PATCH_CELLS << tile->level;
    if ((node.flags & NODE_EMPTY) != 0)
        return 0;
    const Box box = boxOf(view, node, x, y, size, 0);
    const int isRoot = tile->nodesX * tile->nodesY == 1;
    Discrepancy discrepancy;
    if (!isInSight(view, &box)
        || (!isRoot && !parentExceeds(view, nodes, tile, x, y, &discrepancy)))
        return 0;
    if (tile->level > 0) {
        const int child = (x * 2 / TILE_PATCHES & 1) + (y * 2 / TILE_PATCHES & 1) * 2;
        discrepancy = discrepancyOf(view, node, tile->level, x, y, size);
        if (exceedsLimit(view, discrepancy)
            && ((tile->blocked >> (FIRST_CHILD_BIT + child)) & 1) == 0)
            return 0;
        *error = screenError(view, discrepancy);
    }
    return IS_DRAWN | stitchesOf(view, nodes, tile, x, y, error);
}

/// One group for each tile. `tallies` gets each tile's number of patches and their largest error.
KERNEL(judgePatches, SplitView view, GLOBAL const QuadNode *nodes,
       GLOBAL const CandidateTile *tiles, GLOBAL uchar *verdicts, GLOBAL uint *tallies)
{
    LOCAL_ARRAY float errors[TILE_NODES];
    const CandidateTile tile = tiles[GROUP];
    for (uint i = LANE; i < TILE_NODES; i += LANES) {
        float error = 0;
        const uint verdict =
            verdictOn(&view, nodes, &tile, tile.x * TILE_PATCHES + (int)i % TILE_PATCHES,
                      tile.y * TILE_PATCHES + (int)i / TILE_PATCHES, &error);
        verdicts[GROUP * TILE_NODES + i] = (uchar)verdict;
        errors[i] = verdict != 0 ? error : -1.0F;
    }
    BARRIER();
    if (LANE == 0) {
        uint count = 0;
        float largest = 0;
        for (int i = 0; i < TILE_NODES; ++i) {
            count += errors[i] >= 0;
            largest = max(largest, errors[i]);
        }
        tallies[2 * GROUP] = count;
        tallies[2 * GROUP + 1] = floatBits(largest);
    }
}

/// One group for each tile, of at most TILE_NODES lanes, and one more that writes the command.
KERNEL(packPatches, float focalPixels, GLOBAL const CandidateTile *tiles,
       GLOBAL const uchar *verdicts, GLOBAL const uint *tallies, GLOBAL PatchDraw *draw)
{
    LOCAL_ARRAY uint counts[TILE_NODES];
    LOCAL_ARRAY uint errorBits[TILE_NODES];
    LOCAL_ARRAY uint tileVerdicts[TILE_NODES];
    const int isTile = GROUP + 1 < GROUPS;
    uint count = 0;
    uint largest = 0;
    for (uint earlier = LANE; earlier < GROUP; earlier += LANES) {
        count += tallies[2 * earlier];
        largest = max(largest, tallies[2 * earlier + 1]);
    }
    counts[LANE] = count;
    errorBits[LANE] = largest;
    for (uint i = LANE; i < TILE_NODES; i += LANES)
        tileVerdicts[i] = isTile ? verdicts[GROUP * TILE_NODES + i] : 0;
    BARRIER();

    uint next = 0;
    for (uint lane = 0; lane < LANES; ++lane) {
        next += counts[lane];
        largest = max(largest, errorBits[lane]);
    }
    if (!isTile && LANE == 0) {
        const PatchDraw command = {PATCH_INDICES, next, 0, 0, 0, bitsToFloat(largest) * focalPixels,
                                   {0, 0}};
        *draw = command;
    }
    uint counted = 0;
    for (uint i = LANE; i < TILE_NODES; i += LANES) {
        if (tileVerdicts[i] == 0)
            continue;
        for (; counted < i; ++counted)
            next += tileVerdicts[counted] != 0;
        const CandidateTile tile = tiles[GROUP];
        const int x = tile.x * TILE_PATCHES + (int)i % TILE_PATCHES;
        const int y = tile.y * TILE_PATCHES + (int)i / TILE_PATCHES;
        const Patch patch = {(uint)(x * PATCH_CELLS << tile.level) | (uint)tile.level << 24,
                             (uint)(y * PATCH_CELLS << tile.level)
                                 | (tileVerdicts[i] ^ IS_DRAWN) << 24,
                             tile.slot, tile.firstNode + y * tile.nodesX + x};
        ((GLOBAL Patch *)(draw + 1))[next] = patch;
    }
}
