// One grid of heights against another: differences, volumes and a histogram.
// Sums are compensated floats, so a device needs no fp64; that needs exact arithmetic.
#define BUILD_WITH_EXACT_ARITHMETIC
#include "backends/kernels/analysis_types.h"

// Knuth's two-sum.
FUNCTION CompensatedSum addCompensated(CompensatedSum total, float value)
{
    const float sum = total.sum + value;
    const float taken = sum - total.sum;
    total.rest += (total.sum - (sum - taken)) + (value - taken);
    total.sum = sum;
    return total;
}

// A place within a thousandth of a cell of a sample is that sample, so that rounded coordinates
// cost neither the edge of the grid nor the rim of a hole.
FUNCTION float splitCoordinate(float coordinate, int *whole)
{
    const float shifted = coordinate + 0.001f;
    const int below = (int)shifted - (shifted < (float)(int)shifted ? 1 : 0);
    const float fraction = coordinate - (float)below;
    *whole += below;
    return fraction < 0.001f ? 0.0f : fraction;
}

FUNCTION float bilinear(GLOBAL const float *heights, int columns, int rows, int column, int row,
                        float moreColumns, float moreRows)
{
    const float right = splitCoordinate(moreColumns, &column);
    const float down = splitCoordinate(moreRows, &row);
    const int nextColumn = right > 0.0f ? 1 : 0;
    const int nextRow = down > 0.0f ? 1 : 0;
    if (column < 0 || row < 0 || column + nextColumn >= columns || row + nextRow >= rows)
        return NAN;
    GLOBAL const float *upper = heights + row * columns + column;
    GLOBAL const float *lower = upper + nextRow * columns;
    const float top = upper[0] + (upper[nextColumn] - upper[0]) * right;
    const float bottom = lower[0] + (lower[nextColumn] - lower[0]) * right;
    return top + (bottom - top) * down;
}

// A point counts only with the one opposite it, so that a hole or an edge does not bias a slope.
FUNCTION float resampled(GLOBAL const float *heights, int columns, int rows, int column, int row,
                         float moreColumns, float moreRows, Footprint cell)
{
    const int points = cell.across * cell.down;
    if (points == 1)
        return bilinear(heights, columns, rows, column, row, moreColumns, moreRows);
    CompensatedSum total = {0.0f, 0.0f};
    float count = 0.0f;
    for (int i = 0; 2 * i < points; ++i) {
        const int line = i / cell.across;
        const float across = (float)(i - line * cell.across) - 0.5f * (float)(cell.across - 1);
        const float down = (float)line - 0.5f * (float)(cell.down - 1);
        const float x = across * cell.acrossColumns + down * cell.downColumns;
        const float y = across * cell.acrossRows + down * cell.downRows;
        const float pair =
            bilinear(heights, columns, rows, column, row, moreColumns + x, moreRows + y)
            + bilinear(heights, columns, rows, column, row, moreColumns - x, moreRows - y);
        const float weight = 2 * i + 1 == points ? 0.5f : 1.0f;
        if (!isnan(pair)) {
            total = addCompensated(total, weight * pair);
            count += 2.0f * weight;
        }
    }
    return count > 0.0f ? (total.sum + total.rest) / count : NAN;
}

// The other terrain at each stable cell, once it is moved by so many metres.
KERNEL(sampleShifted, GLOBAL const float *RESTRICT heights,
       GLOBAL const StablePatch *RESTRICT patches, GLOBAL const StableCell *RESTRICT cells,
       uint count, float east, float north, GLOBAL float *RESTRICT found)
{
    FOR_EACH_ITEM (i, count) {
        const StableCell cell = cells[i];
        const StablePatch patch = patches[cell.patch];
        found[i] = resampled(
            heights + patch.first, patch.columns, patch.rows, 0, 0,
            cell.column - east * patch.scale.columnsPerEast - north * patch.scale.columnsPerNorth,
            cell.row - east * patch.scale.rowsPerEast - north * patch.scale.rowsPerNorth,
            patch.footprint);
    }
}

// A group takes SEGMENTS_PER_GROUP segments.
KERNEL(resampleBlock, GLOBAL const float *RESTRICT other, int otherColumns, int otherRows,
       GLOBAL const DifferenceSegment *RESTRICT segments, uint segmentCount,
       GLOBAL float *RESTRICT values)
{
    const uint end = min((GROUP + 1) * SEGMENTS_PER_GROUP, segmentCount);
    const uint lanesEach = min(LANES, (uint)SEGMENT_CELLS);
    for (uint i = GROUP * SEGMENTS_PER_GROUP + LANE / lanesEach; i < end; i += LANES / lanesEach) {
        const DifferenceSegment segment = segments[i];
        for (int cell = (int)(LANE % lanesEach); cell < segment.cells; cell += (int)lanesEach)
            values[segment.first + cell] = resampled(
                other, otherColumns, otherRows, segment.column, segment.row,
                segment.columnFraction + (float)cell * segment.columnsPerCell,
                segment.rowFraction + (float)cell * segment.rowsPerCell, segment.footprint);
    }
}

