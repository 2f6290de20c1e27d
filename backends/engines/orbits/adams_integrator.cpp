#include "backends/engines/orbits/integrator.h"

#include "core/base/task.h"
#include "core/orbits/elements.h"
#include "core/orbits/frames.h"

#include <algorithm>
#include <cmath>

// The table is shared with the kernels, in whose language it is written.
#define CONSTANT [[maybe_unused]] constexpr
#include "backends/kernels/orbits/adams_table.h"
#undef CONSTANT

namespace tellurion {
namespace {

/// Going back replays a leg, and starting one costs as much as a few hundred steps.
constexpr double mostAdamsStepsInLeg = 2048;

/// The adaptive tier fills the ring, by going back from the start of each leg, and takes the
/// last part of a step to a date. So neither costs any order.
class AdamsIntegrator : public Integrator {
public:
    AdamsIntegrator(OrbitWorkspace &workspace, const Integration &integration)
        : m_work(workspace), m_count(std::uint32_t(workspace.states.count())),
          m_order(integration.order), m_stepDays(integration.stepDays),
          m_legSteps(int(std::clamp(std::ceil(4 * workspace.tables.legDays() / m_stepDays), 256.0,
                                    mostAdamsStepsInLeg))),
          m_tables(workspace.device, workspace.queue, workspace.ephemeris, workspace.states.epoch(),
                   PerturberTables::LightPulls::Fp64),
          m_past(workspace.device, m_count, workspace.states.epoch()),
          m_rings(workspace.device.allocate(sizeof(double) * historyPlanes(integration)
                                            * workspace.states.pitch())),
          m_table(workspace.device.allocate(m_tables.stepTableBytes(AdamsSlots + m_legSteps)))
    {
        m_work.device.prepare("advanceAdams");
    }

    double unitDays() const override { return m_stepDays; }
    int unitsPerLeg() const override { return m_legSteps; }
    bool canSearch() const override { return false; }

    std::size_t bytes() const override
    {
        return m_rings->bytes() + m_table->bytes() + m_past.buffer().bytes() + m_tables.bytes();
    }

    void startLeg(double direction, std::int64_t leg, Task &task) override
    {
        m_direction = direction;
        m_firstStep = leg * m_legSteps;
        m_tables.loadStretch(direction, direction * clockAt(-AdamsSlots),
                             direction * clockAt(m_legSteps), task);
        m_tables.tabulateSteps(*m_table, m_firstStep + 1 - AdamsSlots, m_stepDays,
                               AdamsSlots + m_legSteps);
        m_past.copyFrom(m_work.queue, m_work.states);
        for (int step = 0; step > -m_order; --step) {
            m_work.adaptive.advance(m_past, m_tables, -direction, clockAt(step), task);
            m_work.queue.launch(Launch::over("recordAdamsSlopes", m_count),
                                {m_past.buffer(), *m_rings, m_past.pitch(), m_count, *m_table,
                                 m_tables.perturbers(), step});
        }
    }

    void advance(int fromUnit, int toUnit, ApproachRecorder *, Task &task) override
    {
        constexpr int share = 128;
        for (int step = fromUnit; step < toUnit; step += share) {
            const int end = std::min(step + share, toUnit);
            m_work.queue.launchInPieces(Launch::over("advanceAdams", m_count),
                                        (end - step) * m_tables.perturbers().bodies, task,
                                        {m_work.states.buffer(), *m_rings, m_work.states.pitch(),
                                         m_count, *m_table, m_tables.perturbers(), m_order,
                                         m_stepDays, step, end, clockAt(end)});
        }
        // A body whose epoch lies in this leg takes fixed steps from the next on.
        if (toUnit == m_legSteps)
            m_work.adaptive.advance(m_work.states, m_tables, m_direction, clockAt(toUnit), task);
    }

    void sample(int /*unit*/, double clock, StateBuffer &out, Task &task) override
    {
        out.copyFrom(m_work.queue, m_work.states);
        m_work.adaptive.advance(out, m_tables, m_direction, clock, task);
    }

private:
    double clockAt(int step) const { return m_direction * double(m_firstStep + step) * m_stepDays; }

    OrbitWorkspace &m_work;
    std::uint32_t m_count;
    int m_order;
    double m_stepDays;
    int m_legSteps;
    PerturberTables m_tables;
    StateBuffer m_past;
    std::unique_ptr<Buffer> m_rings;
    std::unique_ptr<Buffer> m_table;
    double m_direction = 1;
    std::int64_t m_firstStep = 0;
};

} // namespace

std::unique_ptr<Integrator> createAdamsIntegrator(OrbitWorkspace &workspace,
                                                  const Integration &integration)
{
    Q_ASSERT(integration.order >= 1 && integration.order <= AdamsSlots && integration.stepDays > 0);
    return std::make_unique<AdamsIntegrator>(workspace, integration);
}

void warnOfInstability(const SolarSystem &system, const Integration &integration, Task &task)
{
    const double gm = system.massive()[0].gm;
    std::size_t unstable = 0;
    double shortest = integration.stepDays;
    std::map<Time, State> suns;
    for (std::size_t small = 0; small < system.smallCount(); ++small) {
        const Start body = system.startOf(small);
        const auto [sun, isNew] = suns.try_emplace(body.epoch);
        if (isNew)
            sun->second = system.ephemeris().state(0, body.epoch);
        const double q = elementsFromState(body.state - sun->second, gm).perihelionAu;
        const double stableDays =
            adamsStableTurn[integration.order - 1] * std::sqrt(q * q * q / gm);
        if (stableDays < integration.stepDays) {
            ++unstable;
            shortest = std::min(shortest, stableDays);
        }
    }
    if (unstable > 0) {
        task.warn(
            QString("a step of %1 days is too long for abm%2 to be stable at the perihelion of "
                    "%3 of the %4 small bodies. Set ⟦orbits.step_days⟧ under %5, or take a lower "
                    "order or ⟦orbits.integrator auto⟧")
                .arg(integration.stepDays)
                .arg(integration.order)
                .arg(unstable)
                .arg(system.smallCount())
                .arg(shortest, 0, 'g', 2));
    }
}

} // namespace tellurion
