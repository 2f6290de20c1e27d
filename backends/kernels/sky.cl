// Small bodies in an observer's sky: all of them for a picture, or those in the fields of a survey.
//
// Fields are searched a window of time at once, from the states at its two ends. findCandidates
// pairs each body with the fields that a bound on its path can reach. placeCandidates interpolates
// the body to each field's instant, and says where that cannot be trusted.

#include "backends/kernels/orbits/body_states.h"
#include "backends/kernels/orbits/kepler.h"
#include "backends/kernels/sky_types.h"
#include "core/sky/place.h"

FUNCTION void loadBody(GLOBAL const double *states, uint pitch, uint body, double *state)
{
    UNROLL
    for (int k = 0; k < 6; ++k)
        state[k] = STATE_AT(states, pitch, PlanePosition + k, body);
}

KERNEL(placeSkyBodies, GLOBAL const double *states, GLOBAL const SkyBrightness *brightness,
       SkyObserver observer, SkyEye eye, GLOBAL SkyVertex *vertices)
{
    FOR_EACH_ITEM (body, eye.count) {
        double state[6];
        loadBody(states, eye.pitch, body, state);
        const LightPath path = lightPathOf(state, &observer);
        const float magnitude =
            magnitudeOf(brightness[body], &path, (float)angleBetween(path.fromSun, path.offset));
        const int hasEnded = FLAGS_AT(states, eye.pitch, body) & BodyEnded;
        const double metres = path.distance * 149597870700.0;
        double apparent[3];
        aberrate(path.offset, observer.state + 3, apparent);
        SkyVertex vertex;
        vertex.x = (float)(metres * dot3(apparent, eye.axes));
        vertex.y = (float)(metres * dot3(apparent, eye.axes + 3));
        vertex.z = (float)(metres * dot3(apparent, eye.axes + 6));
        vertex.magnitude = magnitude <= eye.limit && !hasEnded ? magnitude : (float)SkyHidden;
        vertices[body] = vertex;
    }
}

FUNCTION float dot3f(const float *a, const float *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

FUNCTION float crossLength(const float *a, const float *b)
{
    const float normal[3] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                             a[0] * b[1] - a[1] * b[0]};
    return sqrt(dot3f(normal, normal));
}

/// A body's way through a window. Wherever it is seen, it is within `slack` of a point that moves
/// evenly along the chord.
typedef struct {
    float middle[3]; ///< from the window's origin
    float chord[3];
    float slack;
} Sweep;

FUNCTION Sweep sweepOf(const double *before, const double *after, const FieldWindow *window)
{
    Sweep sweep;
    float early[3];
    float late[3];
    for (int k = 0; k < 3; ++k) {
        const double chord = after[k] - before[k];
        sweep.middle[k] = (float)(before[k] + 0.5 * chord - window->origin[k]);
        sweep.chord[k] = (float)chord;
        early[k] = (float)(before[3 + k] * window->days - chord);
        late[k] = (float)(after[3 + k] * window->days - chord);
    }
    // A steady pull takes a body a quarter of this from the chord, a flyby half, and a turn about
    // the Sun three quarters.
    const float swerve = sqrt(max(dot3f(early, early), dot3f(late, late)));
    const float length = sqrt(dot3f(sweep.chord, sweep.chord)) + 2 * swerve;
    const float farthest = sqrt(dot3f(sweep.middle, sweep.middle)) + length + window->observerReach;
    const float lightTime = farthest * (float)lightDaysPerAu;
    sweep.slack = 2 * swerve + 1.5f * lightTime * length / (float)window->days + 2e-6f * farthest;
    return sweep;
}

FUNCTION int canBeInField(const Sweep *sweep, SkyBrightness brightness, const FieldProbe *probe,
                          const FieldWindow *window)
{
    float offset[3];
    float fromSun[3];
    for (int k = 0; k < 3; ++k) {
        const float place = sweep->middle[k] + (probe->fraction - 0.5f) * sweep->chord[k];
        offset[k] = place - probe->observer[k];
        fromSun[k] = place - window->sun[k];
    }
    const float beyondEdge = crossLength(offset, probe->centre) * probe->cosine
                             - dot3f(offset, probe->centre) * probe->sine;
    if (beyondEdge > sweep->slack)
        return 0;
    const float observerAu = sqrt(dot3f(offset, offset));
    const float sunAu = sqrt(dot3f(fromSun, fromSun));
    if (brightness.law != LawAsteroid || sweep->slack > 0.01f * min(observerAu, sunAu))
        return 1;
    // Each distance is known to 1%, and so the phase to 0.02.
    const float phase = atan2(crossLength(fromSun, offset), dot3f(fromSun, offset));
    return !(asteroidMagnitude(brightness, sunAu, observerAu, max(phase - 0.021f, 0.0f)) - 0.05f
             > probe->limit);
}

