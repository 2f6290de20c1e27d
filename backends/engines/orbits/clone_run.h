#pragma once

#include "backends/device.h"
#include "core/orbits/approach.h"
#include "core/orbits/pass_sums.h"

#include <functional>

namespace tellurion {

/// The clones of one orbit to follow.
struct CloneRun {
    QString name;
    Covariance covariance;
    std::uint32_t clones = 1;
    std::uint32_t seed = 1;
    ApproachSearch search = {};
    double tolerance = 1;         ///< as Integration has it
    std::uint32_t keptClones = 1; ///< every approach of the first so many is wanted
    std::uint32_t batchSize = 0;  ///< by default what suits the device
};

struct CloneOutcome {
    /// By massive body, and by whole days from the covariance's epoch. Impacts on the way from that
    /// epoch to the span are among them.
    std::map<std::size_t, std::map<int, PassSums>> passes;
    std::uint64_t lost = 0;
    /// The impacts on each massive body that is no target.
    std::map<std::size_t, std::uint64_t> otherImpacts;
};

/// Takes a batch's impacts and the approaches of its kept clones, by clone and then by time. Each
/// `body` is the number of a clone.
using KeptApproaches = std::function<void(std::span<const Approach>)>;

/// Draws, integrates and adds up a batch at a time. The batches change no result. Throws Error or
/// Cancelled.
CloneOutcome followClones(Device &device, const Ephemeris &ephemeris, const CloneRun &run,
                          const KeptApproaches &keep, Task &task);

} // namespace tellurion
