// What the orbit kernels and their engine agree on: the grid of time, and the massive bodies'
// tables. A clock is days from the system's epoch. Progress is a clock times the direction: days
// from the epoch, positive in the direction of integration. A leg is the span between two restarts.
#pragma once

enum OrbitGrid {
    BlockDays = 32, ///< the longest adaptive step; a body can leave the quiet tier at each block
    LegBlocks = 16, ///< at each leg the rings restart, and a body can join the quiet tier
    QuietStepDays = 4,
    RingSize = 12,
    RingTerms = RingSize + 2,
    RingLead = 6,
    AdamsSlots = 16,
    NodeCount = 8,
    TableLevels = 7, ///< adaptive steps of 32 days to half a day find the planets in a table
    StepsInTableBlock = (1 << TableLevels) - 1,
    DeepestLevel = 32,
    SegmentTerms = 10
};

/// One body's non-gravitational acceleration, as NonGravitational has it.
typedef struct {
    double radial, transverse, normal; ///< A1, A2 and A3
    double alpha, r0, m, n, k;
    double delayDays;
    unsigned body;
    unsigned padding;
} MarsdenForce;

/// Describes a buffer of doubles: each massive body's GM, then each one's radius, then the
/// boundaries and coefficients of Segments.
typedef struct {
    double direction;  ///< 1 into the future, -1 into the past
    double tableStart; ///< where the table of nodes begins, times the direction
    double relativity; ///< the Sun's GM over c², or 0
    double oblateness; ///< 1.5 J2 R² GM of the Earth
    double pole[3];
    int bodies;
    int earth; ///< -1 if there is none
    int segments;
    int hasNodeTable;
} Perturbers;

/// One massive body at one fixed step. After the last body comes one that holds the Sun's velocity.
typedef struct __attribute__((aligned(16))) {
    double axis[3];
    double gm;
} StepEntry;

/// One massive body at the nodes of one adaptive step.
typedef struct __attribute__((aligned(16))) {
    double axis[3][NodeCount];
} NodeEntry;

/// The weights of a ring's terms in the state at some instant.
typedef struct {
    double position[RingTerms];
    double velocity[RingTerms];
} RingWeights;

typedef struct {
    double clock;
    double distance;
    double speed;
    int body;
    int isImpact;
} ApproachRecord;

typedef struct {
    double position[3];
    double velocity[3];
    double gm;
} CentralBody;
