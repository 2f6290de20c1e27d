// What the orbit kernels and their engine agree on: the grid of time, and the massive bodies'
// tables. A clock is days from the system's epoch. Progress is a clock times the direction: days
// from the epoch, positive in the direction of integration. A leg is the span between two restarts.
#pragma once

/// The quiet tier's step in days, which sets the length of blocks and legs.
enum Pace {
    ShortStepDays = 2,
    PlainStepDays = 4, ///< only a grid, for a method that has no quiet tier
    LongStepDays = 8   ///< for bodies that stay far from the Sun
};

enum OrbitGrid {
    BlockSteps = 8,     ///< quiet steps; a body can leave the quiet tier at each block
    LeastLegDays = 512, ///< at each leg the rings restart, and a body can join the quiet tier
    LeastLegBlocks = 16,
    RingSize = 12,
    RingTerms = RingSize + 2,
    RingLead = 6,
    AdamsSlots = 16,
    NodeCount = 8,
    LongestAdaptiveDays = 32,
    TableLevels = 7, ///< adaptive steps of 32 days to half a day find the planets in a table
    TableRowsOfLongest = (1 << TableLevels) - 1, ///< that step, its halves, and so on
    DeepestLevel = 32,
    SegmentTerms = 10,
    LightPairsAtOnce = 4,
    CorePairs = 12,
    CoreRanks = 3,
    EntriesBeforeSun = CorePairs + 3
};

/// One body's non-gravitational acceleration, as NonGravitational has it.
typedef struct {
    double radial, transverse, normal; ///< A1, A2 and A3
    double alpha, r0, m, n, k;
    double delayDays;
    double areaToMass;
    unsigned body;
    unsigned padding;
} MarsdenForce;

/// One massive body. Kernels number them by rank: the Sun, and then from the heaviest down.
typedef struct {
    double gm;
    double radius;  ///< equatorial
    double stretch; ///< its surface is where r² + stretch z² = radius², with z along the pole
    double pole[3];
    double poleClock;    ///< when the pole is that
    double poleDrift[3]; ///< in a day; only the Earth's has one
    double index;        ///< in the Ephemeris
} MassiveBody;

/// What follows the bodies in a segment, each as if it were the position of one more rank.
enum ExtraRank {
    RankOfCommonPull,   ///< as in Segments
    RankOfHalfSunPull,  ///< half the Sun's acceleration
    RankOfSunPotential, ///< in x: the sum of GM / distance over the other bodies, at the Sun
    ExtraRanks
};

/// Describes a buffer of doubles: a MassiveBody for each rank, then the boundaries and coefficients
/// of Segments, with the extra ranks.
typedef struct {
    double direction;  ///< 1 into the future, -1 into the past
    double tableStart; ///< where the table of nodes begins, times the direction
    double quietDays;  ///< a Pace
    double relativity; ///< the Sun's GM over c², or 0
    double oblateness; ///< 1.5 J2 R² GM of the Earth
    int bodies;
    int heavy;      ///< the ranks under this pull in fp64 at fixed steps
    int corePairs;  ///< that hold the other bodies: a multiple of LightPairsAtOnce
    int morePairs;  ///< the same, for those that a StepCore has no room for
    int major;      ///< the ranks from this on hardly feel how an adaptive step converges
    int earth;      ///< its rank, or -1
    int rowEntries; ///< in a row of fixed steps
    int segments;
    int nodeRows; ///< in the table of nodes; 0 without one
    int legBlocks;
} Perturbers;

/// One massive body at one fixed step. A light one has no GM here.
typedef struct __attribute__((aligned(16))) {
    double axis[3];
    double gm;
} StepEntry;

/// The GM of a light body whose scale is 1.
#define LIGHT_GM 1e-12

/// Two light bodies at one fixed step. Each has a unit of length of its own, in which its pull is
/// that of LIGHT_GM. That spares a multiplication.
typedef struct __attribute__((aligned(16))) {
    float axis[3][2]; ///< heliocentric
    float scale[2];   ///< those units in an au: sqrt(LIGHT_GM / GM)
} LightPair;

/// How a row of fixed steps begins: all that the built-in system's forces need. The other ranks
/// follow, and then more LightPairs. Kernels point to a row by its Sun.
typedef struct {
    LightPair light[CorePairs];
    StepEntry commonPull;
    StepEntry halfSunPull; ///< with the potential at the Sun for its GM
    StepEntry sunVelocity;
    StepEntry ranks[CoreRanks];
} StepCore;

/// One massive body at the nodes of one adaptive step.
typedef struct __attribute__((aligned(16))) {
    double axis[3][NodeCount];
} NodeEntry;

/// The CPU fills a row of NodeEntries when a step first needs it. A uint for each row says how far
/// that is, in an array that follows the rows.
enum NodeRowState { RowEmpty, RowFilling, RowFilled };

/// The weights of a ring's terms in the state at some instant.
typedef struct {
    double days; ///< a step: that of the first sum in the velocity, and squared of the second in
                 ///< the position
    double firstSumInPosition;
    double position[RingSize]; ///< of the accelerations, from the newest back
    double velocity[RingSize];
} RingWeights;

/// A massive body whose approaches are wanted.
typedef struct {
    double stepTravel; ///< a bound on how far it moves in a quiet step
    int rank;
    int padding;
} Target;

typedef struct {
    double within;
    int targets; ///< 0 if nothing is searched for
    unsigned capacity;
} SearchLimits;

/// A least distance or an impact, as seen from the target.
typedef struct {
    double clock;
    double position[3];
    double velocity[3];
    int body; ///< -1 in a record that was withdrawn
    int target;
    int isImpact;
    int previous; ///< the record that the same lane made before in the same step, or -1
} ApproachRecord;

/// The uints in which the adaptive tier counts.
enum AdaptiveCounter {
    CounterQueued,
    CounterLongestSteps,
    CounterTaken,
    CounterRecords,
    CounterCount
};

typedef struct {
    double position[3];
    double velocity[3];
    double gm;
} CentralBody;
