// What the host and the kernels that place and select a terrain's patches pass to each other.
#pragma once

enum {
    PATCH_CELLS = 32,
    TILE_PATCHES = 8, ///< along a side
    TILE_NODES = TILE_PATCHES * TILE_PATCHES,
    PATCH_TRIANGLES = PATCH_CELLS * PATCH_CELLS * 2,
    SIGHT_PLANES = 5, ///< the picture's four sides, and a globe's horizon
    NODE_GAP = 2
};

/// Bits for the sides of a patch or a tile, in the order west, east, north, south.
enum { SIDES = 4, FIRST_CHILD_BIT = 4 };

/// TerrainNode, as kernels see it.
typedef struct {
    float low;
    float high;
    float error;
    unsigned flags;
} QuadNode;

typedef struct {
    float x;
    float y;
    float z;
    float offset;
} Plane;

typedef struct {
    float x;
    float y;
    float z;
} Float3;

/// Where a terrain's lattice lies, in metres from a place on its datum near the eye, with z up.
/// A flat one is a parallelogram. A curved one is a bicubic through knots, which are the true
/// positions of every 2^knotShift-th sample, from one before the first to two beyond the last.
typedef struct {
    int cellsX;
    int cellsY;
    int wraps;
    int anchorColumn; ///< the sample nearest the eye, from which floats count cells
    int anchorRow;
    float exaggeration;
    float lowestDrawn; ///< keeps an exaggerated trench this side of the body's centre

    float stepX; ///< if flat
    float stepY;
    float shear; ///< of x, for each row

    int isCurved;
    int knotShift;
    int knotsX;
    int knotsY;
    int firstRowIsPole;
    int lastRowIsPole;
    Float3 firstPole;
    Float3 lastPole;
    Float3 toVertical[3];  ///< the rows of a matrix: the vertical at p is along z + this times p
    Float3 pole;           ///< the body's axis, or the map's north
    float curvature;       ///< of the datum at the anchor
    float narrowestColumn; ///< that slopes are taken over on a globe; negative if rows run north

    // Bounds for level 0, over the whole lattice and all drawn heights.
    float mostCurvature;
    float cellDiagonal;
    float cellSag;
    float residual; ///< from the bicubic to the true position
} LatticePlace;

/// A camera in the frame of a terrain's LatticePlace.
typedef struct {
    LatticePlace place;
    float eye[3];
    Plane depth;
    Plane sight[SIGHT_PLANES];
    /// The most that a step along z moves a point on the screen, and a step in any direction.
    float verticalGain;
    float cornerSecant;
    float limit; ///< pixels over the focal length
} SplitView;

/// A tile that is on the device, and whose patches may be drawn.
typedef struct {
    int level;
    int x;
    int y;
    int slot;
    int firstNode; ///< of its level
    int nodesX;
    int nodesY;
    unsigned blocked; ///< a bit for each neighbour, then each child, that is needed but not ready
} CandidateTile;

/// A node that is drawn.
typedef struct {
    unsigned columnAndLevel; ///< the level in the top byte
    unsigned rowAndStitches; ///< the sides that meet a coarser patch in the top byte
    int slot;
    int node;
} Patch;

/// The nodes of one tile that are drawn, and the error that they reach.
typedef struct {
    unsigned count;
    float pixelError;
    Patch patches[TILE_NODES];
} TilePatches;
