#include "backends/engines/orbits/integrator.h"

#include "backends/kernels/orbits/body_states.h"
#include "core/base/task.h"

#include <cmath>

namespace tellurion {
namespace {

/// The limit on the twelfth difference of a quiet body's acceleration, as a share of it. At long
/// steps, Mercury's harmless overtones alone reach a tenth of it. At short ones it is strict, since
/// close passes multiply the errors of those bodies.
double monitorLimitAt(double stepDays)
{
    return stepDays == int(LongStepDays) ? 2e-5 : 1e-8;
}

/// The weights at `steps` of `h` days past a ring's newest point. With the backward difference ∇,
/// moving there is the series (1 - ∇)^-steps, and each integration is h / -ln(1 - ∇).
RingWeights ringWeights(double h, double steps)
{
    double series[RingTerms] = {1};
    for (int j = 1; j < RingTerms; ++j)
        series[j] = series[j - 1] * (steps + j - 1) / j;
    const auto integrate = [&] {
        for (int j = 1; j < RingTerms; ++j) {
            for (int k = 0; k < j; ++k)
                series[j] -= series[k] / (j - k + 1);
        }
    };
    // ∇^k is the sum over j of (-1)^j (k choose j) times the acceleration j steps back.
    const auto spread = [](const double *differences, double scale, double *past) {
        for (int k = 0; k < RingSize; ++k) {
            double binomial = 1;
            for (int j = 0; j <= k; binomial *= double(j - k) / (j + 1), ++j)
                past[j] += scale * differences[k] * binomial;
        }
    };
    RingWeights weights{h, 0, {}, {}};
    integrate();
    spread(series + 1, h, weights.velocity);
    integrate();
    weights.firstSumInPosition = h * h * series[1];
    spread(series + 2, h * h, weights.position);
    return weights;
}

/// The quiet tier goes first. Whatever it leaves behind, the adaptive tier brings up.
class TieredIntegrator : public Integrator {
public:
    TieredIntegrator(OrbitWorkspace &workspace, const Integration &integration)
        : m_work(workspace), m_count(std::uint32_t(workspace.states.count())),
          m_stepDays(workspace.tables.perturbers().quietDays),
          m_limit(monitorLimitAt(m_stepDays) * integration.tolerance)
    {
        if (m_stepDays == int(PlainStepDays))
            return;
        m_work.device.prepare("startQuietRings");
        m_work.device.prepare("advanceQuietBodies");
        m_rings = m_work.device.allocate(sizeof(double) * historyPlanes(integration)
                                         * m_work.states.pitch());
        m_table = m_work.device.allocate(m_work.tables.stepTableBytes(tableRows()));
    }

    double unitDays() const override { return m_work.tables.unitDays(); }
    int unitsPerLeg() const override { return int(m_work.tables.legDays() / unitDays()); }
    bool canSearch() const override { return true; }
    std::size_t bytes() const override { return m_rings ? m_rings->bytes() + m_table->bytes() : 0; }

    void startLeg(double direction, std::int64_t leg, Task &task) override
    {
        m_direction = direction;
        m_leg = leg;
        const Perturbers perturbers = loadPerturbers(task);
        if (!m_rings)
            return;
        m_work.tables.tabulateSteps(
            *m_table, leg * BlockSteps * perturbers.legBlocks + RingLead - (RingSize - 1),
            m_stepDays, tableRows());
        m_work.queue.launchInPieces(
            Launch::over("startQuietRings", m_count), perturbers.bodies, task,
            {m_work.states.buffer(), *m_rings, m_work.states.pitch(), m_count, *m_table, perturbers,
             *m_work.forces.buffer, m_work.forces.count, m_limit,
             ringWeights(direction * m_stepDays, -RingLead)});
    }

    void advance(int fromUnit, int toUnit, ApproachRecorder *recorder, Task &task) override
    {
        const Perturbers perturbers = loadPerturbers(task);
        if (recorder)
            recorder->aim(m_work.tables);
        if (m_rings)
            advanceQuietly(blockOf(fromUnit), blockOf(toUnit), recorder, task);
        m_work.adaptive.advance(m_work.states, m_work.tables, m_direction,
                                m_direction * (perturbers.tableStart + toUnit * unitDays()), task,
                                recorder);
    }

    void sample(int unit, double clock, StateBuffer &out, Task &task) override
    {
        const Perturbers perturbers = loadPerturbers(task);
        if (m_rings) {
            const double steps =
                (m_direction * clock - (perturbers.tableStart + unit * unitDays())) / m_stepDays;
            m_work.queue.launchInPieces(
                Launch::over("sampleQuietBodies", m_count), BlockSteps * perturbers.bodies, task,
                {m_work.states.buffer(), *m_rings, m_work.states.pitch(), m_count, *m_table,
                 perturbers, *m_work.forces.buffer, m_work.forces.count, m_limit,
                 ringWeights(m_direction * m_stepDays, steps - int(steps) - int(RingLead)),
                 blockOf(unit), int(steps), clock, out.buffer()});
        } else {
            out.copyFrom(m_work.queue, m_work.states);
        }
        m_work.adaptive.advance(out, m_work.tables, m_direction, clock, task);
    }

private:
    int blockOf(int unit) const { return unit * int(unitDays() / m_work.tables.blockDays()); }
    int tableRows() const { return RingSize + BlockSteps * m_work.tables.perturbers().legBlocks; }

    void advanceQuietly(int firstBlock, int endBlock, ApproachRecorder *recorder, Task &task)
    {
        const Perturbers &perturbers = m_work.tables.perturbers();
        const std::size_t pitch = m_work.states.pitch();
        if (recorder) {
            m_work.queue.zero(recorder->scouts().buffer(), PlaneFlags * pitch * sizeof(double),
                              pitch * sizeof(std::uint32_t));
        }
        // Without a search, the kernel touches neither targets nor scouts.
        m_work.queue.launchInPieces(
            Launch::over("advanceQuietBodies", m_count),
            double(endBlock - firstBlock) * int(BlockSteps) * perturbers.bodies, task,
            {m_work.states.buffer(), *m_rings, m_work.states.pitch(), m_count, *m_table, perturbers,
             *m_work.forces.buffer, m_work.forces.count, m_limit,
             ringWeights(m_direction * m_stepDays, -RingLead), firstBlock, endBlock,
             recorder ? recorder->limits() : SearchLimits{},
             recorder ? recorder->targets() : *m_table,
             recorder ? recorder->scouts().buffer() : *m_rings});
        if (recorder)
            m_work.adaptive.advanceScouts(m_work.tables, *recorder, task);
    }

    Perturbers loadPerturbers(Task &task)
    {
        m_work.tables.loadLeg(m_direction, m_leg, task);
        return m_work.tables.perturbers();
    }

    OrbitWorkspace &m_work;
    std::uint32_t m_count;
    double m_stepDays;
    double m_limit;
    std::unique_ptr<Buffer> m_rings; ///< null without the quiet tier
    std::unique_ptr<Buffer> m_table;
    double m_direction = 1;
    std::int64_t m_leg = 0;
};

} // namespace

int historyPlanes(const Integration &integration)
{
    if (integration.method == Integration::Method::Adams)
        return 6 * AdamsSlots;
    return integration.method == Integration::Method::Auto ? 3 * RingTerms : 0;
}

std::unique_ptr<Integrator> createTieredIntegrator(OrbitWorkspace &workspace,
                                                   const Integration &integration)
{
    return std::make_unique<TieredIntegrator>(workspace, integration);
}

} // namespace tellurion
