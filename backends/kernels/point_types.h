// What the kernels of points and their engines pass to each other. Every field has 32 bits.
#pragma once

// NOLINTBEGIN(modernize-use-using, modernize-avoid-c-arrays): OpenCL C reads this too

enum { BIN_MEAN, BIN_MEDIAN, BIN_MIN, BIN_MAX, BIN_COUNT };
enum { BIN_WORDS = 4, MOST_POINT_BREAKS = 32 };

/// On the datum, in metres from the centre of its chunk, and its height.
typedef struct __attribute__((aligned(16))) {
    float x;
    float y;
    float z;
    float height;
} CloudPoint;

/// Some points of one chunk, which one group draws.
typedef struct {
    unsigned first;
    unsigned count;
    float seen[3];   // the chunk's centre: to the right, up and ahead of the eye
    float behind;    // how far that is from the far end of the cloud
    float centre[3]; // the same in the world
    float spacing;   // between its points, in metres
} PointRun;

typedef struct {
    float axes[9]; // right, up and ahead, in the world
    float middle[2];
    float focal;
    float nearest;
    float exaggeration;
    float polarScale; // turns a place on a body into its vertical; 0 on flat ground
    int corner[2];    // of the pixels, in the picture
    int size[2];
    float leastDiameter;
    float mostDiameter;
} PointView;

typedef struct {
    float low;
    float colorsPerUnit;
    int isLog;
    int breakCount; // with any, a value's colour is the number of them that it reaches
    float breaks[MOST_POINT_BREAKS];
} PointScale;

// NOLINTEND(modernize-use-using, modernize-avoid-c-arrays)
