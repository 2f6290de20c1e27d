#include "backends/engines/orbit_view/simulation.h"

#include "core/base/task.h"
#include "core/io/load.h"

#include <glm/geometric.hpp>

namespace tellurion {
namespace {

double medianDistanceAu(const std::vector<Body> &bodies)
{
    std::vector<double> distances;
    for (std::size_t i = 0; i < bodies.size(); i += 1 + bodies.size() / 1000) {
        if (const double distance = glm::length(bodies[i].state.position); distance > 0)
            distances.push_back(distance);
    }
    std::sort(distances.begin(), distances.end());
    return distances.empty() ? 1 : distances[distances.size() / 2];
}

std::vector<KernelTime> summedByKernel(const std::vector<KernelTime> &times)
{
    std::vector<KernelTime> sums;
    for (const KernelTime &time : times) {
        const auto sum = std::find_if(sums.begin(), sums.end(), [&](const KernelTime &other) {
            return std::strcmp(other.kernel, time.kernel) == 0;
        });
        if (sum == sums.end())
            sums.push_back(time);
        else
            sum->milliseconds += time.milliseconds;
    }
    return sums;
}

} // namespace

Simulation::Simulation(std::shared_ptr<Device> device, SimulationInputs inputs,
                       std::shared_ptr<const SolarSystem> system)
    : m_device(std::move(device)), m_inputs(std::move(inputs)), m_system(std::move(system))
{
}

void Simulation::build(Task &task)
{
    if (!m_system) {
        task.report("Joining the bodies", 0);
        Bodies bodies;
        for (const auto &catalogue : m_inputs.catalogues)
            appendBodies(bodies, *catalogue);
        m_system = std::make_shared<SolarSystem>(std::move(bodies), m_inputs.model, task);
    }
    if (m_viewer || m_system->smallBodies().empty())
        return;

    m_typicalDistanceAu = medianDistanceAu(m_system->smallBodies());
    if (!m_propagator) {
        m_queue = m_device->createQueue();
        m_propagator =
            std::make_unique<Propagator>(*m_device, *m_queue, m_system, m_inputs.integration, task);
        m_queue->setTimed(true);
    }
    while (m_states.size() < 2)
        m_states.push_back(m_propagator->createStateBuffer());
    m_viewer = std::make_unique<BodyViewer>(*m_device, *m_queue, *m_system);
}

Simulation::Date Simulation::reach(Time time, const StateBuffer *shown, Task &task)
{
    build(task);
    const Ephemeris &ephemeris = m_system->ephemeris();
    ephemeris.requireServed(time);
    ephemeris.prepare(time, task);
    Date date{time, ephemeris.states(time), nullptr, {}};
    if (m_propagator) {
        StateBuffer &spare = m_states[shown == m_states.data() ? 1 : 0];
        m_propagator->statesAt(time, spare, task);
        date.small = &spare;
        date.kernels = summedByKernel(m_queue->takeTimes());
    }
    return date;
}

} // namespace tellurion
