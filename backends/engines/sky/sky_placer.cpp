#include "backends/engines/sky/sky_placer.h"

#include "core/orbits/solar_system.h"
#include "core/sky/figures.h"

namespace tellurion {

SkyPlacer::SkyPlacer(Device &device, Queue &queue, const SolarSystem &system)
    : m_brightness(device.allocate(system.smallCount() * sizeof(SkyBrightness)))
{
    device.prepare("placeSkyBodies");
    std::vector<SkyBrightness> all(system.smallCount());
    for (std::size_t small = 0; small < all.size(); ++small)
        all[small] = brightnessOf(system, BodyIndex::ofSmall(small));
    queue.write(*m_brightness, all);
    queue.finish();
}

void SkyPlacer::place(Queue &queue, const StateBuffer &states, const SkyObserver &observer,
                      const glm::dmat3 &eyeAxes, double limit, Buffer &vertices) const
{
    SkyEye eye{{}, float(limit), unsigned(states.count()), states.pitch(), 0};
    for (int k = 0; k < 9; ++k)
        eye.axes[k] = eyeAxes[k / 3][k % 3];
    queue.launch(Launch::over("placeSkyBodies", states.count()),
                 {states.buffer(), *m_brightness, observer, eye, vertices});
}

} // namespace tellurion
