// What the host and the terrain's selection kernel pass to each other.
#pragma once

enum {
    PATCH_CELLS = 32,
    TILE_PATCHES = 8, ///< along a side
    PATCH_INDICES = PATCH_CELLS * PATCH_CELLS * 6,
    SIGHT_PLANES = 5,
    NODE_EMPTY = 1,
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

/// A camera and a terrain in the frame of the anchor, a lattice sample near the eye: metres east,
/// north and up from it, so that floats keep their precision where it shows.
typedef struct {
    int cellsX;
    int cellsY;
    int wraps;
    int anchorColumn;
    int anchorRow;
    float anchorHeight;
    float exaggeration;
    float stepX; ///< metres if flat, radians if curved
    float stepY;

    float radius; ///< from the body's centre to the anchor; 0 if flat
    float sinLatitude;
    float cosLatitude;
    float southPole; ///< latitudes from the anchor's
    float northPole;

    float cellDiagonal; ///< these three are for level 0
    float cellSag;
    float cellTwist;

    int isParallel;
    float eye[3];
    Plane depth; ///< 1 everywhere for a parallel projection
    Plane sight[SIGHT_PLANES];
    float horizonHaversine;
    float
        verticalGain; ///< the most that a step along the anchor's vertical moves a point on screen
    float cornerSecant; ///< the same for a step in any direction
    float limit;        ///< pixels over the focal length
} SplitView;

/// A tile that is on the GPU, and whose patches may be drawn.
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

/// One instance of the patch mesh.
typedef struct {
    unsigned columnAndLevel; ///< the level in the top byte
    unsigned rowAndStitches; ///< the sides that meet a coarser patch in the top byte
    int slot;
    int node;
} Patch;

/// GL's indirect draw command for one tile's patches, and the error that they reach.
typedef struct {
    unsigned indexCount;
    unsigned patchCount;
    unsigned firstIndex;
    unsigned baseVertex;
    unsigned firstPatch; ///< counted in Patches from the buffer's start
    float pixelError;
    unsigned unused[2];
} PatchDraw;
