// Hours of direct sun. For one place of the Sun, parallel lines cross the terrain away from it,
// each carrying the height of the shadow's top. A line meets each cell once, so one place of the
// Sun costs one visit to each cell, however long the shadows are.
#include "backends/kernels/analysis_types.h"

// At a place counted from the tile's corner.
FUNCTION float sineOfAltitude(SunSweep sweep, int along, float across)
{
    const float a = (float)along - 0.5f * (float)(sweep.tileAlongCount - 1);
    const float b = across - 0.5f * (float)(sweep.tileAcrossCount - 1);
    return sweep.sine[0] + (sweep.sine[1] + sweep.sine[3] * a + sweep.sine[4] * b) * a
           + (sweep.sine[2] + sweep.sine[5] * b) * b;
}

// The Sun's altitude falls along a line as the ground curves away, which accounts for curvature.
FUNCTION float shadowDropPerStep(SunSweep sweep, int line, int step)
{
    const float sine =
        sineOfAltitude(sweep, sweep.firstAlong + step * sweep.direction - sweep.tileAlong,
                       (float)(line - sweep.tileAcross) + (float)step * sweep.acrossPerStep);
    const float above = min(max(sine, 0.0f), 0.999999f);
    return sweep.stepMetres * above * rsqrt(1.0f - above * above);
}

// Takes one line through the steps from `first` to `end`. Returns the height of its shadow.
FUNCTION float sweepRun(SunSweep sweep, int line, int first, int end, float shadow,
                        GLOBAL const float *RESTRICT heights, GLOBAL float *RESTRICT hours)
{
    const float firstDrop = shadowDropPerStep(sweep, line, first);
    const float dropChange =
        (shadowDropPerStep(sweep, line, first + ANALYSIS_RUN) - firstDrop) / (float)ANALYSIS_RUN;

    for (int step = first; step < end; ++step) {
        const float done = (float)(step - first);
        shadow -= max(firstDrop + dropChange * (done - 0.5f), 0.0f);

        const float drift = (float)step * sweep.acrossPerStep + 0.5f;
        const int whole = (int)drift - (drift < (float)(int)drift ? 1 : 0);
        const float aside = drift - (float)whole - 0.5f;
        const int across = line + whole;
        if (across < 0 || across >= sweep.acrossCount)
            continue;
        const int along = sweep.firstAlong + step * sweep.direction;
        const int beside = min(max(across + (aside < 0.0f ? -1 : 1), 0), sweep.acrossCount - 1);
        const float own = heights[along * sweep.alongStride + across * sweep.acrossStride];
        const float other = heights[along * sweep.alongStride + beside * sweep.acrossStride];
        const float height = isnan(other) ? own : own + (other - own) * fabs(aside);

        const int tileAlong = along - sweep.tileAlong;
        const int tileAcross = across - sweep.tileAcross;
        if ((uint)tileAlong < (uint)sweep.tileAlongCount
            && (uint)tileAcross < (uint)sweep.tileAcrossCount) {
            // Sunrise and sunset count for the part of their interval that the Sun is up.
            const float sine = sineOfAltitude(sweep, tileAlong, (float)tileAcross);
            const float up = 0.5f + sine * sweep.intervalsPerSine;
            const float lit = height >= shadow ? min(max(up, 0.0f), 1.0f) : 0.0f;
            hours[tileAlong * sweep.tileAlongStride + tileAcross * sweep.tileAcrossStride] +=
                lit * sweep.intervalHours;
        }
        shadow = height > shadow ? height : shadow;
    }
    return shadow;
}

KERNEL(sweepSunlight, GLOBAL const float *RESTRICT heights, SunSweep sweep,
       GLOBAL float *RESTRICT hours)
{
    LOCAL_ARRAY float shadows[ANALYSIS_LANES];

    const int firstLine = sweep.firstLine + (int)GROUP * ANALYSIS_LANES;
    const int lines = min(sweep.firstLine + sweep.lines - firstLine, (int)ANALYSIS_LANES);
    for (int i = (int)LANE; i < lines; i += (int)LANES)
        shadows[i] = -INFINITY;
    for (int first = 0; first < sweep.steps; first += ANALYSIS_RUN) {
        const int end = min(first + ANALYSIS_RUN, sweep.steps);
        const int drift = (int)((float)first * sweep.acrossPerStep);
        for (int i = (int)LANE; i < lines; i += (int)LANES) {
            const int across = firstLine + i + drift;
            if (across > -2 * ANALYSIS_RUN && across < sweep.acrossCount + 2 * ANALYSIS_RUN)
                shadows[i] = sweepRun(sweep, firstLine + i, first, end, shadows[i], heights, hours);
        }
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
