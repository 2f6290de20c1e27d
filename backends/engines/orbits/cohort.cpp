#include "backends/engines/orbits/cohort.h"

#include "core/orbits/solar_system.h"

namespace tellurion {

std::vector<Cohort::Plan> Cohort::plansFor(const SolarSystem &system,
                                           const Integration &integration)
{
    // Two-body motion goes from any epoch to any date at once.
    const bool isKepler = integration.method == Integration::Method::Kepler;
    std::vector<std::uint32_t> atEpoch;
    std::vector<std::uint32_t> others;
    for (std::uint32_t small = 0; small < system.smallCount(); ++small)
        (isKepler || system.epochOf(small) == system.epoch() ? atEpoch : others).push_back(small);
    std::vector<Plan> plans;
    if (!atEpoch.empty() || others.empty())
        plans.push_back({std::move(atEpoch), 0});
    if (!others.empty()) {
        plans.push_back({others, 1});
        plans.push_back({std::move(others), -1});
    }
    return plans;
}

Cohort::Cohort(Device &device, Queue &queue, const SolarSystem &system, Plan plan,
               const Integration &integration, Task &task)
    : m_plan(std::move(plan)),
      m_timeline(device, queue, system, m_plan.members, m_plan.way, integration, task)
{
    if (m_plan.way == 0 && m_plan.members.size() == system.smallCount())
        return;
    m_sampled.emplace(device, m_plan.members.size(), system.epoch());
    m_places = device.allocate(m_plan.members.size() * sizeof(std::uint32_t));
    queue.write(*m_places, m_plan.members);
    queue.finish();
}

std::size_t Cohort::bytes()
{
    const OrbitWorkspace &work = m_timeline.workspace();
    const Integrator *integrator = m_timeline.integrator();
    return work.states.buffer().bytes() + work.forces.buffer->bytes() + work.tables.bytes()
           + work.adaptive.bytes() + (integrator ? integrator->bytes() : 0)
           + (m_sampled ? m_sampled->buffer().bytes() + m_places->bytes() : 0);
}

void Cohort::sample(double clock, StateBuffer &states, Task &task)
{
    if (!m_sampled)
        return m_timeline.sample(clock, states, task);
    if (!m_timeline.reaches(clock))
        return;
    m_timeline.sample(clock, *m_sampled, task);
    m_timeline.workspace().queue.launch(Launch::over("scatterCohort", m_sampled->count()),
                                        {m_sampled->buffer(), m_sampled->pitch(), *m_places,
                                         std::uint32_t(m_sampled->count()), states.buffer(),
                                         states.pitch()});
}

} // namespace tellurion
