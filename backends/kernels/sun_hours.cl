// Hours of direct sun. For one place of the Sun, parallel lines cross the terrain away from it,
// each carrying the height of the shadow's top. A line meets each cell once, so one place of the
// Sun costs one visit to each cell, however long the shadows are.
// On the CPU, the compiler can take several lines at once.
#define BUILD_FOR_EACH_VECTOR_WIDTH
#include "backends/kernels/analysis_types.h"

// Where a group's lines are after a step: line i is `aside` cells from the cell (along, across +
// i).
typedef struct {
    int along;
    int across;
    float aside;
} Front;

FUNCTION float sineOfAltitude(SunSweep sweep, float along, float across)
{
    const float a = along - ((float)sweep.tileAlong + 0.5f * (float)(sweep.tileAlongCount - 1));
    const float b = across - ((float)sweep.tileAcross + 0.5f * (float)(sweep.tileAcrossCount - 1));
    return sweep.sine[0] + (sweep.sine[1] + sweep.sine[3] * a) * a
           + (sweep.sine[2] + sweep.sine[4] * a + sweep.sine[5] * b) * b;
}

// A lane keeps to its own lines, so that no barrier is needed.
FUNCTION int firstLineOfLane(int least, int lane, int lanes)
{
    return least + (lane + lanes - least % lanes) % lanes;
}

FUNCTION void carryShadows(SunSweep sweep, Front front, int lane, int lanes,
                           GLOBAL const float *RESTRICT heights, LOCAL float *RESTRICT shadows,
                           LOCAL float *RESTRICT isLit)
{
    const int end = min(sweep.acrossCount - front.across, (int)ANALYSIS_LANES);
    const int side = front.aside < 0.0f ? -1 : 1;
    const float midStep = (float)front.along - 0.5f * (float)sweep.direction;
    for (int i = firstLineOfLane(max(-front.across, 0), lane, lanes); i < end; i += lanes) {
        const int across = front.across + i;
        // The Sun sinks along a line as the ground curves away, which accounts for curvature.
        const float sine = min(max(sineOfAltitude(sweep, midStep, (float)across), 0.0f), 0.999999f);
        const float shadow = shadows[i] - sweep.stepMetres * sine * rsqrt(1.0f - sine * sine);
        const int beside = min(max(across + side, 0), sweep.acrossCount - 1);
        const float own = heights[across * sweep.acrossStride];
        const float between =
            own + (heights[beside * sweep.acrossStride] - own) * fabs(front.aside);
        const float height = between == between ? between : own;
        isLit[i] = height >= shadow ? 1.0f : 0.0f;
        shadows[i] = height > shadow ? height : shadow;
    }
}

FUNCTION void addHours(SunSweep sweep, Front front, int lane, int lanes,
                       LOCAL const float *RESTRICT isLit, GLOBAL float *RESTRICT hours)
{
    const int offset = front.across - sweep.tileAcross;
    const int end = min(sweep.tileAcrossCount - offset, (int)ANALYSIS_LANES);
    for (int i = firstLineOfLane(max(-offset, 0), lane, lanes); i < end; i += lanes) {
        // Sunrise and sunset count for the part of their interval that the Sun is up.
        const float sine = sineOfAltitude(sweep, (float)front.along, (float)(front.across + i));
        const float up = min(max(0.5f + sine * sweep.intervalsPerSine, 0.0f), 1.0f);
        hours[(offset + i) * sweep.tileAcrossStride] += isLit[i] * up * sweep.intervalHours;
    }
}

KERNEL(sweepSunlight, GLOBAL const float *RESTRICT heights, SunSweep sweep,
       GLOBAL float *RESTRICT hours)
{
    LOCAL_ARRAY float shadows[ANALYSIS_LANES];
    LOCAL_ARRAY float isLit[ANALYSIS_LANES];

    for (uint i = LANE; i < ANALYSIS_LANES; i += LANES)
        shadows[i] = -INFINITY;
    for (int step = 0; step < sweep.steps; ++step) {
        const float drift = (float)step * sweep.acrossPerStep;
        const float whole = floor(drift + 0.5f);
        const Front front = {sweep.firstAlong + step * sweep.direction,
                             sweep.firstLine + (int)GROUP * ANALYSIS_LANES + (int)whole,
                             drift - whole};
        carryShadows(sweep, front, (int)LANE, (int)LANES, heights + front.along * sweep.alongStride,
                     shadows, isLit);
        const int tileAlong = front.along - sweep.tileAlong;
        if (tileAlong >= 0 && tileAlong < sweep.tileAlongCount)
            addHours(sweep, front, (int)LANE, (int)LANES, isLit,
                     hours + tileAlong * sweep.tileAlongStride);
    }
}

// No sun yet, and NaN where the heights are missing.
KERNEL(startSunHours, GLOBAL const float *RESTRICT heights, int firstHeight, int heightColumns,
       uint columns, uint count, GLOBAL float *RESTRICT hours)
{
    FOR_EACH_ITEM (i, count)
        hours[i] =
            isnan(heights[firstHeight + i / columns * heightColumns + i % columns]) ? NAN : 0.0f;
}
