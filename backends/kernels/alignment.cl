// One step of the fit of a shift between two terrains. A shift shows as differences that follow
// the slope and the aspect (Nuth and Kääb, 2011), here written as a product with the gradient.
#include "backends/kernels/analysis_types.h"

FUNCTION float shiftedHeight(GLOBAL const float *heights, StablePatch patch, StableCell cell,
                             ShiftTrial trial)
{
    const float column = cell.column - trial.east * patch.scale.columnsPerEast
                         - trial.north * patch.scale.columnsPerNorth;
    const float row =
        cell.row - trial.east * patch.scale.rowsPerEast - trial.north * patch.scale.rowsPerNorth;
    if (!(column >= 0.0f && column <= (float)(patch.columns - 1) && row >= 0.0f
          && row <= (float)(patch.rows - 1)))
        return NAN;
    const float right = column - (float)(int)column;
    const float down = row - (float)(int)row;
    const int next = right > 0.0f ? 1 : 0;
    GLOBAL const float *upper = heights + patch.first + (int)row * patch.columns + (int)column;
    GLOBAL const float *lower = upper + (down > 0.0f ? patch.columns : 0);
    const float top = upper[0] + (upper[next] - upper[0]) * right;
    return top + (lower[0] + (lower[next] - lower[0]) * right - top) * down;
}

// Writes each cell's difference before trial.up, and FIT_SUMS sums for each group, with Tukey's
// weights.
KERNEL(fitShift, GLOBAL const float *RESTRICT heights, GLOBAL const StablePatch *RESTRICT patches,
       GLOBAL const StableCell *RESTRICT cells, uint count, ShiftTrial trial,
       GLOBAL float *RESTRICT differences, GLOBAL float *RESTRICT groupSums)
{
    LOCAL_ARRAY float laneSums[(int)ANALYSIS_LANES * FIT_SUMS];

    float sums[FIT_SUMS] = {0.0f};
    const uint end = min((GROUP + 1) * STABLE_CELLS_PER_GROUP, count);
    for (uint i = GROUP * STABLE_CELLS_PER_GROUP + LANE; i < end; i += LANES) {
        const StableCell cell = cells[i];
        const float difference =
            shiftedHeight(heights, patches[cell.patch], cell, trial) - cell.height;
        differences[i] = difference;
        const float residual = difference + trial.up;
        const float room = 1.0f - residual * trial.perLimit * residual * trial.perLimit;
        if (!(room > 0.0f) || (cell.riseEast == 0.0f && cell.riseNorth == 0.0f))
            continue;
        const float weight = room * room;
        sums[FIT_EE] += weight * cell.riseEast * cell.riseEast;
        sums[FIT_EN] += weight * cell.riseEast * cell.riseNorth;
        sums[FIT_NN] += weight * cell.riseNorth * cell.riseNorth;
        sums[FIT_E] += weight * cell.riseEast;
        sums[FIT_N] += weight * cell.riseNorth;
        sums[FIT_ONE] += weight;
        sums[FIT_ER] += weight * cell.riseEast * residual;
        sums[FIT_NR] += weight * cell.riseNorth * residual;
        sums[FIT_R] += weight * residual;
    }

    UNROLL
    for (uint sum = 0; sum < FIT_SUMS; ++sum)
        laneSums[LANE * FIT_SUMS + sum] = sums[sum];
    BARRIER();
    for (uint sum = LANE; sum < FIT_SUMS; sum += LANES) {
        float total = 0.0f;
        for (uint lane = 0; lane < LANES; ++lane)
            total += laneSums[lane * FIT_SUMS + sum];
        groupSums[GROUP * FIT_SUMS + sum] = total;
    }
}
