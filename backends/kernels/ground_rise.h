// The steepness of the ground at a sample, by Horn's (1981) weighted 3×3 differences.
#pragma once

typedef struct {
    float perColumn;
    float perRow;
} GroundRise;

// One-sided at an edge or a hole, and NaN where no two heights lie side by side.
FUNCTION GroundRise groundRiseAt(GLOBAL const float *heights, int columns, int rows, int column,
                                 int row)
{
    float around[9];
    UNROLL
    for (int i = 0; i < 9; ++i) {
        const int x = column + i % 3 - 1;
        const int y = row + i / 3 - 1;
        around[i] = x >= 0 && x < columns && y >= 0 && y < rows ? heights[y * columns + x] : NAN;
    }
    GroundRise rise = {0.0f, 0.0f};
    GroundRise steps = {0.0f, 0.0f};
    UNROLL
    for (int i = 0; i < 6; ++i) {
        const int line = i / 2;
        const int step = i % 2;
        const float weight = line == 1 ? 2.0f : 1.0f;
        const float across = around[3 * line + step + 1] - around[3 * line + step];
        const float down = around[line + 3 * step + 3] - around[line + 3 * step];
        rise.perColumn += isnan(across) ? 0.0f : weight * across;
        steps.perColumn += isnan(across) ? 0.0f : weight;
        rise.perRow += isnan(down) ? 0.0f : weight * down;
        steps.perRow += isnan(down) ? 0.0f : weight;
    }
    rise.perColumn /= steps.perColumn;
    rise.perRow /= steps.perRow;
    return rise;
}
