// What the kernels of orbit_view.cl take and give.
#pragma once

#include "core/orbits/orbit_class.h"

/// A palette holds the ramp, then a colour for each class, then one for an unknown value.
enum PaletteEntry {
    PaletteRampSize = 256,
    PaletteUnknown = PaletteRampSize + OrbitClassCount,
    PaletteSize
};

enum DensitySize { DensityColumns = 320, DensityRows = 96 };

enum ClassSearch { BodiesPerClassSearch = 32 };

/// A pick is its distance in steps of the reach, above the body's index.
enum PickBits { PickIndexBits = 27, PickSteps = 31 };

typedef struct {
    float magnitude;
    unsigned isComet;
} BodyTraits;

typedef struct {
    float x, y, z; ///< metres, in the eye's own frame
    /// sRGB from the lowest byte up. The highest is its size: 0 if it is hidden, and odd in the
    /// sparse classes beyond the main belt, which a cloud weighs more.
    unsigned color;
} BodyVertex;

/// The bodies to read, and those of them to leave out.
typedef struct {
    double sun[6]; ///< its barycentric position and velocity
    float low[BodyQuantityCount];
    float high[BodyQuantityCount];
    float inverseGm;
    unsigned classes;
    unsigned limited; ///< a bit for each quantity whose range applies
    unsigned count;
    unsigned pitch;
    unsigned colorBy; ///< a BodyQuantity, or BodyQuantityCount for the class
    float colorLow;
    float colorScale; ///< ramp entries for each unit
    unsigned isAtSemiMajorAxis;
    unsigned padding;
} BodyFilter;

typedef struct {
    double positionAu[3];
    double axes[9]; ///< the eye's x, y and z, each one au long in metres
} BodyEye;

typedef struct {
    float lowAu, highAu;
    float highEccentricity, highInclination;
} DensityRange;
