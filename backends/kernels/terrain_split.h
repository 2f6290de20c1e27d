// The test that decides whether a node of the terrain's quadtree is drawn whole or split. The
// selection kernel applies it to nodes, and the host to whole tiles, to know which to load.
//
// It has no state: a node's bounds and error cover its children and their neighbours, so whenever a
// node fails the test its parent, and its neighbours' parents, fail it too. Decisions use no
// division, root or library function, because their rounding differs between devices.
#pragma once

#include "backends/kernels/terrain_place.h"

typedef struct {
    float low;
    float high;
} Interval;

/// Holds a piece of terrain, in the frame of its LatticePlace.
typedef struct {
    Interval axis[3];
} Box;

FUNCTION Interval between(float a, float b)
{
    const Interval interval = {min(a, b), max(a, b)};
    return interval;
}

FUNCTION Interval scaled(Interval a, float factor)
{
    return between(a.low * factor, a.high * factor);
}

FUNCTION Interval sumOf(Interval a, Interval b)
{
    const Interval sum = {a.low + b.low, a.high + b.high};
    return sum;
}

FUNCTION float largestMagnitude(Interval a)
{
    return max(-a.low, a.high);
}

FUNCTION Interval including(Interval a, float first, float second, float padding)
{
    const Interval wider = {min(a.low, min(first, second) - padding),
                            max(a.high, max(first, second) + padding)};
    return wider;
}

/// The square of `size` lattice cells at (x, y), counted in such squares, with `margin` cells round
/// it. Curved ground bulges from the corners by at most its sag. Half as much again keeps each
/// child's box inside its parent's.
FUNCTION Box boxOf(const LatticePlace *place, GLOBAL const Float3 *knots, QuadNode node, int x,
                   int y, int size, int margin)
{
    const int left = x * size - margin;
    const int right = min((x + 1) * size, place->cellsX) + margin;
    const int top = max(y * size - margin, 0);
    const int bottom = min((y + 1) * size + margin, place->cellsY);
    const float cells = (float)(size + 2 * margin);
    // A pole may lie a little beyond its row's regular place.
    const float padding =
        1.5F * place->cellSag * cells * cells + (place->wraps ? 0.5F * place->cellDiagonal : 0.0F);
    const float endless = 1e12F;
    Box box = {{{endless, -endless}, {endless, -endless}, {endless, -endless}}};
    for (int corner = 0; corner < 4; ++corner) {
        const int column = (corner & 1) != 0 ? right : left;
        const int inside =
            place->wraps ? wrappedColumn(place, column) : min(max(column, 0), place->cellsX);
        const Float3 foot = surfaceAt(place, knots, inside, corner < 2 ? top : bottom, 0, 0).at;
        if (foot.x != foot.x) {
            const Box everywhere = {
                {{-endless, endless}, {-endless, endless}, {-endless, endless}}};
            return everywhere;
        }
        const Float3 low = raisedBy(place, foot, node.low);
        const Float3 high = raisedBy(place, foot, node.high);
        box.axis[0] = including(box.axis[0], low.x, high.x, padding);
        box.axis[1] = including(box.axis[1], low.y, high.y, padding);
        box.axis[2] = including(box.axis[2], low.z, high.z, padding);
    }
    return box;
}

/// The values of plane · (position, 1) over a box.
FUNCTION Interval alongPlane(const Box *box, Plane plane)
{
    const Interval sum = sumOf(sumOf(scaled(box->axis[0], plane.x), scaled(box->axis[1], plane.y)),
                               scaled(box->axis[2], plane.z));
    const Interval values = {sum.low + plane.offset, sum.high + plane.offset};
    return values;
}

/// Whether a box, with the half cell of a terrain's rim, comes within `reach` metres of what the
/// camera sees.
FUNCTION int isInSight(const SplitView *view, const Box *box, float reach)
{
    reach += 0.5F * view->place.cellDiagonal;
    int inSight = 1;
    UNROLL
    for (int i = 0; i < SIGHT_PLANES; ++i)
        inSight &= alongPlane(box, view->sight[i]).high >= -reach;
    return inSight;
}

FUNCTION float distanceSquared(const SplitView *view, const Box *box)
{
    float sum = 0;
    UNROLL
    for (int i = 0; i < 3; ++i) {
        const float gap =
            max(max(box->axis[i].low - view->eye[i], view->eye[i] - box->axis[i].high), 0.0F);
        sum += gap * gap;
    }
    return sum;
}

/// A patch's error, and the least depth at which it can show.
typedef struct {
    float metres; ///< how far a sample can lie from the patch
    float reach;  ///< the same on the screen, times the depth and over the focal length
    float depth;
    float distanceSquared;
} Discrepancy;

/// For a node of `level`, or for a square of `size` cells that several such nodes fill.
FUNCTION Discrepancy discrepancyOf(const SplitView *view, GLOBAL const Float3 *knots, QuadNode node,
                                   int level, int x, int y, int size)
{
    const LatticePlace *place = &view->place;
    const Box box = boxOf(place, knots, node, x, y, size, (PATCH_CELLS << level) - PATCH_CELLS);
    const float stride = (float)(1 << level);
    const float vertical = node.error * place->exaggeration;
    const float twist = 0.5F * (node.high - node.low) * place->exaggeration * place->mostCurvature;
    // Chords cut under a curved surface, and the outline of a hole is only as fine as the cells.
    const float sideways =
        place->residual
        + stride
              * (stride * place->cellSag
                 + place->cellDiagonal * (twist + ((node.flags & NODE_GAP) != 0 ? 1.0F : 0.0F)));
    const float tilt = place->mostCurvature
                       * (largestMagnitude(box.axis[0]) + largestMagnitude(box.axis[1])
                          + largestMagnitude(box.axis[2]));
    const float gain = min(view->verticalGain + view->cornerSecant * tilt, view->cornerSecant);
    const Discrepancy discrepancy = {
        vertical + sideways, vertical * gain + sideways * view->cornerSecant,
        alongPlane(&box, view->depth).low, distanceSquared(view, &box)};
    return discrepancy;
}

/// A point on the screen is at least its distance over the corner's secant deep.
FUNCTION int exceedsLimit(const SplitView *view, Discrepancy discrepancy)
{
    const float within =
        (discrepancy.reach + view->limit * discrepancy.metres) * view->cornerSecant;
    return view->limit == 0
           || (discrepancy.reach > view->limit * discrepancy.depth
               && within * within > view->limit * view->limit * discrepancy.distanceSquared);
}

/// The bound that exceedsLimit tests, in the same unit as the limit.
FUNCTION float screenError(const SplitView *view, Discrepancy discrepancy)
{
    const float byDistance =
        sqrt(discrepancy.distanceSquared) / view->cornerSecant - discrepancy.metres;
    return discrepancy.reach / max(max(discrepancy.depth, byDistance), 1e-3F);
}
