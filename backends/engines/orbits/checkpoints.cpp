#include "backends/engines/orbits/checkpoints.h"

#include "core/base/error.h"

namespace tellurion {

Checkpoints::Checkpoints(Device &device, Queue &queue)
    : m_device(device), m_queue(queue),
      m_capacityBytes(std::min(device.info().memoryBytes / 8, std::size_t(2) << 30))
{
}

std::size_t Checkpoints::bytes() const
{
    return m_saved.empty() ? 0 : m_saved.size() * m_saved.begin()->second.buffer().bytes();
}

void Checkpoints::save(std::int64_t leg, const StateBuffer &states)
{
    if (m_saved.contains(leg))
        return;
    if (!add(leg, states)) {
        if (m_saved.size() == 1)
            return;
        auto reused = m_saved.extract(leastMissed(leg));
        reused.key() = leg;
        m_saved.insert(std::move(reused));
    }
    m_saved.at(leg).copyFrom(m_queue, states);
}

bool Checkpoints::add(std::int64_t leg, const StateBuffer &like)
{
    if (leg != 0 && bytes() + like.buffer().bytes() > m_capacityBytes)
        return false;
    try {
        m_saved.try_emplace(leg, m_device, like.count(), like.epoch());
        return true;
    } catch (const Error &) {
        if (leg == 0)
            throw;
        // Others have taken the memory. Fewer checkpoints only make going back slower.
        m_capacityBytes = bytes();
        return false;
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