FUNCTION uint firstProbeAbove(GLOBAL const FieldProbe *probes, uint count, float z)
{
    uint low = 0;
    while (low < count) {
        const uint middle = (low + count) / 2;
        if (probes[middle].centre[2] < z)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/// A candidate is its field's index above its body's. They come in any order, and are incomplete if
/// their count ends above the capacity.
KERNEL(findCandidates, GLOBAL const double *statesBefore, GLOBAL const double *statesAfter,
       GLOBAL const SkyBrightness *brightness, GLOBAL const FieldProbe *probes, FieldWindow window,
       GLOBAL uint *counters, GLOBAL ulong *candidates)
{
    FOR_EACH_ITEM (body, window.bodyCount) {
        const int endedEnds = ((FLAGS_AT(statesBefore, window.pitch, body) & BodyEnded) != 0)
                              + ((FLAGS_AT(statesAfter, window.pitch, body) & BodyEnded) != 0);
        // The ends of a window say nothing of where a given body is between them.
        const int isGiven = ((FLAGS_AT(statesBefore, window.pitch, body)
                              | FLAGS_AT(statesAfter, window.pitch, body))
                             & (BodyGiven | BodyBeyondTrack))
                            != 0;
        const int isBounded = endedEnds == 0 && !isGiven;
        if (endedEnds > 0 && !isGiven) {
            atomicAddUint(counters + EndedCount, 1U);
            atomicMinUint(counters + FirstEnded, body);
        }
        // One that rises from the ground may fall again within the window.
        if (endedEnds == 2 && !isGiven
            && STATE_AT(statesBefore, window.pitch, PlaneClock, body)
                   == STATE_AT(statesAfter, window.pitch, PlaneClock, body))
            continue;
        double before[6];
        double after[6];
        loadBody(statesBefore, window.pitch, body, before);
        loadBody(statesAfter, window.pitch, body, after);
        const Sweep sweep = sweepOf(before, after, &window);

        // No field whose centre is outside this cone can hold the body.
        const float distance = sqrt(dot3f(sweep.middle, sweep.middle));
        const float reach =
            0.5f * sqrt(dot3f(sweep.chord, sweep.chord)) + sweep.slack + window.observerReach;
        const float cone = reach < 0.99f * distance && isBounded
                               ? asin(reach / distance) + window.widestRadius
                               : 4.0f;
        const float cosine = cos(cone);
        const float z = sweep.middle[2] / distance;
        const float turn = sin(cone) * hypot(sweep.middle[0], sweep.middle[1]) / distance;
        const int isWhole = cone > 3.0f;
        const float lowest = isWhole || -z > cosine ? -2.0f : z * cosine - turn - 1e-5f;
        const float highest = isWhole || z > cosine ? 2.0f : z * cosine + turn + 1e-5f;
        const float least = (cosine - 1e-5f) * distance;

        for (uint i = firstProbeAbove(probes, window.fieldCount, lowest);
             i < window.fieldCount && probes[i].centre[2] <= highest; ++i) {
            const float centre[3] = {probes[i].centre[0], probes[i].centre[1], probes[i].centre[2]};
            if (!isWhole && dot3f(centre, sweep.middle) < least)
                continue;
            const FieldProbe probe = probes[i];
            if (isBounded && !canBeInField(&sweep, brightness[body], &probe, &window))
                continue;
            const uint slot = atomicAddUint(counters + CandidateCount, 1U);
            if (slot >= window.capacity)
                break;
            candidates[slot] = (ulong)probe.field << 32 | body;
        }
    }
}

FUNCTION void driftAboutSun(double gm, double days, double *state)
{
    driftOnConic(gm, 2 * gm / sqrt(dot3(state, state)) - dot3(state + 3, state + 3), days, state,
                 state + 3);
}

/// The state about the Sun within a window: the Kepler orbit of its start, and a cubic for what the
/// planets add. Returns the size of that addition at the window's end.
FUNCTION double interpolateBody(const double *before, const double *after,
                                GLOBAL const MassiveEnds *sun, double days, double f, double *state)
{
    double miss[6];
    for (int k = 0; k < 6; ++k)
        state[k] = miss[k] = before[k] - sun->before[k];
    driftAboutSun(sun->gm, days, miss);
    driftAboutSun(sun->gm, f * days, state);
    for (int k = 0; k < 6; ++k)
        miss[k] = after[k] - sun->after[k] - miss[k];
    for (int k = 0; k < 3; ++k) {
        state[k] += f * f * ((3 - 2 * f) * miss[k] + (f - 1) * days * miss[3 + k]);
        state[3 + k] += f * (6 * (1 - f) / days * miss[k] + (3 * f - 2) * miss[3 + k]);
    }
    return sqrt(dot3(miss, miss)) + days * sqrt(dot3(miss + 3, miss + 3));
}

/// How far that cubic may be off, in au: h^4 / 384 times the fourth derivative, which a pull `a`
/// that turns at the rate `w` bounds by 6 a w^2. The Sun only turns what the others have added.
FUNCTION float interpolationError(const double *before, const double *after, float added,
                                  GLOBAL const MassiveEnds *massive, const FieldWindow *window)
{
    const float days = (float)window->days;
    float error = 0;
    for (uint other = 0; other < window->massiveCount; ++other) {
        float start[3];
        float chord[3];
        float early[3];
        float late[3];
        for (int k = 0; k < 3; ++k) {
            start[k] = (float)(before[k] - massive[other].before[k]);
            chord[k] = (float)(after[k] - massive[other].after[k]) - start[k];
            early[k] = (float)(before[3 + k] - massive[other].before[3 + k]) * days - chord[k];
            late[k] = (float)(after[3 + k] - massive[other].after[3 + k]) * days - chord[k];
        }
        const float along =
            min(max(-dot3f(start, chord) / (dot3f(chord, chord) + 1e-30f), 0.0f), 1.0f);
        for (int k = 0; k < 3; ++k)
            start[k] += along * chord[k];
        const float swerve = sqrt(max(dot3f(early, early), dot3f(late, late)));
        const float nearest = sqrt(dot3f(start, start)) - 2 * swerve;
        if (!(nearest > 1e-6f))
            return 1e20f;
        const float fall = (float)massive[other].gm * days * days / (nearest * nearest);
        const float turn = (sqrt(dot3f(chord, chord)) + swerve) / nearest;
        error += (other == 0 ? 10 * added : fall) * (turn * turn + fall / nearest) / 64;
    }
    return error;
}

KERNEL(placeCandidates, GLOBAL const double *statesBefore, GLOBAL const double *statesAfter,
       GLOBAL const SkyBrightness *brightness, GLOBAL const MassiveEnds *massive,
       GLOBAL const FieldView *views, FieldWindow window, GLOBAL const ulong *candidates,
       uint count, GLOBAL uint *verdicts, GLOBAL SkyFigures *figures)
{
    const double mostErrorRadians = 5e-9; // a milliarcsecond
    FOR_EACH_ITEM (i, count) {
        const uint body = (uint)candidates[i];
        const FieldView view = views[candidates[i] >> 32];
        const uint flags =
            FLAGS_AT(statesBefore, window.pitch, body) | FLAGS_AT(statesAfter, window.pitch, body);
        verdicts[i] = VerdictUnsure;
        if (flags & (BodyEnded | BodyGiven | BodyBeyondTrack))
            continue;
        double before[6];
        double after[6];
        double state[6];
        loadBody(statesBefore, window.pitch, body, before);
        loadBody(statesAfter, window.pitch, body, after);
        const double added =
            interpolateBody(before, after, massive, window.days, view.fraction, state);
        for (int k = 0; k < 6; ++k)
            state[k] += view.observer.sun[k];
        const LightPath path = lightPathOf(state, &view.observer);
        const double error =
            interpolationError(before, after, (float)added, massive, &window) / path.distance;
        const int isSure = error < mostErrorRadians;
        const double doubt = isSure ? 0 : 30 * error;

        double apart[3];
        for (int k = 0; k < 3; ++k)
            apart[k] = path.offset[k] / path.distance - view.centre[k];
        if (sqrt(dot3(apart, apart)) > view.chord + doubt) {
            verdicts[i] = VerdictOutside;
            continue;
        }
        const SkyFigures seen = figuresOf(&path, brightness[body], &view.observer);
        figures[i] = seen;
        if (doubt < 1e-3 && seen.magnitude > view.limit + 1e3 * doubt)
            verdicts[i] = VerdictOutside;
        else if (isSure)
            verdicts[i] = VerdictInside | (flags & (BodyStepTooLong | BodyFromOutside));
    }
}
