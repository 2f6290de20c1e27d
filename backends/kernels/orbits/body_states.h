// The layout of a StateBuffer: seven planes of `pitch` doubles, then one of uint flags.
// States are barycentric, on ICRF axes, in au and au/day.
#pragma once

enum StatePlane {
    PlanePosition = 0, ///< x, y and z
    PlaneVelocity = 3,
    PlaneClock = 6, ///< the date of the state, in days from the buffer's epoch
    PlaneFlags = 7
};

enum BodyFlag {
    BodyImpact = 1,       ///< it struck the massive body in the flags' upper half
    BodyLost = 2,         ///< its state stopped being finite, or no step was short enough
    BodyQuiet = 4,        ///< in the multistep tier
    BodyFromOutside = 8,  ///< brought in on its Kepler orbit
    BodyStepTooLong = 16, ///< a fixed step has lost accuracy
    BodyNonGravitational = 32,
    /// It stays at its own epoch until integration, going that way, gets there. Only in a Timeline.
    BodyWaitsToGoOn = 64,
    BodyWaitsToGoBack = 128,
    BodyWaits = BodyWaitsToGoOn | BodyWaitsToGoBack,
    BodyEnded = BodyImpact | BodyLost | BodyWaits, ///< it is not to be moved or drawn
    BodyLevelShift = 8, ///< six bits: its adaptive step is 32 days / 2^level
    BodyLevelMask = 63,
    BodyBeyondTrack = 1 << 14, ///< integrated from an end of its track
    BodyGiven = 1 << 15, ///< not integrated at this date; the bits of the level hold its BodyStatus
    BodyStruckShift = 16,
    /// Only in a buffer of scouts, which are copies of quiet bodies that search for approaches: the
    /// block of the leg before which the scout stops, or 0 if the body has none.
    BodyScoutEndShift = 26
};

/// Element `body` of a plane.
#define STATE_AT(states, pitch, plane, body) (states)[(ulong)(plane) * (pitch) + (body)]
#define FLAGS_AT(states, pitch, body)                                                              \
    ((GLOBAL uint *)((states) + (ulong)PlaneFlags * (pitch)))[body]
