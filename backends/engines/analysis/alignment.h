#pragma once

#include "backends/engines/analysis/change_statistics.h"

namespace tellurion {

class ResamplingPlanner;

/// How another terrain fits the base on a sample of the stable ground: all of it, up to about
/// half a million cells, and else patches that are spread over it.
struct ShiftFit {
    enum class Outcome {
        Settled,
        Unsettled,
        TooEven ///< the slopes do not face enough ways, so only `up` is found
    };

    std::size_t cells = 0; ///< with a height on both
    Shift shift;
    Outcome outcome = Outcome::TooEven;
    RobustSpread before; ///< of the differences
    RobustSpread after;
    /// The NMAD on sloping ground after the shift, over that before.
    double spreadRatio = 1;
};

/// Finds the shift that is to be added to `other`, by Nuth and Kääb's (2011) relation and
/// iteratively reweighted least squares. The planner is left with no shift.
ShiftFit fitShift(const Analysis &analysis, const ChangeGround &ground, const Terrain &other,
                  ResamplingPlanner &planner);

} // namespace tellurion
