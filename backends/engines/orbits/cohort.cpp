#include "backends/engines/orbits/cohort.h"

#include "core/base/many_rows.h"
#include "core/orbits/solar_system.h"

#include <glm/geometric.hpp>

namespace tellurion {

Pace paceOf(const State &state, double gm)
{
    const glm::dvec3 momentum = glm::cross(state.position, state.velocity);
    const double eccentricity =
        glm::length(glm::cross(state.velocity, momentum) / gm - glm::normalize(state.position));
    const double q = glm::dot(momentum, momentum) / (gm * (1 + eccentricity));
    constexpr double daysForARadian = 112;
    return q * q * q >= gm * daysForARadian * daysForARadian ? LongStepDays : ShortStepDays;
}

std::vector<Cohort::Plan> Cohort::plansFor(const SolarSystem &system,
                                           const Integration &integration)
{
    // Two-body motion goes from any epoch to any date at once.
    const bool isKepler = integration.method == Integration::Method::Kepler;
    const bool isAuto = integration.method == Integration::Method::Auto;
    // A body's kind is its pace, plus one if it has an epoch of its own.
    std::vector<std::uint8_t> kinds(system.smallCount());
    forEachOfMany(kinds.size(), [&](std::size_t small) {
        const Start start = system.startOf(small);
        kinds[small] = (isAuto ? paceOf(start.state, system.massive()[0].gm) : PlainStepDays)
                       + int(!isKepler && start.epoch != system.epoch());
    });
    constexpr std::uint8_t neverIntegrated = LongStepDays + 2;
    for (const std::uint32_t small : system.givenBodies())
        kinds[small] = system.motionOf(small)->span() ? kinds[small] | 1 : neverIntegrated;
    std::array<std::vector<std::uint32_t>, neverIntegrated + 1> members;
    for (std::uint32_t small = 0; small < kinds.size(); ++small)
        members[kinds[small]].push_back(small);

    std::vector<Plan> plans;
    for (std::size_t kind = 0; kind < neverIntegrated; ++kind) {
        const bool hasOwnEpoch = kind % 2 == 1;
        const auto pace = Pace(kind - kind % 2);
        if (members[kind].empty())
            continue;
        if (hasOwnEpoch)
            plans.push_back({members[kind], 1, pace});
        plans.push_back({std::move(members[kind]), hasOwnEpoch ? -1.0 : 0.0, pace});
    }
    std::ranges::stable_sort(plans, std::greater(),
                             [](const Plan &plan) { return plan.members.size(); });
    if (system.smallCount() == 0)
        plans.emplace_back();
    return plans;
}

Cohort::Cohort(Device &device, Queue &queue, const SolarSystem &system, Plan plan,
               const Integration &integration, Task &task)
    : m_plan(std::move(plan)), m_timeline(device, queue, system, m_plan, integration, task)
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
    if (m_timeline.reaches(clock))
        m_timeline.sample(clock, m_sampled ? *m_sampled : states, task);
}

void Cohort::scatter(Queue &queue, double clock, StateBuffer &states) const
{
    if (m_sampled && m_timeline.reaches(clock))
        queue.launch(Launch::over("scatterCohort", m_sampled->count()),
                     {m_sampled->buffer(), m_sampled->pitch(), *m_places,
                      std::uint32_t(m_sampled->count()), states.buffer(), states.pitch()});
}

} // namespace tellurion
