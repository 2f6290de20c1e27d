#pragma once

#include "backends/engines/orbits/perturber_tables.h"
#include "backends/engines/orbits/propagator.h"

#include <functional>

namespace tellurion {

/// Carries bodies, each from its own clock, by adaptive steps. Clocks are days from the system's
/// epoch, and the tables must cover them.
class AdaptiveTier {
public:
    AdaptiveTier(Device &device, Queue &queue, const SolarSystem &system, double tolerance);

    /// Brings to `end` every body that has not reached it, going in `direction`.
    void advance(StateBuffer &states, const PerturberTables &tables, double direction, double end,
                 Task &task);

    /// Appends the approaches between `start`, where all bodies are, and `end`. Spoils `states`.
    void search(StateBuffer &states, const PerturberTables &tables, double start, double end,
                const ApproachSearch &search, std::vector<Approach> &found, Task &task);

    double bodyDays() const { return m_bodyDays; }
    std::size_t bytes() const;

private:
    /// Queues the late bodies and calls `launch` with a number of tries for each and their
    /// count, until none is left.
    void whileAnyIsLate(StateBuffer &states, double direction, double end,
                        const std::function<void(int, std::uint32_t)> &launch);

    Device &m_device;
    Queue &m_queue;
    const SolarSystem &m_system;
    double m_tolerance;
    std::unique_ptr<Buffer> m_bodyQueue;
    std::unique_ptr<Buffer> m_counters;
    std::unique_ptr<Buffer> m_forces;
    std::unique_ptr<Buffer> m_records;
    double m_bodyDays = 0;
};

} // namespace tellurion
