#include "backends/engines/orbits/satellite_placer.h"

#include "backends/device.h"
#include "core/base/many_rows.h"
#include "core/orbits/satellite.h"
#include "core/orbits/solar_system.h"
#include "core/sky/sky.h"

#include <algorithm>
#include <array>

namespace tellurion {

SatellitePlacer::SatellitePlacer(Device &device, Queue &queue, const SolarSystem &system,
                                 const std::vector<std::uint32_t> &members)
    : m_queue(queue), m_system(system), m_earth(indexOf(RotatingBody::Earth, system.ephemeris()))
{
    const auto termsOf = [&](std::uint32_t small) {
        return Sgp4Terms(asSatellite(system.motionOf(small))->elements());
    };
    // Neighbours should take the same branches: the two resonances, other deep orbits, low ones.
    constexpr int low = 3;
    std::vector<std::pair<int, std::uint32_t>> order(members.size());
    forEachOfMany(members.size(), [&](std::size_t i) {
        const Sgp4Terms terms = termsOf(members[i]);
        order[i] = {terms.deep ? 2 - int((*terms.deep)[DeepTurnsInADay]) : low, members[i]};
    });
    std::ranges::sort(order);
    m_common.count = std::uint32_t(order.size());
    m_deep.count = std::uint32_t(
        std::ranges::count_if(order, [](const auto &one) { return one.first != low; }));

    // An odd number of whole cache lines, so that the planes do not share a cache's sets.
    for (Planes *planes : {&m_common, &m_deep})
        planes->pitch = (planes->count + 15) / 16 * 16 + 8;
    std::vector<double> common(std::size_t(m_common.pitch) * Sgp4TermCount);
    std::vector<double> deep(std::size_t(m_deep.pitch) * Sgp4DeepTermCount);
    std::vector<std::uint32_t> places(order.size());
    forEachOfMany(order.size(), [&](std::size_t i) {
        places[i] = order[i].second;
        const Sgp4Terms terms = termsOf(places[i]);
        for (std::size_t k = 0; k < terms.common.size(); ++k)
            common[k * m_common.pitch + i] = terms.common[k];
        for (std::size_t k = 0; terms.deep && k < terms.deep->size(); ++k)
            deep[k * m_deep.pitch + i] = (*terms.deep)[k];
    });
    const auto upload = [&](const auto &values) {
        std::unique_ptr<Buffer> buffer = device.allocate(values.size() * sizeof values[0]);
        queue.write(*buffer, values);
        queue.finish();
        return buffer;
    };
    m_common.buffer = upload(common);
    m_deep.buffer = upload(deep);
    m_places = upload(places);
    device.prepare("placeSatellites");
}

void SatellitePlacer::place(Time time, StateBuffer &states, Task &)
{
    Sgp4Frame frame = sgp4FrameAt(time);
    const State earth = m_system.ephemeris().state(m_earth, time);
    for (int k = 0; k < 3; ++k) {
        frame.earth[k] = earth.position[k];
        frame.earth[3 + k] = earth.velocity[k];
    }
    m_queue.launch(Launch::over("placeSatellites", m_common.count),
                   {*m_common.buffer, m_common.pitch, m_common.count, *m_deep.buffer, m_deep.pitch,
                    m_deep.count, *m_places, frame, time.daysSince(states.epoch()),
                    givenFlags(BodyStatus::Ok), givenFlags(BodyStatus::NotGiven), states.buffer(),
                    states.pitch()});
}

} // namespace tellurion
