// What an observer sees on a grid in degrees, along great circles. Rays at even azimuths record
// their horizon at each step, and then each cell is held against the rays on either side of it.
#include "backends/kernels/analysis_types.h"

enum { SAMPLES_PER_STEP = 3, EXACT_EVERY_STEPS = 8 };

typedef struct {
    float column; // from the observer
    float row;
} GridOffset;

// In differences from the observer's own place, which floats hold well.
FUNCTION GridOffset offsetAlong(ArcSetup setup, float east, float north, float sine)
{
    const float x = setup.cosLatitude * sqrt(1.0f - sine * sine) - setup.sinLatitude * sine * north;
    const float y = sine * east;
    const float fromAxis = sqrt(x * x + y * y);
    const float beyond = x > 0.0f ? y * y / (fromAxis + x) : fromAxis - x;
    const GridOffset offset = {atan2(y, x) * setup.columnsPerRadian,
                               asin(sine * north - beyond * setup.sinLatitude)
                                   * setup.rowsPerRadian};
    return offset;
}

// NaN off the grid. Beside missing data the nearest sample counts.
FUNCTION float heightOffset(GLOBAL const float *heights, ArcSetup setup, GridOffset offset)
{
    const float turn = 6.2831853f * fabs(setup.columnsPerRadian);
    float column = (float)setup.observerColumn + offset.column;
    column += column < (setup.wraps ? 0.0f : -0.5f)
                  ? turn
                  : (column >= (float)setup.columns ? -turn : 0.0f);
    const float row = (float)setup.observerRow + offset.row;
    if (!(column >= -0.5f && column < (float)setup.columns && row >= -0.51f
          && row <= (float)setup.rows - 0.49f))
        return NAN;
    const int left = min(max((int)column, 0), setup.columns - (setup.wraps ? 1 : 2));
    const int top = min(max((int)row, 0), setup.rows - 2);
    const int right = left + 1 < setup.columns ? left + 1 : 0;
    const float across = column - (float)left;
    const float down = row - (float)top;
    GLOBAL const float *upper = heights + top * setup.columns;
    GLOBAL const float *lower = upper + setup.columns;
    const float north = upper[left] + (upper[right] - upper[left]) * across;
    const float height =
        north + (lower[left] + (lower[right] - lower[left]) * across - north) * down;
    return height == height ? height : (down < 0.5f ? upper : lower)[across < 0.5f ? left : right];
}

// The ground's distance for each unit of an arc's sine.
FUNCTION float arcPerSine(float squaredSine)
{
    return 1.0f + squaredSine * (1.0f / 6.0f + squaredSine * (0.075f + squaredSine * 0.09f));
}

// Ray i has the entries of `horizons` from firstOfRay[i] up to the next ray's: the steepest rise
// for each unit of distance, within 0, 1, 2... steps.
KERNEL(castArcs, GLOBAL const float *RESTRICT heights, ArcSetup setup,
       GLOBAL const uint *RESTRICT firstOfRay, GLOBAL float *RESTRICT horizons)
{
    FOR_EACH_ITEM (ray, setup.rays) {
        const float azimuth = 6.2831853f * (float)ray / (float)setup.rays;
        const float east = sin(azimuth);
        const float north = cos(azimuth);
        const float radius = hypot(east * setup.eastRadius, north * setup.northRadius);
        const int steps = (int)(firstOfRay[ray + 1] - firstOfRay[ray]);
        GLOBAL float *own = horizons + firstOfRay[ray];
        float horizon = -1e12f;
        own[0] = horizon;
        for (int first = 1; first < steps; first += EXACT_EVERY_STEPS) {
            // A short piece of the arc is straight on the grid, but for close to a pole.
            const float start = (float)(first - 1) * setup.step;
            const float length = (float)EXACT_EVERY_STEPS * setup.step;
            const GridOffset from = offsetAlong(setup, east, north, start);
            const GridOffset to = offsetAlong(setup, east, north, min(start + length, 1.0f));
            const int isStraight =
                fabs(to.column - from.column) < 0.02f * fabs(setup.columnsPerRadian);
            for (int i = 1; i <= min((int)EXACT_EVERY_STEPS, steps - first) * SAMPLES_PER_STEP;
                 ++i) {
                const float part = (float)i / (float)((int)EXACT_EVERY_STEPS * SAMPLES_PER_STEP);
                const float sine = start + part * length;
                GridOffset offset = {from.column + (to.column - from.column) * part,
                                     from.row + (to.row - from.row) * part};
                if (!isStraight)
                    offset = offsetAlong(setup, east, north, sine);
                const float metres = radius * sine * arcPerSine(sine * sine);
                const float rise = (heightOffset(heights, setup, offset) - setup.eyeHeight) / metres
                                   - metres * setup.dropPerSquareMetre;
                // Missing data compares false, and so hides nothing.
                horizon = rise > horizon ? rise : horizon;
                own[first + (i - 1) / SAMPLES_PER_STEP] = horizon;
            }
        }
    }
}

FUNCTION float horizonOf(GLOBAL const uint *firstOfRay, GLOBAL const float *horizons, int ray,
                         int steps)
{
    return horizons[min(firstOfRay[ray] + (uint)steps, firstOfRay[ray + 1] - 1U)];
}

// `angles` has each column's, and then each row's.
KERNEL(decideByArcs, GLOBAL const float *RESTRICT heights, ArcSetup setup,
       GLOBAL const ArcAngle *RESTRICT angles, GLOBAL const uint *RESTRICT firstOfRay,
       GLOBAL const float *RESTRICT horizons, GLOBAL float *RESTRICT visible)
{
    FOR_EACH_ITEM (i, setup.columns * setup.rows) {
        const ArcAngle column = angles[i % (uint)setup.columns];
        const ArcAngle row = angles[(uint)setup.columns + i / (uint)setup.columns];
        const float east = row.other * column.sine;
        const float north = row.sine + setup.sinLatitude * row.other * column.other;
        const float up =
            sqrt(1.0f - row.sine * row.sine) - setup.cosLatitude * row.other * column.other;
        const float squaredSine = east * east + north * north;
        const float x = east * setup.eastRadius;
        const float y = north * setup.northRadius;
        const float metres = sqrt(x * x + y * y) * arcPerSine(squaredSine);
        if (heights[i] != heights[i] || up <= 0.0f || metres * metres > setup.radiusSquared) {
            visible[i] = NAN;
            continue;
        }
        const float place = (atan2(-east, -north) / 6.2831853f + 0.5f) * (float)setup.rays;
        const int ray = min(max((int)place, 0), setup.rays - 1);
        const float part = place - (float)ray;
        const int before = max((int)(sqrt(squaredSine) / setup.step - 0.5f), 0);
        const float horizon =
            horizonOf(firstOfRay, horizons, ray, before) * (1.0f - part)
            + horizonOf(firstOfRay, horizons, ray + 1 < setup.rays ? ray + 1 : 0, before) * part;
        const float rise = heights[i] - setup.eyeHeight + setup.targetHeight
                           - metres * metres * setup.dropPerSquareMetre;
        visible[i] = before == 0 || rise >= horizon * metres ? 1.0f : 0.0f;
    }
}
