// Scattered points: into the cells of a grid, and into pixels. Whole numbers add up the same in
// any order, and so does the greatest of them.
#include "backends/kernels/point_types.h"

// Adds to a word, and returns the carry.
FUNCTION uint addWord(GLOBAL uint *word, uint addend)
{
    return addend != 0U && atomicAddUint(word, addend) + addend < addend ? 1U : 0U;
}

// A cell has a count, and then a sum of 96 bits or the key of its extreme. `scale` squared takes
// the largest value to about 2^61.
KERNEL(binPoints, GLOBAL const uint *RESTRICT cells, GLOBAL const float *RESTRICT values,
       uint count, int method, float scale, GLOBAL uint *words)
{
    FOR_EACH_ITEM (i, count) {
        if (cells[i] == 0xffffffffU)
            continue;
        GLOBAL uint *cell = words + (ulong)cells[i] * BIN_WORDS;
        atomicAddUint(cell, 1U);
        if (method == BIN_MEAN) {
            const long whole = (long)(values[i] * scale * scale);
            const ulong middle = ((ulong)whole >> 32) + addWord(cell + 1, (uint)whole);
            addWord(cell + 3, (whole < 0 ? 0xffffffffU : 0U) + (uint)(middle >> 32)
                                  + addWord(cell + 2, (uint)middle));
        } else if (method != BIN_COUNT) {
            const uint bits = floatBits(values[i]);
            const uint key = bits >> 31 != 0U ? ~bits : bits | 0x80000000U;
            atomicMaxUint(cell + 1, method == BIN_MIN ? ~key : key);
        }
    }
}

KERNEL(finishBins, GLOBAL const uint *RESTRICT words, uint count, int method, float scale,
       GLOBAL float *RESTRICT results)
{
    FOR_EACH_ITEM (i, count) {
        GLOBAL const uint *cell = words + (ulong)i * BIN_WORDS;
        const uint key = method == BIN_MIN ? ~cell[1] : cell[1];
        const long upper = (long)((ulong)cell[3] << 32 | cell[2]);
        const float sum = upper == 0 || upper == -1 ? (float)(long)((ulong)upper << 32 | cell[1])
                                                    : (float)upper * 4294967296.0f + (float)cell[1];
        results[i] = method == BIN_COUNT  ? (float)cell[0]
                     : cell[0] == 0U      ? NAN
                     : method == BIN_MEAN ? sum / (float)cell[0] / scale / scale
                                          : bitsToFloat(key >> 31 != 0U ? key ^ 0x80000000U : ~key);
    }
}

typedef struct {
    float x; // in the picture
    float y;
    float diameter;
    uint nearness; // in the upper 24 bits; 0 behind the eye
} SeenPoint;

FUNCTION SeenPoint seePoint(CloudPoint point, const PointRun *run, const PointView *view)
{
    float upX = 0.0f;
    float upY = 0.0f;
    float upZ = point.height * view->exaggeration;
    if (view->polarScale > 0.0f) {
        const float x = run->centre[0] + point.x;
        const float y = run->centre[1] + point.y;
        const float z = (run->centre[2] + point.z) * view->polarScale;
        const float share = upZ * rsqrt(x * x + y * y + z * z);
        upX = x * share;
        upY = y * share;
        upZ = z * share;
    }
    const float x = point.x + upX;
    const float y = point.y + upY;
    const float z = point.z + upZ;
    const float deeper = view->axes[6] * x + view->axes[7] * y + view->axes[8] * z;
    const float distance = run->seen[2] + deeper;
    const float inverse = 1.0f / distance;
    const float pixels = view->focal * inverse;
    SeenPoint seen;
    seen.x = view->middle[0]
             + pixels * (run->seen[0] + view->axes[0] * x + view->axes[1] * y + view->axes[2] * z);
    seen.y = view->middle[1]
             + pixels * (run->seen[1] + view->axes[3] * x + view->axes[4] * y + view->axes[5] * z);
    seen.diameter = min(max(run->spacing * pixels, view->leastDiameter), view->mostDiameter);
    const bool isInSight = distance > view->nearest && fabs(seen.x) + fabs(seen.y) < 1e6f;
    seen.nearness = isInSight ? floatBits((run->behind - deeper) * inverse) << 1 & 0xffffff00U : 0U;
    return seen;
}

FUNCTION uint colorOfPoint(float value, const PointScale *scale)
{
    uint reached = 0;
    for (int i = 0; i < scale->breakCount; ++i)
        reached += value >= scale->breaks[i] ? 1U : 0U;
    const float place =
        ((scale->isLog ? log(max(value, 1e-37f)) : value) - scale->low) * scale->colorsPerUnit;
    return scale->breakCount > 0 ? reached : (uint)min(max(place, 0.0f), 255.0f);
}

// A pixel keeps the nearness and the colour of its nearest point.
KERNEL(drawPoints, GLOBAL const CloudPoint *RESTRICT points, GLOBAL const float *RESTRICT values,
       GLOBAL const PointRun *RESTRICT runs, PointView view, PointScale scale, GLOBAL uint *pixels)
{
    const PointRun run = runs[GROUP];
    for (uint i = run.first + LANE; i < run.first + run.count; i += LANES) {
        const SeenPoint seen = seePoint(points[i], &run, &view);
        if (seen.nearness == 0U || isnan(values[i]))
            continue;
        const int side = (int)(seen.diameter + 0.5f);
        const float reach = 0.5f * (float)(side - 1);
        // The offset makes truncation round down.
        const int left = (int)(seen.x - reach + 256.0f) - 256 - view.corner[0];
        const int bottom = (int)(seen.y - reach + 256.0f) - 256 - view.corner[1];
        const uint key = seen.nearness | colorOfPoint(values[i], &scale);
        for (int y = max(bottom, 0); y < min(bottom + side, view.size[1]); ++y) {
            for (int x = max(left, 0); x < min(left + side, view.size[0]); ++x) {
                const int across = 2 * (x - left) + 1 - side;
                const int up = 2 * (y - bottom) + 1 - side;
                GLOBAL uint *pixel = pixels + y * view.size[0] + x;
                if (across * across + up * up <= side * side && peekUint(pixel) < key)
                    atomicMaxUint(pixel, key);
            }
        }
    }
}

// Of the points within `reach` pixels of the view's corner, the first launch finds how near the
// nearest is, and the second which it is.
KERNEL(pickPoint, GLOBAL const CloudPoint *RESTRICT points, GLOBAL const float *RESTRICT values,
       GLOBAL const PointRun *RESTRICT runs, PointView view, float reach, uint nearness,
       GLOBAL uint *found)
{
    const PointRun run = runs[GROUP];
    for (uint i = run.first + LANE; i < run.first + run.count; i += LANES) {
        const SeenPoint seen = seePoint(points[i], &run, &view);
        const float apart =
            hypot(seen.x - (float)view.corner[0] - 0.5f, seen.y - (float)view.corner[1] - 0.5f);
        if (seen.nearness == 0U || isnan(values[i]) || apart > reach + 0.5f * seen.diameter)
            continue;
        if (nearness == 0U || nearness == seen.nearness)
            atomicMaxUint(found, nearness == 0U ? seen.nearness : i);
    }
}
