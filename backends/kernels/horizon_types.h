// What the kernels of horizon.cl and their engines pass to each other. Every field has 32 bits.
// Places and directions are in the axes of a SightFrame.
#pragma once

// NOLINTBEGIN(modernize-use-using, modernize-avoid-c-arrays): OpenCL C reads this too

enum {
    HORIZON_LEVELS = 10,
    HORIZON_BINS = 360,       // of azimuth, in a table of horizons
    HORIZON_RAYS_PER_ITEM = 8 // of traceHorizons
};

/// A grid of heights that lines of sight cross between two distances. The first ring is a window of
/// the terrain's own grid. The others lie in the frame's plane, with rows that run north.
typedef struct {
    int first; // in the buffer of heights
    int columns;
    int rows;
    int topLevel;
    // Top (i, j) of a level is the greatest height from sample (i, j) × 2^level, over twice that.
    int firstTop[HORIZON_LEVELS];
    float column; // of the plane's origin; in the first ring, of the first observer
    float row;
    float cellsPerMetre;
    float nearMetres;
    float farMetres;
    float highest;
} HorizonRing;

/// A place among the observers. Those between such places interpolate.
typedef struct {
    float x; // in the frame's plane
    float y;
    float upX; // the vertical, scaled so that its z is 1
    float upY;
    float columnsPerX; // of the terrain, for a metre along the observer's own level axes
    float rowsPerX;
    float columnsPerY;
    float rowsPerY;
} HorizonNode;

/// A batch of a block of observers, whose own heights start the buffer of heights.
typedef struct {
    int firstCell;
    int cells;
    int columns;
    int nodeColumns;
    int nodeRows;
    float nodesPerColumn;
    float nodesPerRow;
    int rings;
    float curvature;
    float lowest;
    float mastMetres;
} HorizonSetup;

/// A level unit vector, and the slopes between which the horizon is wanted exactly.
typedef struct {
    float x;
    float y;
    float floor;
    float ceiling;
} HorizonBearing;

/// A body, as seen from the centre of the frame's sphere.
typedef struct {
    float x;
    float y;
    float z;
    float nearness; // the sphere's radius over the body's distance
} HorizonTarget;

// NOLINTEND(modernize-use-using, modernize-avoid-c-arrays)
