#include "backends/engines/orbits/placer.h"

#include "backends/device.h"
#include "backends/engines/orbits/satellite_placer.h"
#include "backends/kernels/orbits/body_states.h"
#include "core/base/many_rows.h"
#include "core/orbits/satellite.h"
#include "core/orbits/solar_system.h"

#include <map>

namespace tellurion {

namespace {

/// Asks each motion on the host.
class HostPlacer : public Placer {
public:
    HostPlacer(Device &device, Queue &queue, const SolarSystem &system,
               std::vector<std::uint32_t> members)
        : m_queue(queue), m_system(system), m_members(std::move(members)),
          m_states(device, m_members.size(), system.epoch()),
          m_places(device.allocate(m_members.size() * sizeof(std::uint32_t)))
    {
        queue.write(*m_places, m_members);
        queue.finish();
    }

    void place(Time time, StateBuffer &states, Task &) override
    {
        std::vector<BodyState> rows(m_members.size(), {{}, time, BodyWaits});
        forEachOfMany(rows.size(), [&](std::size_t i) {
            if (!m_system.motionOf(m_members[i])->covers(time))
                return;
            const GivenState given = m_system.givenAt(m_members[i], time);
            rows[i] = {given.state, time, givenFlags(given.status)};
        });
        m_states.write(m_queue, 0, rows);
        m_queue.launch(Launch::over("scatterCohort", rows.size()),
                       {m_states.buffer(), m_states.pitch(), *m_places, std::uint32_t(rows.size()),
                        states.buffer(), states.pitch()});
    }

private:
    Queue &m_queue;
    const SolarSystem &m_system;
    std::vector<std::uint32_t> m_members;
    StateBuffer m_states;
    std::unique_ptr<Buffer> m_places;
};

} // namespace

std::vector<std::unique_ptr<Placer>> placersFor(Device &device, Queue &queue,
                                                const SolarSystem &system)
{
    std::map<std::string_view, std::vector<std::uint32_t>> byKind;
    for (const std::uint32_t small : system.givenBodies())
        byKind[system.motionOf(small)->kind()].push_back(small);
    std::vector<std::unique_ptr<Placer>> placers;
    placers.reserve(byKind.size());
    for (auto &[kind, members] : byKind) {
        if (kind == Satellite::kindName)
            placers.push_back(std::make_unique<SatellitePlacer>(device, queue, system, members));
        else
            placers.push_back(
                std::make_unique<HostPlacer>(device, queue, system, std::move(members)));
    }
    return placers;
}

} // namespace tellurion
