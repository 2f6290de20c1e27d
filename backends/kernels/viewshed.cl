// What an observer sees, by one ray to each cell of the rim (Franklin and Ray's R2, 1994).
// A ray carries the steepest sight line so far. Each cell is decided by the one ray that passes
// nearest to it, so the result does not depend on the order of the rays. EXACT_ARITHMETIC
#include "backends/kernels/analysis_types.h"

// A quarter of the view. Its rays advance one cell `along` each step, and at most one `across`.
typedef struct {
    int alongIsColumns;
    int direction;
    int reach;
    int alongStride;
    int acrossStride;
    int leastAcross;
    int mostAcross;
} Quarter;

// After each step a ray is across + remainder / reach cells from the middle of its quarter.
typedef struct {
    int across;
    int remainder;
    float steepest;
} SightRay;

FUNCTION Quarter quarterOf(ViewshedSetup setup, int index, int reach)
{
    Quarter quarter;
    quarter.alongIsColumns = index < 2;
    quarter.direction = index % 2 == 0 ? 1 : -1;
    quarter.reach = reach;
    quarter.alongStride = quarter.direction * (index < 2 ? 1 : setup.columns);
    quarter.acrossStride = index < 2 ? setup.columns : 1;
    quarter.leastAcross = index < 2 ? -setup.observerRow : -setup.observerColumn;
    quarter.mostAcross = quarter.leastAcross + (index < 2 ? setup.rows : setup.columns) - 1;
    return quarter;
}

FUNCTION float squaredDistance(ViewshedSetup setup, Quarter quarter, int step, float across)
{
    const float along = (float)(step * quarter.direction);
    const float c = quarter.alongIsColumns ? along : across;
    const float r = quarter.alongIsColumns ? across : along;
    const float columnSquared =
        setup.columnSquared[0] + (setup.columnSquared[1] + setup.columnSquared[2] * r) * r;
    return (columnSquared * c + setup.mixed * r) * c + setup.rowSquared * r * r;
}

// `heights` and `visible` point at the observer's cell.
FUNCTION SightRay advanceSight(SightRay ray, int aim, int step, ViewshedSetup setup,
                               Quarter quarter, GLOBAL const float *RESTRICT heights,
                               GLOBAL float *RESTRICT visible)
{
    ray.remainder += aim;
    const int carry = (ray.remainder >= quarter.reach ? 1 : 0) - (ray.remainder < 0 ? 1 : 0);
    ray.across += carry;
    ray.remainder -= carry * quarter.reach;

    // A ray that is leaving the grid continues the slope of the last two samples.
    const int left = min(max(ray.across, quarter.leastAcross), quarter.mostAcross - 1);
    const long line = (long)step * quarter.alongStride;
    const float leftHeight = heights[line + (long)left * quarter.acrossStride];
    const float rightHeight = heights[line + (long)(left + 1) * quarter.acrossStride];
    const float fraction = (float)ray.remainder * (1.0f / (float)quarter.reach);
    const int isNearerRight = 2 * ray.remainder >= quarter.reach;
    const int cell = ray.across + isNearerRight;
    float height =
        leftHeight + (rightHeight - leftHeight) * (fraction + (float)(ray.across - left));
    if (isnan(height))
        height = cell > left ? rightHeight : leftHeight;

    const float squared = squaredDistance(setup, quarter, step, (float)ray.across + fraction);
    const float perMetre = rsqrt(squared);
    const float rise = (height - setup.eyeHeight) - squared * setup.dropPerSquareMetre;

    const int miss = 2 * (ray.remainder - isNearerRight * quarter.reach);
    const int widest = quarter.alongIsColumns ? step : step - 1; // the diagonals go to one side
    if (miss >= -step && miss < step && cell >= max(quarter.leastAcross, -widest)
        && cell <= min(quarter.mostAcross, widest)) {
        const float isSeen = (rise + setup.targetHeight) * perMetre >= ray.steepest ? 1.0f : 0.0f;
        const int isKnown =
            !isnan(height)
            && squaredDistance(setup, quarter, step, (float)cell) <= setup.radiusSquared;
        visible[line + (long)cell * quarter.acrossStride] = isKnown ? isSeen : NAN;
    }
    // Missing data compares false, and so hides nothing.
    ray.steepest = rise * perMetre > ray.steepest ? rise * perMetre : ray.steepest;
    return ray;
}

KERNEL(castSightRays, GLOBAL const float *RESTRICT heights, ViewshedSetup setup,
       GLOBAL float *RESTRICT visible)
{
    LOCAL_ARRAY SightRay rays[ANALYSIS_LANES];

    int index = 0;
    int firstGroup = 0;
    int reach = setup.reach[0];
    UNROLL
    for (int i = 1; i < 4; ++i) {
        if ((int)GROUP >= setup.firstGroup[i]) {
            index = i;
            firstGroup = setup.firstGroup[i];
            reach = setup.reach[i];
        }
    }
    const Quarter quarter = quarterOf(setup, index, reach);
    const int firstAim = ((int)GROUP - firstGroup) * ANALYSIS_LANES - reach;
    const int rayCount = min(reach - firstAim + 1, (int)ANALYSIS_LANES);
    const long observer = (long)setup.observerRow * setup.columns + setup.observerColumn;
    if (GROUP == 0 && LANE == 0)
        visible[observer] = 1.0f;

    const SightRay start = {0, 0, -INFINITY};
    for (int i = (int)LANE; i < rayCount; i += (int)LANES)
        rays[i] = start;
    // Neighbouring rays take turns, which keeps the heights that they share in a CPU's cache.
    for (int first = 1; first <= reach; first += ANALYSIS_RUN) {
        const int end = min(first + ANALYSIS_RUN, reach + 1);
        for (int i = (int)LANE; i < rayCount; i += (int)LANES) {
            SightRay ray = rays[i];
            if (ray.across + 1 < quarter.leastAcross || ray.across > quarter.mostAcross)
                continue;
            for (int step = first; step < end; ++step)
                ray = advanceSight(ray, firstAim + i, step, setup, quarter, heights + observer,
                                   visible + observer);
            rays[i] = ray;
        }
    }
}
