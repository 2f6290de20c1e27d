// Formulas over grids. A group takes each step for a strip of cells, so a CPU's loops are vectors,
// and each lane of a GPU keeps to its own cells.
#define BUILD_WITH_EXACT_ARITHMETIC
#include "backends/kernels/formula_types.h"

#define FOR_STRIP(action, result)                                                                  \
    case action:                                                                                   \
        for (uint i = LANE; i < cells; i += LANES) {                                               \
            const float a = top[i];                                                                \
            const float b = next[i];                                                               \
            (void)b;                                                                               \
            top[i] = result;                                                                       \
        }                                                                                          \
        break;
#define IF_BOTH(result) (isnan(a) || isnan(b) ? NAN : (result))
#define AS_NUMBER(condition) IF_BOTH((condition) ? 1.0f : 0.0f)

/// A CPU makes vectors of this, and not of hypot. The scale keeps the squares within range.
FUNCTION float lengthOf(float a, float b)
{
    const float sum = fabs(a) + fabs(b);
    const float scale = sum > 0x1p50f ? 0x1p-70f : sum < 0x1p-50f ? 0x1p90f : 1.0f;
    return sqrt(a * scale * (a * scale) + b * scale * (b * scale)) / scale;
}

FUNCTION void takeStep(int action, LOCAL float *RESTRICT top, LOCAL const float *RESTRICT next,
                       uint cells)
{
    switch (action) {
        FOR_STRIP(DO_NEGATE, -a)
        FOR_STRIP(DO_NOT, isnan(a) ? a : a == 0.0f ? 1.0f : 0.0f)
        FOR_STRIP(DO_ISNAN, isnan(a) ? 1.0f : 0.0f)
        FOR_STRIP(DO_ABS, fabs(a))
        FOR_STRIP(DO_SQRT, sqrt(a))
        FOR_STRIP(DO_EXP, exp(a))
        FOR_STRIP(DO_LOG, log(a))
        FOR_STRIP(DO_LOG10, log10(a))
        FOR_STRIP(DO_FLOOR, floor(a))
        FOR_STRIP(DO_CEIL, ceil(a))
        FOR_STRIP(DO_SIN, sin(a))
        FOR_STRIP(DO_COS, cos(a))
        FOR_STRIP(DO_TAN, tan(a))
        FOR_STRIP(DO_ASIN, asin(a))
        FOR_STRIP(DO_ACOS, acos(a))
        FOR_STRIP(DO_ATAN, atan(a))
        FOR_STRIP(DO_DEGREES, a * 57.2957795f)
        FOR_STRIP(DO_RADIANS, a * 0.0174532925f)
        FOR_STRIP(DO_ADD, a + b)
        FOR_STRIP(DO_SUBTRACT, a - b)
        FOR_STRIP(DO_MULTIPLY, (a * b))
        FOR_STRIP(DO_DIVIDE, a / b)
        FOR_STRIP(DO_POWER, IF_BOTH(b == 2.0f ? a * a : pow(a, b)))
        FOR_STRIP(DO_MIN, IF_BOTH(a < b ? a : b))
        FOR_STRIP(DO_MAX, IF_BOTH(a > b ? a : b))
        FOR_STRIP(DO_HYPOT, lengthOf(a, b))
        FOR_STRIP(DO_ATAN2, atan2(a, b))
        FOR_STRIP(DO_LESS, AS_NUMBER(a < b))
        FOR_STRIP(DO_AT_MOST, AS_NUMBER(a <= b))
        FOR_STRIP(DO_MORE, AS_NUMBER(a > b))
        FOR_STRIP(DO_AT_LEAST, AS_NUMBER(a >= b))
        FOR_STRIP(DO_EQUAL, AS_NUMBER(a == b))
        FOR_STRIP(DO_UNEQUAL, AS_NUMBER(a != b))
        FOR_STRIP(DO_AND, AS_NUMBER(a != 0.0f && b != 0.0f))
        FOR_STRIP(DO_OR, AS_NUMBER(a != 0.0f || b != 0.0f))
        FOR_STRIP(DO_IF, isnan(a) ? a : a != 0.0f ? b : next[FORMULA_STRIP + i])
    default:
        break;
    }
}

// Plane p has the `count` cells from p × count on. An infinite result is missing.
KERNEL(evaluateFormula, GLOBAL const FormulaStep *RESTRICT steps, uint stepCount,
       GLOBAL const float *RESTRICT planes, uint count, GLOBAL float *RESTRICT results)
{
    LOCAL_ARRAY float stack[(FORMULA_DEPTH + 1) * FORMULA_STRIP];
    const uint first = GROUP * FORMULA_STRIP;
    const uint cells = min(count - first, (uint)FORMULA_STRIP);
    int top = -FORMULA_STRIP;
    for (uint s = 0; s < stepCount; ++s) {
        const FormulaStep next = steps[s];
        top += FORMULA_STRIP
               * (next.action <= DO_PLANE ? 1
                  : next.action < DO_ADD  ? 0
                  : next.action < DO_IF   ? -1
                                          : -2);
        GLOBAL const float *plane = planes + (ulong)next.plane * count + first;
        if (next.action > DO_PLANE) {
            takeStep(next.action, stack + top, stack + top + FORMULA_STRIP, cells);
            continue;
        }
        for (uint i = LANE; i < cells; i += LANES)
            stack[top + i] = next.action == DO_PLANE ? plane[i] : next.number;
    }
    for (uint i = LANE; i < cells; i += LANES)
        results[first + i] = fabs(stack[i]) < INFINITY ? stack[i] : NAN;
}

// Takes one date into Welford's running sums, and leaves the result so far in a plane.
KERNEL(reduceOverTime, GLOBAL const float *RESTRICT values, uint count, int kind, float years,
       GLOBAL float *RESTRICT sums, GLOBAL float *RESTRICT planes, uint plane)
{
    FOR_EACH_ITEM (i, count) {
        GLOBAL float *own = sums + (ulong)i * OVER_TIME_PLANES; // count, value, date, two products
        const float value = values[i];
        if (!isnan(value)) {
            const float seen = own[0] += 1.0f;
            const float later = years - own[2];
            const float mean = own[1] + (value - own[1]) / seen;
            own[1] = seen == 1.0f            ? value
                     : kind == OVER_TIME_MIN ? min(own[1], value)
                     : kind == OVER_TIME_MAX ? max(own[1], value)
                                             : mean;
            own[2] += later / seen;
            own[3] += later * (value - own[1]);
            own[4] += later * (years - own[2]);
        }
        planes[(ulong)plane * count + i] = own[0] == 0.0f            ? NAN
                                           : kind != OVER_TIME_TREND ? own[1]
                                           : own[4] > 0.0f           ? own[3] / own[4]
                                                                     : NAN;
    }
}
