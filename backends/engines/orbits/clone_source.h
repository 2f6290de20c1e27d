#pragma once

#include "backends/engines/orbits/adaptive_tier.h"
#include "core/orbits/covariance.h"

namespace tellurion {

/// Draws clones of one orbit on a device. A clone depends only on the seed and its number.
class CloneSource {
public:
    /// Throws Error, with `name`, for a matrix that is no covariance.
    CloneSource(Device &device, Queue &queue, const Covariance &covariance, const QString &name,
                std::uint32_t seed);

    Time epoch() const { return m_epoch; }
    /// Whether each clone needs a row of forces.
    bool hasForces() const { return m_hasForces; }

    /// Writes `count` clones from `first` on, about `sun`. The rest of `states` have ended, and so
    /// has a clone whose elements describe no orbit.
    void draw(std::uint32_t first, std::uint32_t count, const State &sun, StateBuffer &states,
              ForceRows &forces) const;

private:
    Queue &m_queue;
    Time m_epoch;
    bool m_hasForces;
    std::unique_ptr<Buffer> m_model;
};

} // namespace tellurion
