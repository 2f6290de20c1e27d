// What the host and the kernels that draw and light terrain pass to each other.
#pragma once

#include "backends/kernels/terrain_types.h"

enum {
    TILE_CELLS = PATCH_CELLS * TILE_PATCHES,
    TILE_SIDE = TILE_CELLS + 3,
    /// After a tile's samples come its tops, for squares of 4 to 256 cells: each the greatest
    /// height in its own square and in the next along both axes.
    TILE_TOPS = 64 * 64 + 32 * 32 + 16 * 16 + 8 * 8 + 4 * 4 + 2 * 2 + 1,
    TILE_FLOATS = TILE_SIDE * TILE_SIDE + TILE_TOPS,
    /// A shadow's ray reads a level until it is this many of its cells long.
    SHADOW_CELLS = 256,
    /// Triangles are numbered in fans of eight: those of 2×2 cells, or of a piece of rim or wall.
    FAN_SHIFT = 3,
    PATCH_FANS = PATCH_TRIANGLES >> FAN_SHIFT,
    RIM_FANS = 4 * PATCH_CELLS,
    MAP_CELLS = 32
};

/// Multiplies the depths of the surface that spans a void, so that it hides no true ground: 2^-64.
#define VOID_DEPTH_SCALE 5.42101086e-20F

typedef struct {
    int firstTile;
    int tilesX;
    float relief; ///< what shading multiplies slopes by
} PyramidLevel;

/// The pixels that are drawn, with y upwards, and a camera in the frame of one terrain. A point is
/// *seen* at (x, y, z) if it lies z units ahead and x/z and y/z pixels from the picture's middle.
typedef struct {
    int width;
    int height;
    int samples; ///< for each pixel: 1 or 4
    float left;  ///< the corner of the first pixel, from the picture's middle
    float bottom;
    float unitMetres; ///< near the distance to the ground, so that no product overflows
    float near;       ///< in those units
    float focalPixels;
    Float3 toSeen[3];
    Float3 pivot; ///< where rounding is least: the eye, or for a long lens the ground
    Float3 seenPivot;
} Viewport;

/// Finds a place on a terrain's lattice for a seen point. Three planes give homogeneous coordinates
/// in a table of (MAP_CELLS + 1)² columns and rows.
typedef struct {
    Plane toTable[3];
    int firstEntry;
    float stepMetres; ///< a fraction of the table's cell
    /// Of a cut: the columns and rows within which a finer terrain replaces the ground.
    float left;
    float right;
    float top;
    float bottom;
} LatticeMap;

typedef struct {
    int column;
    int row;
    float dx;
    float dy;
    float floorMetres;
} WallFoot;

enum { WALL_STANDS = 1, WALL_HAS_FLOOR = 2 };

/// A piece of wall from a floor up to the ground, and of that floor.
typedef struct {
    WallFoot start;
    WallFoot end;
    WallFoot centre;
    unsigned parts;
} WallPiece;

/// One terrain's share of a picture.
typedef struct {
    int terrain;
    int firstFan;
    int firstRimFan; ///< after those of every patch that its tiles could give
    int firstWallFan;
    int endFan;
    int firstCut;
    int cuts;
    float facing; ///< the sign of the area of the triangles that can show; 0 if all can
    int topLevel;
    float finestRange; ///< level L is read from 2^L times this distance
    int overviewLevel; ///< of the heights that span its voids; -1 if it has none
    int showsVoids;
    /// For each side that another terrain adjoins, how far a skirt hangs below the rim; else -1.
    float skirtMetres[SIDES];
    float skirtPixels; ///< that it reaches further, down and outwards, for the meshes' errors
} TerrainPart;

/// The pixels from (left, bottom) to (right, top) of a triangle too large for one lane.
typedef struct {
    Float3 corners[3];
    int triangle;
    int left;
    int right;
    int bottom;
    int top;
    int missing; ///< a bit for each corner that has no height of its own
} TriangleBlock;

enum { SHOWS_HEIGHT, SHOWS_SLOPE, SHOWS_ASPECT, SHOWS_LEVEL };

/// Vectors are in the frame of the LatticePlace that is lit. Heights are as drawn.
typedef struct {
    Float3 toSun;
    Float3 lampUp; ///< where a fixed light has its stated direction
    int isByDate;
    float sunRadius; ///< in radians
    float fill;      ///< on an airless body, light that falls only where the Sun does
    float night;     ///< the share of the sky's light that stays
    float lowest;    ///< of the ground beyond the terrain
    float highest;
    float lift;            ///< in cells: keeps the facets of smooth ground from shading each other
    float fullReliefRange; ///< nearer, shading returns to true slopes
    int skyLevels;
    int fades; ///< from one level into the next
    int shows;
} Lighting;

/// The words of a *fragment*: what a pixel shows of the ground. resources/shaders/terrain.comp
/// colours it. A *pair* is the upper halves of two floats.
enum {
    /// The near plane's distance over its own; in a void, times VOID_DEPTH_SCALE. 0 if no ground.
    FRAGMENT_DEPTH,
    FRAGMENT_COLUMN, ///< from the anchor
    FRAGMENT_ROW,
    FRAGMENT_CELLS_PER_X, ///< a pair: columns and rows for each pixel to the right
    FRAGMENT_CELLS_PER_Y,
    FRAGMENT_HEIGHT, ///< NaN in a void
    FRAGMENT_VALUE,  ///< below, 128 times what `shows` says; above, the height's change in a pixel
    FRAGMENT_LIGHT,  ///< the Sun's below and the sky's above, in units of 1 / LIGHT_SCALE
    /// From the lowest: 4 bits for its quarters of the pixel, 4 for those of other ground, and 8
    /// for the terrain. The upper half is at first that of a float, how much nearer that other
    /// ground is, and in the end says which of the 3×3 pixels shows it.
    FRAGMENT_COVER,
    FRAGMENT_WORDS
};

/// Pixels are numbered in bricks, so that neighbouring lanes read the same heights. A brick has the
/// first word of all its fragments, then the second, and so on.
enum { BRICK_WIDTH = 8, BRICK_HEIGHT = 4, BRICK_PIXELS = BRICK_WIDTH * BRICK_HEIGHT };

enum { LIGHT_SCALE = 16384 };
