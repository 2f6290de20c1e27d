// What is done with any grid of results while it lies on the device.
#include "backends/kernels/analysis_types.h"

// A group takes one piece of a row.
KERNEL(summarizeRows, GLOBAL const float *RESTRICT values, uint columns, uint pieceColumns,
       GLOBAL RowSummary *RESTRICT rows)
{
    LOCAL_ARRAY RowSummary lanes[ANALYSIS_LANES];

    RowSummary own = {0.0f, 0.0f, INFINITY, -INFINITY};
    const uint pieces = (columns + pieceColumns - 1) / pieceColumns;
    GLOBAL const float *row = values + (ulong)(GROUP / pieces) * columns;
    const uint first = GROUP % pieces * pieceColumns;
    const uint end = min(first + pieceColumns, columns);
    for (uint column = first + LANE; column < end; column += LANES) {
        const float value = row[column];
        if (isnan(value))
            continue;
        own.count += 1.0f;
        own.sum += value;
        own.lowest = min(own.lowest, value);
        own.highest = max(own.highest, value);
    }

    lanes[LANE] = own;
    for (uint apart = LANES / 2; apart > 0; apart /= 2) {
        BARRIER();
        if (LANE < apart) {
            const RowSummary other = lanes[LANE + apart];
            own.count += other.count;
            own.sum += other.sum;
            own.lowest = min(own.lowest, other.lowest);
            own.highest = max(own.highest, other.highest);
            lanes[LANE] = own;
        }
    }
    if (LANE == 0)
        rows[GROUP] = own;
}

// The bins are those of Distribution.
KERNEL(countByOrder, GLOBAL const float *RESTRICT values, uint count, uint firstKey, uint lastKey,
       uint shift, GLOBAL uint *counts)
{
    FOR_EACH_ITEM (i, count) {
        if (isnan(values[i]))
            continue;
        const uint bits = values[i] == 0.0f ? 0U : floatBits(values[i]);
        const uint key = bits >> 31 != 0U ? ~bits : bits | 0x80000000U;
        atomicAddUint(counts + ((min(max(key, firstKey), lastKey) - firstKey) >> shift), 1U);
    }
}

KERNEL(fillMissing, GLOBAL float *values, uint count)
{
    FOR_EACH_ITEM (i, count)
        values[i] = NAN;
}

KERNEL(gatherValues, GLOBAL const float *RESTRICT source, GatherSetup setup,
       GLOBAL float *RESTRICT target)
{
    FOR_EACH_ITEM (i, setup.columns * setup.rows) {
        const uint row = i / (uint)setup.columns;
        const uint column = i % (uint)setup.columns;
        target[setup.targetFirst + row * setup.targetColumns + column] =
            source[setup.sourceFirst + ((ulong)row * setup.sourceColumns + column) * setup.spacing];
    }
}
