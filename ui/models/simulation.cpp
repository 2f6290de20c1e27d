#include "ui/models/simulation.h"

#include "core/base/error.h"
#include "core/settings/setting_keys.h"
#include "operations/open.h"
#include "operations/recipes.h"
#include "operations/risk.h"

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
    const Settings &settings = scene.settings;
    SimulationInputs inputs{scene.catalogues(), systemOptionsFrom(settings),
                            integrationFrom(settings)};
    for (const View &view : scene.views) {
        const Dataset *risk = inputs.cloud ? nullptr : shownResultOf(scene, view.id, "risk");
        if (!risk)
            continue;
        const auto bodies =
            findOperation("risk")->parameter("bodies")->parse(argumentOf(*risk->recipe, "bodies"));
        const double count =
            std::min(settings[setting::riskCloud], argumentOf(*risk->recipe, "clones").toDouble());
        if (count >= 1)
            inputs.cloud = {bodies ? std::get<QStringList>(*bodies).front() : QString(),
                            std::size_t(std::llround(count)),
                            std::llround(argumentOf(*risk->recipe, "seed").toDouble())};
    }
    return inputs;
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
    if (m_inputs.cloud && !m_cloud && m_cloudFailure.isEmpty())
        buildCloud(task);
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

void Simulation::buildCloud(Task &task)
{
    const auto &[body, count, seed] = *m_inputs.cloud;
    auto bodies = std::make_shared<Bodies>();
    try {
        const std::vector<BodyIndex> uncertain = m_system->uncertainBodies();
        if (body.isEmpty() && uncertain.empty())
            throw Error("no body has a covariance to draw clones from.");
        m_cloudBody = body.isEmpty() ? uncertain.front() : m_system->find(body);
        bodies->append(drawClones(*m_system, m_cloudBody, count, seed, *m_device, task));
    } catch (const Cancelled &) {
        throw;
    } catch (const Error &error) {
        m_cloudFailure = error.message();
        return;
    }
    std::vector<std::uint32_t> massiveRows;
    for (const auto &[index, row] : m_system->massiveRows()) {
        if (m_system->catalogue().gms[row] > 0)
            massiveRows.push_back(row);
    }
    std::ranges::sort(massiveRows);
    bodies->append(m_system->catalogue(), massiveRows);
    SimulationInputs inputs{{bodies}, m_inputs.options, m_inputs.integration};
    inputs.options.keepsDuplicates = true;
    m_cloud = std::make_shared<Simulation>(m_device, std::move(inputs));
}

/// While a clock runs, integrates the massive bodies ahead of it on another thread. The small ones
/// need over a year of them at once, which would hold up that frame.
void Simulation::lookAhead(Time time)
{
    constexpr double aheadDays = 1200;
    const double stepDays = time.daysSince(std::exchange(m_lastReached, time).value_or(time));
    const Time ahead = time.plusDays(std::copysign(aheadDays, stepDays));
    const Ephemeris &ephemeris = m_system->ephemeris();
    if (stepDays != 0 && std::abs(stepDays) < aheadDays && ephemeris.serves(ahead)
        && !ephemeris.isReady(ahead) && (!m_lookingAhead || m_lookingAhead->isDone()))
        m_lookingAhead.emplace([&ephemeris, ahead](Task &task) { ephemeris.prepare(ahead, task); });
}

std::shared_ptr<const Snapshot> Simulation::reach(Time time, Task &task)
{
    build(task);
    lookAhead(time);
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
        snapshot->m_kernelTimes = summedByKernel(m_propagator->takeTimes());
    }
    if (m_cloud) {
        snapshot->m_cloud = m_cloud->reach(time, task);
        std::ranges::copy(snapshot->m_cloud->kernelTimes(),
                          std::back_inserter(snapshot->m_kernelTimes));
    }
    return snapshot;
}

BodyState Snapshot::state(BodyIndex body) const
{
    if (body.isMassive())
        return {m_massive[body.massive()], m_time};
    if (!m_read.contains(body)) {
        BodyState found = m_small->read(*m_simulation->m_readingQueue, body.small(), 1).front();
        found.state = found.stateOrRestingPlace(system().ephemeris(), m_time);
        m_read.emplace(body, found);
    }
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
