#include "ui/models/simulation.h"

#include "operations/open.h"

namespace tellurion {
namespace {

double medianDistanceAu(const SolarSystem &system)
{
    std::vector<double> distances;
    for (std::size_t i = 0; i < system.smallCount(); i += 1 + system.smallCount() / 1000) {
        if (const double distance = glm::length(system.startOf(i).state.position); distance > 0)
            distances.push_back(distance);
    }
    std::sort(distances.begin(), distances.end());
    return distances.empty() ? 1 : distances[distances.size() / 2];
}

} // namespace

SimulationInputs SimulationInputs::of(const Scene &scene)
{
    return {scene.catalogues(), systemOptionsFrom(scene.settings), integrationFrom(scene.settings)};
}

Simulation::Simulation(std::shared_ptr<Device> device, SimulationInputs inputs,
                       std::shared_ptr<const SolarSystem> system)
    : m_device(std::move(device)), m_inputs(std::move(inputs)), m_system(std::move(system))
{
}

void Simulation::build(Task &task)
{
    if (!m_system) {
        task.report("Joining the bodies", 0);
        m_system =
            std::make_shared<SolarSystem>(joined(m_inputs.catalogues), m_inputs.options, task);
    }
    if (m_viewer || m_system->smallCount() == 0)
        return;
    m_typicalDistanceAu = medianDistanceAu(*m_system);
    if (!m_propagator) {
        m_queue = m_device->createQueue();
        m_readingQueue = m_device->createQueue(Device::Priority::Interactive);
        m_propagator =
            std::make_unique<Propagator>(*m_device, *m_queue, m_system, m_inputs.integration, task);
        m_queue->setTimed(true);
    }
    m_viewer = std::make_unique<BodyViewer>(*m_device, *m_queue, *m_system);
}

std::shared_ptr<const Snapshot> Simulation::reach(Time time, Task &task)
{
    build(task);
    m_system->ephemeris().prepare(time, task);
    const auto snapshot = std::make_shared<Snapshot>();
    snapshot->m_simulation = shared_from_this();
    snapshot->m_time = time;
    snapshot->m_massive = m_system->ephemeris().states(time);
    if (m_propagator) {
        const auto states = m_states.take(
            [&] { return std::make_unique<StateBuffer>(m_propagator->createStateBuffer()); });
        m_propagator->statesAt(time, *states, task);
        snapshot->m_small = states;
        snapshot->m_kernelTimes = summedByKernel(m_queue->takeTimes());
    }
    return snapshot;
}

BodyState Snapshot::state(BodyIndex body) const
{
    if (body.isMassive())
        return {m_massive[body.massive()], m_time};
    if (!m_read.contains(body))
        m_read.emplace(body, m_small->read(*m_simulation->m_readingQueue, body.small(), 1).front());
    return m_read[body];
}

std::optional<BodyIndex> Snapshot::pick(const BodyStyle &style, const Pose &eye, glm::dvec2 ray,
                                        double reach) const
{
    const std::optional<std::size_t> small = m_simulation->viewer().pick(
        *m_simulation->m_readingQueue, shownBodies(style), eye, ray, reach);
    return small ? std::optional(BodyIndex::ofSmall(*small)) : std::nullopt;
}

OrbitDensity Snapshot::density(const BodyStyle &style, const DensityRange &range) const
{
    return m_simulation->viewer().count(*m_simulation->m_readingQueue, shownBodies(style), range);
}

} // namespace tellurion
