// What the kernels of Monte Carlo and their engine agree on.
#pragma once

/// In the order of Covariance::Kind.
enum CloneKind { CloneCometary, CloneKeplerian, CloneEquinoctial, CloneCartesian };

enum CloneSizes {
    CloneParameters = 16, ///< six elements, and the ten numbers of a MarsdenForce
    CloneDraws = 16,
    TallyRun = 64,     ///< the records that one lane adds up, one after another
    DistanceBits = 48, ///< of a distance in a PassTally
    FractionBits = 30  ///< of a speed in au/day, or of a day
};

/// A clone is nominal + factor z, with z standard normal.
typedef struct {
    double nominal[CloneParameters];
    double factor[CloneDraws][CloneParameters];
    double cosineOfObliquity;
    double sineOfObliquity;
    int kind;
    int draws;
    int hasForce;
    unsigned seed;
} CloneModel;

/// Some passes of one target on one day. Sums are of whole numbers, so their order does not matter.
typedef struct {
    int target;
    int day; ///< the clock, rounded down
    unsigned passes;
    unsigned impacts;
    unsigned long unbound;
    unsigned long least;
    unsigned long distances;
    unsigned long squares[3]; ///< of a distance's two halves: low², low high and high²
    unsigned long speeds;     ///< at infinity, of the unbound
    unsigned long times;      ///< since the day began
} PassTally;

typedef struct {
    double firstClock;
    double lastClock;
    double unitsPerAu;
    int keptBodies; ///< the records of bodies under this are kept, and so are all impacts
    int padding;
} TallyRules;

/// From CloneStruck on, there is one for each massive body.
enum CloneCounter { CloneTallies, CloneKept, CloneLost, CloneStruck };