FUNCTION void addCell(DifferenceTotals *totals, float change, float area, float leastChange)
{
    const float volume = change * area;
    const float counted = fabs(change) >= leastChange ? volume : 0.0f;
    totals->sums[SUM_GAIN] = addCompensated(totals->sums[SUM_GAIN], max(counted, 0.0f));
    totals->sums[SUM_LOSS] = addCompensated(totals->sums[SUM_LOSS], max(-counted, 0.0f));
    totals->sums[SUM_AREA] = addCompensated(totals->sums[SUM_AREA], area);
    totals->sums[SUM_CHANGE] = addCompensated(totals->sums[SUM_CHANGE], volume);
    totals->sums[SUM_SQUARES] = addCompensated(totals->sums[SUM_SQUARES], volume * change);
    totals->lowest = min(totals->lowest, change);
    totals->highest = max(totals->highest, change);
}

FUNCTION DifferenceTotals joinedTotals(DifferenceTotals a, DifferenceTotals b)
{
    UNROLL
    for (int i = 0; i < DIFFERENCE_SUMS; ++i) {
        a.sums[i] = addCompensated(a.sums[i], b.sums[i].sum);
        a.sums[i].rest += b.sums[i].rest;
    }
    a.lowest = min(a.lowest, b.lowest);
    a.highest = max(a.highest, b.highest);
    return a;
}

KERNEL(differenceBlock, GLOBAL const float *RESTRICT base, GLOBAL const float *RESTRICT other,
       int otherColumns, int otherRows, GLOBAL const DifferenceSegment *RESTRICT segments,
       uint segmentCount, float liftPerMetre, float leastChange, int hasMask,
       GLOBAL const uchar *RESTRICT isInside, GLOBAL float *RESTRICT differences,
       GLOBAL float *RESTRICT otherHeights, GLOBAL DifferenceTotals *RESTRICT groupTotals)
{
    LOCAL_ARRAY DifferenceTotals laneTotals[ANALYSIS_LANES];

    DifferenceTotals totals = {{{0.0f, 0.0f}}, INFINITY, -INFINITY};
    const uint end = min((GROUP + 1) * SEGMENTS_PER_GROUP, segmentCount);
    const uint lanesEach = min(LANES, (uint)SEGMENT_CELLS);
    for (uint i = GROUP * SEGMENTS_PER_GROUP + LANE / lanesEach; i < end; i += LANES / lanesEach) {
        const DifferenceSegment segment = segments[i];
        for (int cell = (int)(LANE % lanesEach); cell < segment.cells; cell += (int)lanesEach) {
            const float own = base[segment.first + cell];
            const float height = resampled(
                other, otherColumns, otherRows, segment.column, segment.row,
                segment.columnFraction + (float)cell * segment.columnsPerCell,
                segment.rowFraction + (float)cell * segment.rowsPerCell, segment.footprint);
            const float change =
                height - own
                + (segment.lift + (float)cell * segment.liftPerCell + liftPerMetre * own);
            otherHeights[segment.first + cell] = height;
            differences[segment.first + cell] = change;
            if (!isnan(change) && (!hasMask || isInside[segment.first + cell]))
                addCell(&totals, change, segment.cellArea, leastChange);
        }
    }

    laneTotals[LANE] = totals;
    for (uint apart = LANES / 2; apart > 0; apart /= 2) {
        BARRIER();
        if (LANE < apart)
            laneTotals[LANE] = joinedTotals(laneTotals[LANE], laneTotals[LANE + apart]);
    }
    if (LANE == 0)
        groupTotals[GROUP] = laneTotals[0];
}

KERNEL(keepInside, GLOBAL const uchar *RESTRICT isInside, uint count, GLOBAL float *RESTRICT values)
{
    FOR_EACH_ITEM (i, count)
        values[i] = isInside[i] ? values[i] : NAN;
}

// Bins lie evenly about zero. Each group has its own, so that groups never contend.
KERNEL(differenceHistogram, GLOBAL const float *RESTRICT differences, uint count,
       float binsPerMetre, GLOBAL uint *RESTRICT groupCounts)
{
    const uint share = (count + GROUPS - 1) / GROUPS;
    const uint end = min((GROUP + 1) * share, count);
    for (uint i = GROUP * share + LANE; i < end; i += LANES) {
        const float bins = differences[i] * binsPerMetre;
        if (isnan(bins))
            continue;
        const int bin = (int)floor(bins) + HISTOGRAM_BINS / 2;
        atomicAddUint(groupCounts + GROUP * HISTOGRAM_BINS + min(max(bin, 0), HISTOGRAM_BINS - 1),
                      1U);
    }
}
