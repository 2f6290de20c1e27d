#pragma once

#include "backends/engines/orbits/timeline.h"

namespace tellurion {

/// Carries a few small bodies some days on from states that the caller has, by adaptive steps. A
/// Propagator goes from the start of a block to every date, which for a satellite is hundreds of
/// revolutions. The two agree within the error of integration, and not to the bit.
class Hopper {
public:
    static constexpr double mostDays = LongestAdaptiveDays;

    /// For all small bodies of `system`, which must outlive it, like `device` and `queue`.
    Hopper(Device &device, Queue &queue, const SolarSystem &system, double tolerance, Task &task);

    /// `states` are at one date, and none has ended.
    std::vector<BodyState> hop(std::span<const BodyState> states, Time to, Task &task);

private:
    Timeline m_timeline; ///< for its workspace alone
};

} // namespace tellurion
