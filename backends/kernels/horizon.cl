// What the ground hides from each cell of a block: its skyline, the dates at which it sees a body,
// its hours of sun and its share of the sky. All come from horizonSlope.
#include "backends/kernels/ground_rise.h"
#include "backends/kernels/horizon_types.h"

typedef struct {
    GLOBAL const float *heights;
    GLOBAL const HorizonRing *ring;
    int first;
    int columns;
    float lastColumn;
    float lastRow;
} HorizonGround;

FUNCTION float horizonHeight(const HorizonGround *ground, float column, float row)
{
    column = min(max(column, 0.0f), ground->lastColumn);
    row = min(max(row, 0.0f), ground->lastRow);
    const float right = column - (float)(int)column;
    const float down = row - (float)(int)row;
    const int at = ground->first + (int)row * ground->columns + (int)column;
    const float here = ground->heights[at];
    const int onward = (right > 0.0f ? 1 : 0) + (down > 0.0f ? ground->columns : 0);
    return here + (ground->heights[at + onward] - here) * (right + down);
}

FUNCTION float horizonTop(const HorizonGround *ground, int level, float column, float row)
{
    const int x = (int)min(max(column, 0.0f), ground->lastColumn) >> level;
    const int y = (int)min(max(row, 0.0f), ground->lastRow) >> level;
    return ground
        ->heights[ground->ring->firstTop[level] + y * (((ground->columns - 1) >> level) + 1) + x];
}

#include "backends/kernels/horizon_march.h"

typedef struct {
    float x;
    float y;
    float z;
} Direction;

typedef struct {
    HorizonEye eye; // its height is NaN where the ground has no height or no place
    HorizonNode node;
    float column; // in the first ring
    float row;
    float dip;
    float placeZ;   // of the unit vector from the sphere's centre
    Direction east; // level, and as near the frame's x as can be
    Direction north;
    Direction up;
} Lookout;

FUNCTION HorizonNode nodeBetween(HorizonNode a, HorizonNode b, float part)
{
    a.x += (b.x - a.x) * part;
    a.y += (b.y - a.y) * part;
    a.upX += (b.upX - a.upX) * part;
    a.upY += (b.upY - a.upY) * part;
    a.columnsPerX += (b.columnsPerX - a.columnsPerX) * part;
    a.rowsPerX += (b.rowsPerX - a.rowsPerX) * part;
    a.columnsPerY += (b.columnsPerY - a.columnsPerY) * part;
    a.rowsPerY += (b.rowsPerY - a.rowsPerY) * part;
    return a;
}

FUNCTION Lookout lookoutAt(GLOBAL const float *heights, GLOBAL const HorizonRing *rings,
                           GLOBAL const HorizonNode *nodes, HorizonSetup setup, int cell)
{
    const int row = cell / setup.columns;
    const int column = cell - row * setup.columns;
    const float across = (float)column * setup.nodesPerColumn;
    const float down = (float)row * setup.nodesPerRow;
    const int left = (int)across;
    const int right = min(left + 1, setup.nodeColumns - 1);
    GLOBAL const HorizonNode *upper = nodes + (int)down * setup.nodeColumns;
    GLOBAL const HorizonNode *lower =
        nodes + min((int)down + 1, setup.nodeRows - 1) * setup.nodeColumns;

    Lookout from;
    from.node = nodeBetween(nodeBetween(upper[left], upper[right], across - (float)left),
                            nodeBetween(lower[left], lower[right], across - (float)left),
                            down - (float)(int)down);
    from.column = rings->column + (float)column;
    from.row = rings->row + (float)row;
    from.eye.height = isnan(from.node.x) ? NAN : heights[cell] + setup.mastMetres;
    from.eye.curvature = setup.curvature;
    from.dip = horizonDip(from.eye, setup.lowest);

    const float x = from.node.x * setup.curvature;
    const float y = from.node.y * setup.curvature;
    from.placeZ = rsqrt(1.0f + x * x + y * y);
    from.up.z = rsqrt(1.0f + from.node.upX * from.node.upX + from.node.upY * from.node.upY);
    from.up.x = from.node.upX * from.up.z;
    from.up.y = from.node.upY * from.up.z;
    const float scale = rsqrt(1.0f - from.up.x * from.up.x);
    from.east.x = 1.0f / scale;
    from.east.y = -from.up.x * from.up.y * scale;
    from.east.z = -from.up.x * from.up.z * scale;
    from.north.x = 0.0f;
    from.north.y = from.up.z * scale;
    from.north.z = -from.up.y * scale;
    return from;
}

