#pragma once

#include "core/base/job.h"
#include "core/terrain/terrain.h"

namespace tellurion {

/// Heights for a thread that must not wait for a file. For that one thread.
class GroundProbe {
public:
    explicit GroundProbe(Wake wake) : m_wake(std::move(wake)) {}

    /// As Terrain::heightAtGrid, if the tile is at hand within moments. If not, it is read in the
    /// background, and the answer meanwhile is the highest ground nearby.
    std::optional<double> heightAt(const std::shared_ptr<const Terrain> &terrain, GridPoint point);
    bool isBusy() const { return m_reading && !m_reading->isDone(); }

private:
    using Place = std::pair<std::weak_ptr<const Terrain>, TileKey>;

    Wake m_wake;
    std::vector<Place> m_damaged;
    Place m_read;
    std::optional<Job<>> m_reading;
};

} // namespace tellurion
