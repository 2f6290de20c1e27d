// The test that decides whether a node of the terrain's quadtree is drawn whole or split. The
// selection kernel applies it to nodes, and the host to whole tiles, to know which to load.
//
// It has no state: a node's bounds and error cover its children and their neighbours, so whenever a
// node fails the test its parent, and its neighbours' parents, fail it too. Decisions use no
// division, root or library function, because their rounding differs between devices.
#pragma once

#include "backends/kernels/terrain_types.h"

typedef struct {
    float low;
    float high;
} Interval;

/// Holds a piece of terrain, in the anchor's frame.
typedef struct {
    Interval axis[3];
    float tilt;       ///< radians that bound the angle between its verticals and the anchor's
    float remoteness; ///< the least haversine of that angle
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

/// `factor` is not negative.
FUNCTION Interval productOf(Interval a, Interval factor)
{
    const Interval product = {min(a.low * factor.low, a.low * factor.high),
                              max(a.high * factor.low, a.high * factor.high)};
    return product;
}

FUNCTION float largestMagnitude(Interval a)
{
    return max(-a.low, a.high);
}

FUNCTION float smallestMagnitude(Interval a)
{
    return max(max(a.low, -a.high), 0.0F);
}

/// Keeps its relative precision near 0, as a GPU's own sine does not.
FUNCTION float sineOf(float angle)
{
    const float halfTurns = floor(angle * 0.318309886F + 0.5F);
    const float x = angle - halfTurns * 3.14159265F;
    const float x2 = x * x;
    const float series =
        -1.66666667e-1F
        + x2 * (8.33333333e-3F + x2 * (-1.98412698e-4F + x2 * (2.75573192e-6F - x2 * 2.4668e-8F)));
    const float sine = x + x * x2 * series;
    return ((int)halfTurns & 1) != 0 ? -sine : sine;
}

FUNCTION int passesThrough(Interval angles, float angle)
{
    return floor((angles.low - angle) * 0.159154943F) < floor((angles.high - angle) * 0.159154943F);
}

FUNCTION Interval sinesOf(Interval angles)
{
    Interval sines = between(sineOf(angles.low), sineOf(angles.high));
    sines.low = passesThrough(angles, -1.57079633F) ? -1.0F : sines.low;
    sines.high = passesThrough(angles, 1.57079633F) ? 1.0F : sines.high;
    return sines;
}

FUNCTION Interval haversinesOf(Interval angles)
{
    const Interval sines = sinesOf(scaled(angles, 0.5F));
    const float least = smallestMagnitude(sines);
    const float most = largestMagnitude(sines);
    return between(least * least, most * most);
}

/// The position function of resources/shaders/terrain_place.glsl, in interval arithmetic.
FUNCTION Box curvedBox(const SplitView *view, Interval east, Interval north, Interval heights)
{
    north.low = min(max(north.low, view->southPole), view->northPole);
    north.high = min(max(north.high, view->southPole), view->northPole);
    const Interval sineNorth = sinesOf(north);
    const Interval haversineNorth = haversinesOf(north);
    Interval cosine = sumOf(scaled(haversineNorth, -2 * view->cosLatitude),
                            scaled(sineNorth, -view->sinLatitude));
    cosine.low = min(max(cosine.low + view->cosLatitude, 0.0F), 1.0F);
    cosine.high = min(max(cosine.high + view->cosLatitude, 0.0F), 1.0F);
    const Interval turn = productOf(haversinesOf(east), cosine);
    const Interval haversine = sumOf(haversineNorth, scaled(turn, view->cosLatitude));
    const Interval radii =
        between(max(view->radius + heights.low, 0.0F), max(view->radius + heights.high, 0.0F));

    Box box;
    box.axis[0] = productOf(productOf(sinesOf(east), cosine), radii);
    box.axis[1] = productOf(sumOf(sineNorth, scaled(turn, 2 * view->sinLatitude)), radii);
    box.axis[2] = sumOf(heights, scaled(productOf(haversine, radii), -2.0F));
    box.tilt = largestMagnitude(east) + largestMagnitude(north);
    box.remoteness = haversine.low;
    return box;
}

/// The square of `size` lattice cells at (x, y), counted in such squares, with `margin` cells round
/// it.
FUNCTION Box boxOf(const SplitView *view, QuadNode node, int x, int y, int size, int margin)
{
    int left = x * size - margin;
    int right = min((x + 1) * size, view->cellsX) + margin;
    int top = max(y * size - margin, 0);
    int bottom = min((y + 1) * size + margin, view->cellsY);
    int anchorColumn = view->anchorColumn;
    if (view->wraps) {
        const int twiceOffset = left + right - 2 * anchorColumn;
        anchorColumn += twiceOffset > view->cellsX ? view->cellsX : 0;
        anchorColumn -= twiceOffset < -view->cellsX ? view->cellsX : 0;
        // A pole may lie a little beyond its row's regular place.
        top -= top == 0;
        bottom += bottom == view->cellsY;
    } else {
        left = max(left, 0);
        right = min(right, view->cellsX);
    }
    const Interval east =
        scaled(between((float)(left - anchorColumn), (float)(right - anchorColumn)), view->stepX);
    const Interval north = scaled(
        between((float)(top - view->anchorRow), (float)(bottom - view->anchorRow)), view->stepY);
    const Interval heights = scaled(
        between(node.low - view->anchorHeight, node.high - view->anchorHeight), view->exaggeration);
    if (view->radius > 0)
        return curvedBox(view, east, north, heights);
    const Box box = {{east, north, heights}, 0, 0};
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

FUNCTION int isInSight(const SplitView *view, const Box *box)
{
    int inSight = box->remoteness <= view->horizonHaversine;
    UNROLL
    for (int i = 0; i < SIGHT_PLANES; ++i)
        inSight &= alongPlane(box, view->sight[i]).high >= 0;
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
FUNCTION Discrepancy discrepancyOf(const SplitView *view, QuadNode node, int level, int x, int y,
                                   int size)
{
    const Box box = boxOf(view, node, x, y, size, (PATCH_CELLS << level) - PATCH_CELLS);
    const float stride = (float)(1 << level);
    const float vertical = node.error * view->exaggeration;
    // Chords cut under a curved surface, and the outline of a hole is only as fine as the cells.
    const float sideways =
        stride
        * (stride * view->cellSag + (node.high - node.low) * view->exaggeration * view->cellTwist
           + ((node.flags & NODE_GAP) != 0 ? view->cellDiagonal : 0.0F));
    const float gain = min(view->verticalGain + view->cornerSecant * box.tilt, view->cornerSecant);
    const Discrepancy discrepancy = {
        vertical + sideways, vertical * gain + sideways * view->cornerSecant,
        alongPlane(&box, view->depth).low, view->isParallel ? 0 : distanceSquared(view, &box)};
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
