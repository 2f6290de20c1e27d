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

void Checkpoints::save(std::int64_t stride, const StateBuffer &states)
{
    if (m_saved.contains(stride))
        return;
    if (!add(stride, states)) {
        if (m_saved.size() == 1)
            return;
        auto reused = m_saved.extract(leastMissed(stride));
        reused.key() = stride;
        m_saved.insert(std::move(reused));
    }
    m_saved.at(stride).copyFrom(m_queue, states);
}

bool Checkpoints::add(std::int64_t stride, const StateBuffer &like)
{
    if (stride != 0 && bytes() + like.buffer().bytes() > m_capacityBytes)
        return false;
    try {
        m_saved.try_emplace(stride, m_device, like.count(), like.epoch());
        return true;
    } catch (const Error &) {
        if (stride == 0)
            throw;
        // Others have taken the memory. Fewer checkpoints only make going back slower.
        m_capacityBytes = bytes();
        return false;
    }
}

std::int64_t Checkpoints::nearest(std::int64_t stride) const
{
    return stride < 0 ? m_saved.lower_bound(stride)->first
                      : std::prev(m_saved.upper_bound(stride))->first;
}

/// The one whose loss leaves the smallest gap for its distance from the newest.
std::int64_t Checkpoints::leastMissed(std::int64_t newest) const
{
    std::int64_t least = 0;
    double leastCost = std::numeric_limits<double>::infinity();
    for (auto saved = m_saved.begin(); saved != m_saved.end(); ++saved) {
        const std::int64_t stride = saved->first;
        const std::int64_t below =
            saved == m_saved.begin() ? std::min(stride, newest) : std::prev(saved)->first;
        const std::int64_t above =
            std::next(saved) == m_saved.end() ? std::max(stride, newest) : std::next(saved)->first;
        const double cost = double(above - below) / double(std::abs(stride - newest));
        if (stride != 0 && cost < leastCost) {
            least = stride;
            leastCost = cost;
        }
    }
    return least;
}

} // namespace tellurion
