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

/// The points of a finer grid whose mean stands for one cell, and the steps between them.
typedef struct {
    int across; // both 1 where the cell's centre stands for it
    int down;
    float acrossColumns;
    float acrossRows;
    float downColumns;
    float downRows;
} Footprint;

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
    float lift;     // what alignment adds to the first cell, and more to each next one
    float liftPerCell;
    Footprint footprint;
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

/// A viewshed along great circles. A place is known by its azimuth from the observer and by the
/// sine of its arc, which a step of a ray raises by `step`.
typedef struct {
    int columns;
    int rows;
    int observerColumn;
    int observerRow;
    int rays;
    int wraps; // the first column follows the last
    float step;
    float sinLatitude; // of the observer
    float cosLatitude;
    float columnsPerRadian;
    float rowsPerRadian;
    float eastRadius; // of the ellipsoid's curvature there
    float northRadius;
    float eyeHeight;
    float targetHeight;
    float radiusSquared;
    float dropPerSquareMetre;
} ArcSetup;

/// A column's longitude less the observer's, or a row's latitude.
typedef struct {
    float sine;  // of that difference
    float other; // a column's 1 - its cosine; the cosine of a row's own latitude
} ArcAngle;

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
} StableCell;

/// A window of the other terrain, round some stable cells.
typedef struct {
    int first; // in the buffer of heights
    int columns;
    int rows;
    RiseScale scale;
    Footprint footprint;
} StablePatch;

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
