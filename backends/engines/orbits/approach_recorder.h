#pragma once

#include "backends/engines/orbits/perturber_tables.h"
#include "backends/engines/orbits/state_buffer.h"
#include "core/orbits/approach.h"

#include <functional>

namespace tellurion {

/// The device's side of a search: what kernels look for, and where they put what they find.
class ApproachRecorder {
public:
    /// Takes so many ApproachRecords, in no order. Some were withdrawn, and some lie up to a leg
    /// outside the span. Impacts come from all the way there.
    using Drain = std::function<void(const Buffer &records, std::uint32_t count)>;

    /// For states of the same count and epoch as `states`.
    ApproachRecorder(Device &device, Queue &queue, const Ephemeris &ephemeris,
                     const StateBuffer &states, const ApproachSearch &search, Drain drain);

    const ApproachSearch &search() const { return m_search; }
    Approach approachOf(const ApproachRecord &record) const;

    /// Describes the targets over the leg that is loaded.
    void aim(const PerturberTables &tables);
    SearchLimits limits() const;
    const Buffer &targets() const { return *m_targets; }
    const Buffer &records() const { return *m_records; }
    /// Room for a copy of every state.
    StateBuffer &scouts() { return m_scouts; }

    /// Drains the records of a launch that had so many to make, and makes room if they did not fit.
    void collect(std::uint32_t wanted);

private:
    Device &m_device;
    Queue &m_queue;
    const Ephemeris &m_ephemeris;
    ApproachSearch m_search;
    Drain m_drain;
    StateBuffer m_scouts;
    std::unique_ptr<Buffer> m_targets;
    std::unique_ptr<Buffer> m_records;
    std::optional<std::pair<double, double>> m_aimedLeg; ///< its direction and start
    double m_withinAu = 0;                               ///< 0 in a leg on the way to the span
};

} // namespace tellurion
