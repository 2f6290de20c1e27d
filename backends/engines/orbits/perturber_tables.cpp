#include "backends/engines/orbits/perturber_tables.h"

#include "core/orbits/constants.h"
#include "core/orbits/frames.h"

#include <algorithm>

namespace tellurion {

static_assert(SegmentTerms == Segments::terms);

CentralBody centralBody(const SolarSystem &system, std::size_t body, double clock)
{
    const Ephemeris &ephemeris = system.ephemeris();
    const auto [x, v] = ephemeris.state(
        body, std::clamp(system.epoch().plusDays(clock), ephemeris.earliest(), ephemeris.latest()));
    return {{x.x, x.y, x.z}, {v.x, v.y, v.z}, system.massive()[body].gm};
}

PerturberTables::PerturberTables(Device &device, Queue &queue, const SolarSystem &system)
    : m_device(device), m_queue(queue), m_system(system)
{
    const Ephemeris &ephemeris = system.ephemeris();
    m_perturbers.bodies = int(system.massive().size());
    m_perturbers.earth = ephemeris.earth() ? int(*ephemeris.earth()) : -1;
    if (ephemeris.hasRelativity())
        m_perturbers.relativity =
            system.massive()[0].gm / (lightSpeedAuPerDay * lightSpeedAuPerDay);
    if (m_perturbers.earth >= 0)
        m_perturbers.oblateness =
            1.5 * earthJ2 * earthRadiusAu * earthRadiusAu * system.massive()[m_perturbers.earth].gm;
}

void PerturberTables::loadStretch(double direction, double from, double to, Task &task)
{
    const Time start = m_system.epoch().plusDays(direction * from);
    const Time end = m_system.epoch().plusDays(direction * to);
    // The margin keeps rounding from leaving either end uncovered.
    const Segments segments = m_system.ephemeris().segments(
        std::min(start, end).plusDays(-1e-6), std::max(start, end).plusDays(1e-6), task);
    std::vector<double> values;
    values.reserve(2 * m_system.massive().size() + segments.boundaries.size()
                   + segments.coefficients.size());
    for (const Body &body : m_system.ephemeris().bodies())
        values.push_back(body.gm);
    for (std::size_t body = 0; body < m_system.massive().size(); ++body)
        values.push_back(m_system.ephemeris().radiusAu(body));
    for (const double boundary : segments.boundaries)
        values.push_back(boundary - m_system.epoch().days());
    values.insert(values.end(), segments.coefficients.begin(), segments.coefficients.end());

    m_perturbers.hasNodeTable = 0;
    const std::size_t bytes = values.size() * sizeof(double);
    if (!m_planets || m_planets->bytes() < bytes) {
        m_queue.finish();
        m_planets = m_device.allocate(bytes + bytes / 4);
    }
    m_queue.write(*m_planets, values);
    const glm::dvec3 pole = earthPole(start.plusDays(end.daysSince(start) / 2));
    for (int axis = 0; axis < 3; ++axis)
        m_perturbers.pole[axis] = pole[axis];
    m_perturbers.direction = direction;
    m_perturbers.segments = int(segments.boundaries.size() - 1);
}

void PerturberTables::loadLeg(double direction, std::int64_t leg, Task &task)
{
    const double start = double(leg) * legDays;
    if (m_perturbers.hasNodeTable && m_perturbers.direction == direction
        && m_perturbers.tableStart == start)
        return;
    loadStretch(direction, start - int(BlockDays), start + legDays + int(BlockDays), task);
    const std::size_t entries = m_system.massive().size() * LegBlocks * StepsInTableBlock;
    if (!m_nodes)
        m_nodes = m_device.allocate(entries * sizeof(NodeEntry));
    m_perturbers.tableStart = start;
    m_perturbers.hasNodeTable = 1;
    m_queue.launch(Launch::over("tabulateNodes", entries), {*m_planets, *m_nodes, m_perturbers});
}

void PerturberTables::tabulateSteps(Buffer &table, std::int64_t firstStep, double stepDays,
                                    int rows) const
{
    m_queue.launch(
        Launch::over("tabulateFixedSteps", stepTableBytes(rows) / sizeof(StepEntry)),
        {*m_planets, table, m_perturbers, double(firstStep), stepDays, std::uint32_t(rows)});
}

std::size_t PerturberTables::stepTableBytes(int rows) const
{
    return rows * (m_system.massive().size() + 1) * sizeof(StepEntry);
}

std::size_t PerturberTables::bytes() const
{
    return (m_planets ? m_planets->bytes() : 0) + (m_nodes ? m_nodes->bytes() : 0);
}

} // namespace tellurion