// The slope of the skyline, or the floor if that is greater, or some slope above the ceiling.
FUNCTION float horizonSlope(GLOBAL const float *heights, GLOBAL const HorizonRing *rings,
                            int ringCount, const Lookout *from, HorizonBearing bearing)
{
    const float curvature = from->eye.curvature;
    // A great circle is straight in the plane, which it crosses ever faster away from the origin.
    const float sinking = (bearing.x * from->east.z + bearing.y * from->north.z) * curvature;
    const float towardsX = bearing.x * from->east.x - from->node.x * sinking;
    const float towardsY =
        bearing.x * from->east.y + bearing.y * from->north.y - from->node.y * sinking;

    float slope = max(bearing.floor, from->dip);
    for (int i = 0; i < ringCount && slope <= bearing.ceiling; ++i) {
        GLOBAL const HorizonRing *ring = rings + i;
        HorizonLeg leg;
        leg.nearMetres = ring->nearMetres;
        leg.farMetres = ring->farMetres;
        leg.highest = ring->highest;
        leg.topLevel = ring->topLevel;
        if (i == 0) {
            leg.column = from->column;
            leg.row = from->row;
            leg.columnsPerMetre =
                bearing.x * from->node.columnsPerX + bearing.y * from->node.columnsPerY;
            leg.rowsPerMetre = bearing.x * from->node.rowsPerX + bearing.y * from->node.rowsPerY;
            // Nearer than a quarter of a cell, rounding would set the slope.
            leg.nearMetres =
                0.25f / max(max(fabs(leg.columnsPerMetre), fabs(leg.rowsPerMetre)), 1e-20f);
        } else {
            if (horizonClears(from->eye, slope, leg.highest, leg.nearMetres, leg.farMetres))
                continue;
            const float entry = leg.nearMetres / (from->placeZ + leg.nearMetres * sinking);
            const float leaving = leg.farMetres / (from->placeZ + leg.farMetres * sinking);
            const float rate = (leaving - entry) / (leg.farMetres - leg.nearMetres);
            const float start = entry - rate * leg.nearMetres;
            leg.column = ring->column + (from->node.x + start * towardsX) * ring->cellsPerMetre;
            leg.row = ring->row + (from->node.y + start * towardsY) * ring->cellsPerMetre;
            leg.columnsPerMetre = rate * towardsX * ring->cellsPerMetre;
            leg.rowsPerMetre = rate * towardsY * ring->cellsPerMetre;
        }
        const HorizonGround ground = {heights,
                                      ring,
                                      ring->first,
                                      ring->columns,
                                      (float)(ring->columns - 1),
                                      (float)(ring->rows - 1)};
        slope = steepestSlope(&ground, from->eye,
                              horizonClipped(leg, ground.lastColumn, ground.lastRow), slope,
                              bearing.ceiling);
    }
    return slope;
}

// Its floor and its ceiling are the body's own slope.
FUNCTION HorizonBearing bearingOf(const Lookout *from, HorizonTarget target)
{
    const float x = target.x * from->east.x + target.y * from->east.y + target.z * from->east.z;
    const float y = target.y * from->north.y + target.z * from->north.z;
    const float z = target.x * from->up.x + target.y * from->up.y + target.z * from->up.z
                    - target.nearness * (1.0f + from->eye.height * from->eye.curvature);
    const float scale = rsqrt(max(x * x + y * y, 1e-20f));
    const HorizonBearing bearing = {x * scale, y * scale, z * scale, z * scale};
    return bearing;
}

