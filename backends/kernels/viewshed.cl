// What an observer sees, by one ray to each cell of the rim (Franklin and Ray's R2, 1994).
// A ray carries the steepest rise per step so far. A cell is visible if its own rise reaches that
// horizon, interpolated between the rays on either side of it, which is exact on any plane.
// On the CPU, the compiler can take several rays at once.
#define BUILD_FOR_EACH_VECTOR_WIDTH
#define BUILD_WITH_EXACT_ARITHMETIC
#include "backends/kernels/analysis_types.h"

// A group's rays. They advance one cell `along` each step, and aim / reach cells `across`.
// Both count from the observer. Neighbouring fans share a ray.
typedef struct {
    int alongIsColumns;
    int direction;
    int reach;
    int firstAim;
    int alongStride;
    int acrossStride;
    int leastAcross;
    int mostAcross;
} Fan;

// The squared distance across one step is (a x + b) x + c.
typedef struct {
    float a;
    float b;
    float c;
} Parabola;

FUNCTION Fan fanOf(ViewshedSetup setup, int group)
{
    int quarter = 0;
    int firstGroup = 0;
    int reach = setup.reach[0];
    UNROLL
    for (int i = 1; i < 4; ++i) {
        if (group >= setup.firstGroup[i]) {
            quarter = i;
            firstGroup = setup.firstGroup[i];
            reach = setup.reach[i];
        }
    }
    Fan fan;
    fan.alongIsColumns = quarter < 2;
    fan.direction = quarter % 2 == 0 ? 1 : -1;
    fan.reach = reach;
    fan.firstAim = (group - firstGroup) * (ANALYSIS_LANES - 1) - reach;
    fan.alongStride = fan.direction * (quarter < 2 ? 1 : setup.columns);
    fan.acrossStride = quarter < 2 ? setup.columns : 1;
    fan.leastAcross = quarter < 2 ? -setup.observerRow : -setup.observerColumn;
    fan.mostAcross = fan.leastAcross + (quarter < 2 ? setup.rows : setup.columns) - 1;
    return fan;
}

// The last step at which a ray of the fan is still on the grid.
FUNCTION int lastStepOf(Fan fan)
{
    const int lastAim = fan.firstAim + ANALYSIS_LANES - 1;
    if (fan.firstAim > 0)
        return (int)min((long)fan.reach, (long)fan.mostAcross * fan.reach / fan.firstAim);
    if (lastAim < 0)
        return (int)min((long)fan.reach, (long)fan.leastAcross * fan.reach / lastAim);
    return fan.reach;
}

FUNCTION Parabola squaredDistancesAt(ViewshedSetup setup, Fan fan, int step)
{
    const float along = (float)(step * fan.direction);
    const float squared = along * along;
    const Parabola downColumn = {setup.rowSquared + setup.columnSquared[2] * squared,
                                 setup.mixed * along + setup.columnSquared[1] * squared,
                                 setup.columnSquared[0] * squared};
    const Parabola alongRow = {setup.columnSquared[0] + setup.columnSquared[1] * along
                                   + setup.columnSquared[2] * squared,
                               setup.mixed * along, setup.rowSquared * squared};
    return fan.alongIsColumns ? downColumn : alongRow;
}

FUNCTION float valueAt(Parabola parabola, float x)
{
    return (parabola.a * x + parabola.b) * x + parabola.c;
}

// Takes each ray one step on, from the horizons `before` to those `after`.
FUNCTION void advanceRays(ViewshedSetup setup, Fan fan, int step, int lane, int lanes,
                          GLOBAL const float *RESTRICT line, LOCAL const float *RESTRICT before,
                          LOCAL float *RESTRICT after)
{
    const Parabola distances = squaredDistancesAt(setup, fan, step);
    const float acrossPerAim = (float)step / (float)fan.reach;
    const float perStep = 1.0f / (float)step;
    for (int ray = lane; ray < ANALYSIS_LANES; ray += lanes) {
        const float across = (float)(fan.firstAim + ray) * acrossPerAim;
        const int below = (int)across - (across < 0.0f ? 1 : 0);
        // A ray that is leaving the grid continues the slope of the last two samples.
        const int left = min(max(below, fan.leastAcross), fan.mostAcross - 1);
        const float leftHeight = line[left * fan.acrossStride];
        const float rightHeight = line[(left + 1) * fan.acrossStride];
        const float part = across - (float)left;
        const float between = leftHeight + (rightHeight - leftHeight) * part;
        const float nearest = part < 0.5f ? leftHeight : rightHeight;
        const float height = between == between ? between : nearest;
        const float drop = valueAt(distances, across) * setup.dropPerSquareMetre;
        const float rise = (height - setup.eyeHeight - drop) * perStep;
        // Missing data compares false, and so hides nothing.
        after[ray] = rise > before[ray] ? rise : before[ray];
    }
}

