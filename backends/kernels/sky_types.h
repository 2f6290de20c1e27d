// What the kernels of sky.cl take and give.
#pragma once

#include "core/sky/place_types.h"

/// A star or a body in a picture of the sky.
typedef struct {
    float x, y, z;   ///< metres, in the eye's own frame
    float magnitude; ///< not below SkyHidden if it is left out
} SkyVertex;

enum { SkyHidden = 1000 };

typedef struct {
    double axes[9]; ///< its x, y and z
    float limit;
    unsigned count;
    unsigned pitch;
    unsigned padding;
} SkyEye;

/// The time between two dates at which all states are known, with the fields that fall in it.
typedef struct {
    double origin[3]; ///< near the observer of every field
    double days;
    float sun[3];        ///< from the origin, halfway through
    float observerReach; ///< the farthest of those observers from the origin
    float widestRadius;  ///< of the fields, in radians
    unsigned fieldCount;
    unsigned bodyCount;
    unsigned pitch;
    unsigned massiveCount;
    unsigned capacity; ///< for candidates
} FieldWindow;

/// A massive body at the two ends of a window.
typedef struct {
    double before[6];
    double after[6];
    double gm;
} MassiveEnds;

/// A field in floats, to find candidates by. They are sorted by the centre's z.
typedef struct {
    float centre[3];
    float observer[3];  ///< from the window's origin
    float sine, cosine; ///< of its radius
    float fraction;     ///< of the window
    float limit;
    unsigned field;
} FieldProbe;

typedef struct {
    SkyObserver observer;
    double centre[3];
    double chord; ///< from the centre to the edge, on the unit sphere
    double fraction;
    double limit;
} FieldView;

enum FieldCounter { CandidateCount, EndedCount, FirstEnded, FieldCounters };

/// Beside one of these, a verdict has those of the body's flags that put its accuracy in doubt.
enum FieldVerdict {
    VerdictOutside = 0,
    VerdictInside = 1 << 16,
    VerdictUnsure = 1 << 17 ///< the body has to be integrated to the field's instant
};
