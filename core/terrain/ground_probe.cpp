#include "core/terrain/ground_probe.h"

#include "core/base/error.h"
#include "core/terrain/grid_mapping.h"

namespace tellurion {

std::optional<double> GroundProbe::heightAt(const std::shared_ptr<const Terrain> &terrain,
                                            GridPoint point)
{
    if (m_reading && m_reading->isDone()) {
        try {
            m_reading->take();
        } catch (const Error &) {
            m_damaged.push_back(m_read); // The layer reports it.
        }
        m_reading.reset();
    }
    if (!contains(terrain->description(), point))
        return {};
    const TileKey tile = terrain->finestTileAt(point);
    if (std::ranges::any_of(m_damaged, [&](const Place &place) {
            return place.second == tile && place.first.lock() == terrain;
        }))
        return {};
    if (!terrain->isAtHand(tile) && !m_reading) {
        m_read = {terrain, tile};
        m_reading.emplace([terrain, point](Task &) { terrain->heightAtGrid(point); }, m_wake);
        m_reading->waitFor(std::chrono::milliseconds(5));
    }
    return terrain->isAtHand(tile) ? terrain->heightAtGrid(point) : terrain->ceilingAt(point);
}

} // namespace tellurion
