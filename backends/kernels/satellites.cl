// Satellites by SGP4, each from its own epoch to one date.
#define BUILD_FOR_EACH_VECTOR_WIDTH

#include "backends/kernels/orbits/body_states.h"
#include "core/orbits/sgp4_motion.h"

/// `terms` and `deepTerms` are planes, padded to whole vectors. The first `deepCount` satellites
/// are in deep space. Satellite i is the body `places[i]` of `states`, and gets one of the two
/// sets of flags.
KERNEL(placeSatellites, GLOBAL const double *RESTRICT terms, uint termPitch, uint count,
       GLOBAL const double *RESTRICT deepTerms, uint deepPitch, uint deepCount,
       GLOBAL const uint *RESTRICT places, Sgp4Frame frame, double clock, uint fineFlags,
       uint lostFlags, GLOBAL double *RESTRICT states, uint pitch)
{
    FOR_EACH_ITEM (first, count) {
        if (first % REAL_WIDTH != 0)
            continue;
        const int isDeep = first < deepCount;
        const Terms own = {terms + first, termPitch};
        const Terms deep = {deepTerms + (isDeep ? first : 0), deepPitch};
        const Sgp4Answer answer =
            sgp4StateAfter(own, deep, isDeep, (frame.daysTt - termOf(own, TermEpochDays)) * 1440.0);

        Real state[6];
        UNROLL
        for (int k = 0; k < 6; ++k) {
            const int from = k - k % 3;
            const Real turned = frame.axes[k % 3] * answer.state[from]
                                + frame.axes[3 + k % 3] * answer.state[from + 1]
                                + frame.axes[6 + k % 3] * answer.state[from + 2];
            state[k] = frame.earth[k]
                       + (answer.failure == 0.0 ? turned * (k < 3 ? 1.0 : 1440.0) : REAL_OF(0.0));
        }
        for (uint i = 0; i < REAL_WIDTH && first + i < count; ++i) {
            const uint body = places[first + i];
            UNROLL
            for (int k = 0; k < 6; ++k)
                STATE_AT(states, pitch, PlanePosition + k, body) = REAL_AT(state[k], i);
            STATE_AT(states, pitch, PlaneClock, body) = clock;
            FLAGS_AT(states, pitch, body) = REAL_AT(answer.failure, i) == 0 ? fineFlags : lostFlags;
        }
    }
}
