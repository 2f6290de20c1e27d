#pragma once

#include "backends/engines/orbits/placer.h"

#include <cstdint>
#include <memory>
#include <vector>

namespace tellurion {

/// Runs SGP4 on the device, for small bodies whose motion is a Satellite.
class SatellitePlacer : public Placer {
public:
    /// Uploads their terms. Throws Error.
    SatellitePlacer(Device &device, Queue &queue, const SolarSystem &system,
                    const std::vector<std::uint32_t> &members);

    void place(Time time, StateBuffer &states, Task &task) override;

private:
    struct Planes {
        std::unique_ptr<Buffer> buffer;
        std::uint32_t pitch = 0;
        std::uint32_t count = 0;
    };

    Queue &m_queue;
    const SolarSystem &m_system;
    std::size_t m_earth; ///< in the ephemeris
    Planes m_common;
    Planes m_deep;
    std::unique_ptr<Buffer> m_places;
};

} // namespace tellurion
