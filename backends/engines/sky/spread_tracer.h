#pragma once

#include "backends/engines/orbits/propagator.h"
#include "core/sky/circumstances.h"

#include <map>
#include <memory>
#include <vector>

namespace tellurion {

/// Carries the covariances of a system's bodies to any date, linearly: it integrates two orbits
/// for each parameter, on the CPU. It keeps its place, so nearby dates are cheap.
/// One thread at a time. Failures throw Error or Cancelled.
class SpreadTracer {
public:
    SpreadTracer(std::shared_ptr<const SolarSystem> system, const Integration &integration);

    static bool hasCovariance(const SolarSystem &system, BodyIndex body);

    /// Empty if the body has no covariance, or one of those orbits has ended. A matrix that is no
    /// covariance gives a warning.
    Spread at(BodyIndex body, Time time, Task &task);

private:
    struct Neighbours {
        std::unique_ptr<Propagator> propagator; ///< of the pairs; null if there are none
        std::vector<double> sigmas;             ///< for each pair
    };

    Neighbours neighboursOf(BodyIndex body, Task &task);

    std::shared_ptr<const SolarSystem> m_system;
    Integration m_integration;
    std::shared_ptr<Device> m_cpu;
    std::unique_ptr<Queue> m_queue;
    std::map<std::size_t, Neighbours> m_neighbours; ///< by small body
};

} // namespace tellurion