// From 0 up to 1, clockwise from y, within 0.005 degrees.
FUNCTION float turnsOf(HorizonBearing bearing)
{
    // The arcsine of the smaller coordinate.
    const float sine = min(fabs(bearing.x), fabs(bearing.y));
    const float square = sine * sine;
    const float eighth =
        sine * (0.1591184f + square * (0.0274041f + square * (0.0064049f + square * 0.0188060f)));
    const float quarter = fabs(bearing.x) < fabs(bearing.y) ? eighth : 0.25f - eighth;
    const float halfTurn = bearing.y < 0.0f ? 0.5f - quarter : quarter;
    return bearing.x < 0.0f ? 1.0f - halfTurn : halfTurn;
}

// `slopes` has the cells of the batch for each bearing in turn.
KERNEL(traceHorizons, GLOBAL const float *RESTRICT heights,
       GLOBAL const HorizonRing *RESTRICT rings, GLOBAL const HorizonNode *RESTRICT nodes,
       HorizonSetup setup, GLOBAL const HorizonBearing *RESTRICT bearings, int count,
       GLOBAL float *RESTRICT slopes)
{
    FOR_EACH_ITEM (i, setup.cells * ((count + HORIZON_RAYS_PER_ITEM - 1) / HORIZON_RAYS_PER_ITEM)) {
        const int cell = (int)i % setup.cells;
        const int first = (int)i / setup.cells * HORIZON_RAYS_PER_ITEM;
        const Lookout from = lookoutAt(heights, rings, nodes, setup, setup.firstCell + cell);
        for (int ray = first; ray < min(first + HORIZON_RAYS_PER_ITEM, count); ++ray) {
            slopes[ray * setup.cells + cell] =
                isnan(from.eye.height)
                    ? NAN
                    : horizonSlope(heights, rings, setup.rings, &from, bearings[ray]);
        }
    }
}

// With `hasTable`, the skylines are those of traceHorizons for HORIZON_BINS even bearings.
KERNEL(followBody, GLOBAL const float *RESTRICT heights, GLOBAL const HorizonRing *RESTRICT rings,
       GLOBAL const HorizonNode *RESTRICT nodes, HorizonSetup setup,
       GLOBAL const HorizonTarget *RESTRICT targets, int dates, float stepHours, float spanHours,
       int hasTable, GLOBAL const float *RESTRICT table, GLOBAL float *RESTRICT fractions,
       GLOBAL float *RESTRICT hiddenHours)
{
    FOR_EACH_ITEM (i, setup.cells) {
        const int cell = setup.firstCell + (int)i;
        const Lookout from = lookoutAt(heights, rings, nodes, setup, cell);
        const int isMissing = isnan(from.eye.height);
        int visible = 0;
        int run = 0;
        int longest = 0;
        for (int date = 0; date < dates && !isMissing; ++date) {
            const HorizonBearing bearing = bearingOf(&from, targets[date]);
            float skyline;
            if (hasTable) {
                const float bins = turnsOf(bearing) * (float)HORIZON_BINS;
                const int bin = min((int)bins, HORIZON_BINS - 1);
                const int next = bin + 1 < HORIZON_BINS ? bin + 1 : 0;
                skyline = table[bin * setup.cells + (int)i];
                skyline += (table[next * setup.cells + (int)i] - skyline) * (bins - (float)bin);
            } else {
                skyline = horizonSlope(heights, rings, setup.rings, &from, bearing);
            }
            const int isSeen = skyline <= bearing.floor;
            visible += isSeen;
            run = isSeen ? 0 : run + 1;
            longest = max(longest, run);
        }
        fractions[cell] = isMissing ? NAN : (float)visible / (float)dates;
        hiddenHours[cell] = isMissing ? NAN : min((float)longest * stepHours, spanHours);
    }
}

