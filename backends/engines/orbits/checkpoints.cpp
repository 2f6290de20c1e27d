#include "backends/engines/orbits/checkpoints.h"

#include "core/base/error.h"

#include <optional>

namespace tellurion {

Checkpoints::Checkpoints(Device &device, Queue &queue) : m_device(device), m_queue(queue) {}

std::size_t Checkpoints::bytes() const
{
    return m_saved.empty() ? 0 : m_saved.size() * m_saved.begin()->second.buffer().bytes();
}

void Checkpoints::save(std::int64_t leg, const StateBuffer &states)
{
    if (m_saved.contains(leg))
        return;
    try {
        std::optional<StateBuffer> copy;
        if (leg == 0 || bytes() + states.buffer().bytes() <= m_capacityBytes)
            copy.emplace(m_device, states.count(), states.epoch());
        else if (m_saved.size() > 1)
            copy = std::move(m_saved.extract(leastMissed(leg)).mapped());
        else
            return;
        // OpenCL may find that it has no memory only now, so nothing is kept before this has ended.
        copy->copyFrom(m_queue, states);
        m_queue.finish();
        m_saved.emplace(leg, std::move(*copy));
    } catch (const OutOfDeviceMemory &) {
        if (leg == 0)
            throw;
        // Others have taken the memory. Fewer checkpoints only make going back slower.
        m_capacityBytes = bytes();
    }
}

std::int64_t Checkpoints::nearest(std::int64_t leg) const
{
    return leg < 0 ? m_saved.lower_bound(leg)->first : std::prev(m_saved.upper_bound(leg))->first;
}

/// The one whose loss leaves the smallest gap for its distance from the newest.
std::int64_t Checkpoints::leastMissed(std::int64_t newest) const
{
    std::int64_t least = 0;
    double leastCost = std::numeric_limits<double>::infinity();
    for (auto saved = m_saved.begin(); saved != m_saved.end(); ++saved) {
        const std::int64_t leg = saved->first;
        const std::int64_t below =
            saved == m_saved.begin() ? std::min(leg, newest) : std::prev(saved)->first;
        const std::int64_t above =
            std::next(saved) == m_saved.end() ? std::max(leg, newest) : std::next(saved)->first;
        const double cost = double(above - below) / double(std::abs(leg - newest));
        if (leg != 0 && cost < leastCost) {
            least = leg;
            leastCost = cost;
        }
    }
    return least;
}

} // namespace tellurion
