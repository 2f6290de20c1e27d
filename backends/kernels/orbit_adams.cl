// Adams-Bashforth-Moulton: predict, evaluate, correct, evaluate (Hairer, Nørsett and Wanner,
// Solving Ordinary Differential Equations I, III.1). Step n keeps its velocity and acceleration in
// slot n modulo 16 of a ring in device memory. The CPU takes VECTOR_WIDTH bodies at a time.
#define BUILD_FOR_EACH_VECTOR_WIDTH
#define CORES_STAY_GLOBAL
#include "backends/kernels/orbits/adams_table.h"
#include "backends/kernels/orbits/fixed_step.h"

FUNCTION int slotPlane(int step)
{
    return 6 * (step & (AdamsSlots - 1));
}

FUNCTION void gravityAt(Perturbers perturbers, GLOBAL const StepEntry *RESTRICT row,
                        const Pack *position, const Pack *velocity, Pack *acceleration)
{
    const Pushes none = {0, 0, {0}};
    perturbers.corePairs = perturbers.morePairs = 0; // it has none, and so they need no code
    const StepRow whole = {(GLOBAL const StepCore *)row, row + EntriesBeforeSun};
    accelerationAt(perturbers, whole, &none, position, velocity, 1, acceleration);
}

/// Fills the slot of `step`, 0 or before, from states at that step. Row 0 is step 1 - AdamsSlots.
KERNEL(recordAdamsSlopes, GLOBAL const double *states, GLOBAL double *rings, uint pitch, uint count,
       GLOBAL const StepEntry *RESTRICT table, Perturbers perturbers, int step)
{
    FOR_EACH_ITEM (first, count) {
        if (first % PACK_WIDTH != 0)
            continue;
        Pack position[3];
        Pack velocity[3];
        Pack acceleration[3];
        loadVector(states, pitch, PlanePosition, first, position);
        loadVector(states, pitch, PlaneVelocity, first, velocity);
        gravityAt(perturbers, table + (AdamsSlots - 1 + step) * perturbers.rowEntries, position,
                  velocity, acceleration);
        storeVector(rings, pitch, slotPlane(step), first, velocity);
        storeVector(rings, pitch, slotPlane(step) + 3, first, acceleration);
    }
}

/// Takes one step from `state`, a position and a velocity. Returns the square of what the corrector
/// changed in the velocity.
FUNCTION Pack stepAdams(Perturbers perturbers, GLOBAL const StepEntry *RESTRICT row,
                        GLOBAL double *rings, uint pitch, uint first, int order, int step, double h,
                        Pack *state)
{
    Pack predicted[6];
    Pack corrected[6];
    UNROLL
    for (int c = 0; c < 6; ++c) {
        predicted[c] = packOf(0);
        corrected[c] = packOf(0);
    }
    for (int j = order - 1; j >= 0; --j) {
        const double predictor = adamsBashforth[order - 1][j];
        const double corrector = j + 1 < order ? adamsMoulton[order - 1][j + 1] : 0;
        UNROLL
        for (int c = 0; c < 6; ++c) {
            const Pack slope = loadPack(&STATE_AT(rings, pitch, slotPlane(step - j) + c, first));
            predicted[c] = predicted[c] + predictor * slope;
            corrected[c] = corrected[c] + corrector * slope;
        }
    }
    UNROLL
    for (int c = 0; c < 6; ++c)
        predicted[c] = state[c] + h * predicted[c];

    Pack acceleration[3];
    Pack change[3];
    gravityAt(perturbers, row, predicted, predicted + 3, acceleration);
    const double newest = adamsMoulton[order - 1][0];
    FOR_AXES (a) {
        state[a] = state[a] + h * (corrected[a] + newest * predicted[3 + a]);
        state[3 + a] = state[3 + a] + h * (corrected[3 + a] + newest * acceleration[a]);
        change[a] = state[3 + a] - predicted[3 + a];
    }
    gravityAt(perturbers, row, state, state + 3, acceleration);
    storeVector(rings, pitch, slotPlane(step + 1), first, state + 3);
    storeVector(rings, pitch, slotPlane(step + 1) + 3, first, acceleration);
    return dotPacks(change, change);
}

KERNEL(advanceAdams, GLOBAL double *states, GLOBAL double *rings, uint pitch, uint count,
       GLOBAL const StepEntry *RESTRICT table, Perturbers perturbers, int order, double stepDays,
       int firstStep, int endStep, double endClock)
{
    FOR_EACH_ITEM (first, count) {
        if (first % PACK_WIDTH != 0)
            continue;
        const uint members = membersWithFlags(states, pitch, first, BodyEnded, 0);
        Pack state[6];
        loadVector(states, pitch, PlanePosition, first, state);
        loadVector(states, pitch, PlaneVelocity, first, state + 3);
        uint accurate = members;
        for (int step = firstStep; step < endStep && members; ++step) {
            const Pack change =
                stepAdams(perturbers, table + (AdamsSlots + step) * perturbers.rowEntries, rings,
                          pitch, first, order, step, perturbers.direction * stepDays, state);
            accurate &= membersWithin(change, 1e-18 * dotPacks(state + 3, state + 3));
        }
        const uint finite =
            membersWithin(dotPacks(state, state) + dotPacks(state + 3, state + 3), packOf(1e300));
        // In this order, since PoCL 6.0 aborts while it compiles the other.
        changeFlags(states, pitch, first, members & ~accurate, 0, BodyStepTooLong);
        changeFlags(states, pitch, first, members & ~finite, 0, BodyLost);
        storeStates(states, pitch, first, members & finite, state, state + 3, endClock);
    }
}
