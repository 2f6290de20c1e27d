#pragma once

#include "backends/engines/orbits/state_buffer.h"

namespace tellurion {

/// States at the starts of legs, under a memory cap. Legs are signed, and 0 is the epoch,
/// whose checkpoint is always kept. When room is short, they are kept densest near the newest.
class Checkpoints {
public:
    Checkpoints(Device &device, Queue &queue);

    void setCapacity(std::size_t bytes) { m_capacityBytes = bytes; }
    std::size_t bytes() const;

    void clear() { m_saved.clear(); }
    void save(std::int64_t leg, const StateBuffer &states);
    /// The last one on the way from the epoch to `leg`.
    std::int64_t nearest(std::int64_t leg) const;
    const StateBuffer &at(std::int64_t leg) const { return m_saved.at(leg); }

private:
    std::int64_t leastMissed(std::int64_t newest) const;

    Device &m_device;
    Queue &m_queue;
    std::size_t m_capacityBytes = 0;
    std::map<std::int64_t, StateBuffer> m_saved;
};

} // namespace tellurion
