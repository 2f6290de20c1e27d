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

enum { DERIVE_SLOPE, DERIVE_ASPECT, DERIVE_HILLSHADE };

/// The cells in a metre towards the grid's east and north.
typedef struct {
    float columnsPerEast;
    float rowsPerEast;
    float columnsPerNorth;
    float rowsPerNorth;
} RiseScale;

/// A cell of stable ground, and its place on the other terrain.
typedef struct {
    int patch;
    float column; // in that patch
    float row;
    float height;
    float riseEast; // both 0 if it is to have no say in the horizontal shift
    float riseNorth;
} StableCell;

/// A window of the other terrain, round some stable cells.
typedef struct {
    int first; // in the buffer of heights
    int columns;
    int rows;
    RiseScale scale;
} StablePatch;

typedef struct {
    float east; // since the patches were read
    float north;
    float up;
    float perLimit; // a residual of 1 / perLimit or more has no weight
} ShiftTrial;

/// Weighted sums of the products of the rise to the east (E) and north (N), 1, and the residual
/// (R).
enum { FIT_EE, FIT_EN, FIT_NN, FIT_E, FIT_N, FIT_ONE, FIT_ER, FIT_NR, FIT_R, FIT_SUMS };
enum { STABLE_CELLS_PER_GROUP = 2048 };

typedef struct {
    int kind;
    int columns; // of the block
    int rows;
    int left; // where the block starts in the window of heights
    int top;
    int heightColumns;
    int heightRows;
    int scalesPerRow; // evenly spaced from the first column to the last
    float scalesPerColumn;
} DeriveSetup;

// NOLINTEND(modernize-use-using, modernize-avoid-c-arrays)