// The first cell at or past the ray that aims at `aim`.
FUNCTION int firstCellFrom(Fan fan, int aim, int step)
{
    const long scaled = (long)aim * step;
    int cell = (int)((float)scaled / (float)fan.reach) - 1;
    while ((long)cell * fan.reach < scaled)
        ++cell;
    return cell;
}

// Decides the cells of one step that lie between the fan's first ray and its last.
FUNCTION void decideCells(ViewshedSetup setup, Fan fan, int step, int lane, int lanes,
                          GLOBAL const float *RESTRICT line, LOCAL const float *RESTRICT horizons,
                          GLOBAL float *RESTRICT visible)
{
    // The diagonals belong to the east and the west. This is not max(a, max(b, -c)), because
    // NVIDIA's assembler 13.0 drops that minus sign for sm_90, under CUDA and OpenCL alike.
    const int diagonal = fan.alongIsColumns ? 0 : 1;
    const int start = firstCellFrom(fan, fan.firstAim, step);
    const int first = max(start + (start == -step ? diagonal : 0), fan.leastAcross);
    const int end = min(firstCellFrom(fan, fan.firstAim + ANALYSIS_LANES - 1, step),
                        min(fan.mostAcross, step - diagonal) + 1);
    const int startLead = (int)((long)start * fan.reach - (long)fan.firstAim * step);
    const Parabola distances = squaredDistancesAt(setup, fan, step);
    const float perStep = 1.0f / (float)step;
    for (int cell = first + lane; cell < end; cell += lanes) {
        const float place = (float)(startLead + (cell - start) * fan.reach) * perStep;
        const int ray = min((int)place, ANALYSIS_LANES - 2);
        const float part = place - (float)ray;
        const float horizon = horizons[ray] * (1.0f - part) + horizons[ray + 1] * part;
        const float height = line[cell * fan.acrossStride];
        const float squared = valueAt(distances, (float)cell);
        const float rise =
            height - setup.eyeHeight + setup.targetHeight - squared * setup.dropPerSquareMetre;
        const float isSeen = rise * perStep >= horizon ? 1.0f : 0.0f;
        const float inRadius = squared <= setup.radiusSquared ? isSeen : NAN;
        visible[cell * fan.acrossStride] = height == height ? inRadius : NAN;
    }
}

KERNEL(castSightRays, GLOBAL const float *RESTRICT heights, ViewshedSetup setup,
       GLOBAL float *RESTRICT visible)
{
    // Each ray's horizon before each step of a run, and after the last.
    LOCAL_ARRAY float horizons[ANALYSIS_RUN + 1][ANALYSIS_LANES];

    const Fan fan = fanOf(setup, (int)GROUP);
    const int lastStep = lastStepOf(fan);
    const int observer = setup.observerRow * setup.columns + setup.observerColumn;
    if (GROUP == 0 && LANE == 0)
        visible[observer] = 1.0f;
    for (uint ray = LANE; ray < ANALYSIS_LANES; ray += LANES)
        horizons[ANALYSIS_RUN][ray] = -1e12f;

    for (int first = 1; first <= lastStep; first += ANALYSIS_RUN) {
        for (uint ray = LANE; ray < ANALYSIS_LANES; ray += LANES)
            horizons[0][ray] = horizons[ANALYSIS_RUN][ray];
        UNROLL
        for (int i = 0; i < ANALYSIS_RUN; ++i) {
            const int step = min(first + i, lastStep);
            advanceRays(setup, fan, step, (int)LANE, (int)LANES,
                        heights + observer + step * fan.alongStride, horizons[i], horizons[i + 1]);
        }
        BARRIER();
        for (int i = 0; i < ANALYSIS_RUN && first + i <= lastStep; ++i) {
            const int line = observer + (first + i) * fan.alongStride;
            decideCells(setup, fan, first + i, (int)LANE, (int)LANES, heights + line, horizons[i],
                        visible + line);
        }
        BARRIER();
    }
}
