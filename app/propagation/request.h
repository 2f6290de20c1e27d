#pragma once

#include "backends/engines/orbits/propagator.h"

namespace tellurion {

class Invocation;

/// What `propagate` was asked for, with its files loaded and its names resolved.
struct PropagationRequest {
    /// Holds only the small bodies that are needed. Every index here is into it.
    std::shared_ptr<const SolarSystem> system;
    Integration integration;
    std::vector<std::size_t> written;
    std::optional<std::size_t> center; ///< empty for the barycentre
    bool withElements = false;
    int part = 0;
    int partCount = 1;

    Time from;
    Time to;
    std::optional<double> everyDays;
    std::optional<ApproachSearch> search;

    std::int64_t dateCount() const;
    /// From `from` in steps of everyDays, and last of all `to`.
    Time date(std::int64_t index) const;
};

/// Throws UsageError before it reads any file, as far as it can.
PropagationRequest readPropagationRequest(Invocation &invocation);

} // namespace tellurion
