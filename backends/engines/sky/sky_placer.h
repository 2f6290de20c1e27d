#pragma once

#include "backends/engines/orbits/state_buffer.h"
#include "backends/kernels/sky_types.h"

#include <glm/mat3x3.hpp>

namespace tellurion {

class SolarSystem;

/// Puts the small bodies of a system into an observer's sky, where their states are: on the device.
class SkyPlacer {
public:
    /// Builds the kernels and uploads the bodies' magnitudes. The system has small bodies.
    SkyPlacer(Device &device, Queue &queue, const SolarSystem &system);

    /// A SkyBrightness for each body.
    const Buffer &brightness() const { return *m_brightness; }

    /// Queues the writing of a SkyVertex for each body, at its apparent place. Those fainter than
    /// `limit`, or of unknown magnitude, are hidden.
    void place(Queue &queue, const StateBuffer &states, const SkyObserver &observer,
               const glm::dmat3 &eyeAxes, double limit, Buffer &vertices) const;

private:
    std::unique_ptr<Buffer> m_brightness;
};

} // namespace tellurion
