// What the analysis kernels and their engines pass to each other. Every field has 32 bits.
#pragma once

// NOLINTBEGIN(modernize-use-using, modernize-avoid-c-arrays): OpenCL C reads this too

enum {
    ANALYSIS_LANES = 64,      // of every cooperative analysis kernel; also the rays of a group
    ANALYSIS_RUN = 8,         // steps of a viewshed's rays from one barrier to the next
    SEGMENT_CELLS = 32,       // the most in a DifferenceSegment
    SEGMENTS_PER_GROUP = 128, // of differenceBlock
    HISTOGRAM_BINS = 1024
};

/// A sum, and what rounding has dropped from it.
typedef struct {
    float sum;
    float rest;
} CompensatedSum;

/// A run of cells in one row of the base grid, and the straight line that it makes on the other.
typedef struct {
    int first; // cell of the block
    int cells;
    int column; // in the other grid's window, whole and fraction apart to keep the precision
    int row;
    float columnFraction;
    float rowFraction;
    float columnsPerCell;
    float rowsPerCell;
    float cellArea; // m²
} DifferenceSegment;

enum { SUM_GAIN, SUM_LOSS, SUM_AREA, SUM_CHANGE, SUM_SQUARES, DIFFERENCE_SUMS };

typedef struct {
    CompensatedSum sums[DIFFERENCE_SUMS];
    float lowest;
    float highest;
} DifferenceTotals;

typedef struct {
    float count; // of values that are not NaN
    float sum;
    float lowest;
    float highest;
} RowSummary;

/// Picks every spacing-th value of a block for a place in an overlay.
typedef struct {
    int sourceFirst;
    int sourceColumns;
    int targetFirst;
    int targetColumns;
    int columns; // picked
    int rows;
    int spacing;
} GatherSetup;

typedef struct {
    int columns;
    int rows;
    int observerColumn;
    int observerRow;
    int firstGroup[4]; // of the rays that go east, west, south and north
    int reach[4];      // steps to the edge, in the same order
    float eyeHeight;
    float targetHeight;
    float radiusSquared;
    float dropPerSquareMetre;
    // A place c columns and r rows away is at the squared distance
    // (columnSquared[0] + columnSquared[1] r + columnSquared[2] r²) c² + mixed c r + rowSquared r².
    float columnSquared[3];
    float mixed;
    float rowSquared;
} ViewshedSetup;

/// Parallel lines that run away from the Sun, one step `along` and a fraction `across` at a time.
/// Those two are the columns and rows of a window of heights, in either order.
typedef struct {
    int alongStride;
    int acrossStride;
    int acrossCount;
    int firstAlong;
    int direction; // 1 or -1
    int steps;
    int firstLine; // across, at the first step
    int lines;
    float acrossPerStep;
    float stepMetres;
    // The tile whose hours are counted.
    int tileAlong;
    int tileAcross;
    int tileAlongCount;
    int tileAcrossCount;
    int tileAlongStride;
    int tileAcrossStride;
    // The sine of the Sun's altitude, a along and b across from the tile's middle: the factors of
    // 1, a, b, a², ab and b².
    float sine[6];
    float intervalsPerSine; // how long the Sun takes to raise that sine by 1
    float intervalHours;
} SunSweep;

// NOLINTEND(modernize-use-using, modernize-avoid-c-arrays)
