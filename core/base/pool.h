#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace tellurion {

/// Lends out things that are slow to make or to free, such as device memory. One comes back only
/// when its last holder lets go, so nothing that is still held is ever reused. Safe from any
/// thread.
template<typename Thing>
class Pool {
public:
    /// `make` returns a std::unique_ptr to a new one.
    std::shared_ptr<Thing> take(const auto &make)
    {
        std::unique_lock lock(m_spares->mutex);
        std::unique_ptr<Thing> thing = std::move(m_spares->last);
        lock.unlock();
        return {(thing ? std::move(thing) : make()).release(),
                [spares = m_spares](Thing *returned) {
                    std::unique_ptr<Thing> kept(returned);
                    const std::scoped_lock held(spares->mutex);
                    std::swap(spares->last, kept);
                }};
    }

private:
    struct Spares {
        std::mutex mutex;
        std::unique_ptr<Thing> last;
    };
    std::shared_ptr<Spares> m_spares = std::make_shared<Spares>();
};

} // namespace tellurion