// `suns` are in the middles of equal intervals. Every fourth is tried, and where the answer
// changes, the moment is found by bisection.
KERNEL(timeSunlight, GLOBAL const float *RESTRICT heights, GLOBAL const HorizonRing *RESTRICT rings,
       GLOBAL const HorizonNode *RESTRICT nodes, HorizonSetup setup,
       GLOBAL const HorizonTarget *RESTRICT suns, int count, float intervalHours,
       GLOBAL float *RESTRICT hours)
{
    FOR_EACH_ITEM (i, setup.cells) {
        const int cell = setup.firstCell + (int)i;
        const Lookout from = lookoutAt(heights, rings, nodes, setup, cell);
        const float last = (float)(count - 1);
        float at = 0.0f;
        float reached = -0.5f;
        float halving = 0.0f; // the next step of a bisection, while there is one
        float lit = 0.0f;     // at `reached`
        float intervals = isnan(from.eye.height) ? NAN : 0.0f;
        while (!isnan(intervals)) {
            HorizonTarget sun = suns[(int)at];
            const HorizonTarget later = suns[min((int)at + 1, count - 1)];
            const float part = at - (float)(int)at;
            sun.x += (later.x - sun.x) * part;
            sun.y += (later.y - sun.y) * part;
            sun.z += (later.z - sun.z) * part;
            const HorizonBearing bearing = bearingOf(&from, sun);
            const float now =
                horizonSlope(heights, rings, setup.rings, &from, bearing) <= bearing.floor ? 1.0f
                                                                                           : 0.0f;
            if (halving > 0.0f) {
                at += now == lit ? -halving : halving;
                halving *= 0.5f;
                if (halving > 0.05f)
                    continue;
                halving = 0.0f;
                intervals += (2.0f * lit - 1.0f) * (reached - at);
            } else {
                const float stride = at - reached;
                const int hasChanged = reached >= 0.0f && now != lit;
                intervals += (hasChanged ? lit : now) * stride;
                reached = at;
                lit = now;
                if (hasChanged) {
                    at -= 0.5f * stride;
                    halving = 0.25f * stride;
                    continue;
                }
            }
            if (reached >= last)
                break;
            at = min(reached + 4.0f, last);
        }
        hours[cell] = (intervals + 0.5f * lit) * intervalHours;
    }
}

// The light of an even sky on the sloping ground, over that on open level ground: equation 7b of
// Dozier and Frew (1990).
KERNEL(measureSkyView, GLOBAL const float *RESTRICT heights,
       GLOBAL const HorizonRing *RESTRICT rings, GLOBAL const HorizonNode *RESTRICT nodes,
       HorizonSetup setup, GLOBAL const HorizonBearing *RESTRICT bearings, int count,
       GLOBAL float *RESTRICT views)
{
    FOR_EACH_ITEM (i, setup.cells) {
        const int cell = setup.firstCell + (int)i;
        const Lookout from = lookoutAt(heights, rings, nodes, setup, cell);
        const GroundRise rise = groundRiseAt(heights + rings->first, rings->columns, rings->rows,
                                             (int)from.column, (int)from.row);
        const float x = rise.perColumn * from.node.columnsPerX + rise.perRow * from.node.rowsPerX;
        const float y = rise.perColumn * from.node.columnsPerY + rise.perRow * from.node.rowsPerY;
        float sum = isnan(from.eye.height + x + y) ? NAN : 0.0f;
        for (int ray = 0; ray < count && !isnan(sum); ++ray) {
            HorizonBearing bearing = bearings[ray];
            const float uphill = x * bearing.x + y * bearing.y;
            bearing.floor = max(uphill, 0.0f);
            const float slope = horizonSlope(heights, rings, setup.rings, &from, bearing);
            const float squaredCosine = 1.0f / (1.0f + slope * slope);
            sum += squaredCosine - uphill * (1.5707963f - atan(slope) - slope * squaredCosine);
        }
        views[cell] = sum / (float)count * rsqrt(1.0f + x * x + y * y);
    }
}
