#pragma once

#include "backends/engines/orbits/approach_recorder.h"

namespace tellurion {

/// A MarsdenForce for each body that has one, in their order.
struct ForceRows {
    ForceRows(Device &device, std::size_t count);

    std::unique_ptr<Buffer> buffer;
    int count;
};

/// Carries bodies, each from its own clock, by adaptive steps. Clocks are days from the epoch of
/// the states, and the tables must cover them.
class AdaptiveTier {
public:
    AdaptiveTier(Device &device, Queue &queue, std::size_t count, const ForceRows &forces,
                 double tolerance);

    /// Brings to `end` every body that has not reached it, going in `direction`. That includes
    /// those that wait for an epoch on the way.
    void advance(StateBuffer &states, const PerturberTables &tables, double direction, double end,
                 Task &task, ApproachRecorder *recorder = nullptr);
    /// Brings each of the recorder's scouts to its own end.
    void advanceScouts(const PerturberTables &tables, ApproachRecorder &recorder, Task &task);

    double bodyDays() const { return m_bodyDays; }
    std::size_t bytes() const { return m_bodyQueue->bytes(); }

private:
    /// Without an end, the states are scouts.
    void carry(StateBuffer &states, const PerturberTables &tables, double direction,
               std::optional<double> end, ApproachRecorder *recorder, Task &task);
    std::uint32_t lanesOfBody();

    Device &m_device;
    Queue &m_queue;
    const ForceRows &m_forces;
    double m_tolerance;
    std::unique_ptr<Buffer> m_bodyQueue;
    std::unique_ptr<Buffer> m_counters;
    std::uint32_t m_lanesOfBody = 0;
    double m_bodyDays = 0;
};

} // namespace tellurion
