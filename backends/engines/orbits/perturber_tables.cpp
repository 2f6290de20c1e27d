#include "backends/engines/orbits/perturber_tables.h"

#include "core/base/task.h"
#include "core/orbits/constants.h"
#include "core/orbits/frames.h"
#include "core/sky/impact.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace tellurion {
namespace {

static_assert(SegmentTerms == Segments::terms);
static_assert(sizeof(StepCore) == (int(EntriesBeforeSun) + int(CoreRanks)) * sizeof(StepEntry));

/// As shares of the Sun's mass. Jupiter and Saturn are heavy. The Moon is major, and Pluto is not.
constexpr double leastHeavyMass = 1e-4;
constexpr double leastMajorMass = 2e-8;

} // namespace

CentralBody sunAt(const Ephemeris &ephemeris, Time time)
{
    const auto [x, v] =
        ephemeris.state(0, std::clamp(time, ephemeris.earliest(), ephemeris.latest()));
    return {{x.x, x.y, x.z}, {v.x, v.y, v.z}, ephemeris.bodies()[0].gm};
}

PerturberTables::PerturberTables(Device &device, Queue &queue, const Ephemeris &ephemeris,
                                 Time epoch, LightPulls lightPulls)
    : m_device(device), m_queue(queue), m_ephemeris(ephemeris), m_epoch(epoch),
      m_byRank(ephemeris.bodies().size())
{
    const std::vector<Body> &bodies = ephemeris.bodies();
    std::iota(m_byRank.begin(), m_byRank.end(), 0);
    std::stable_sort(m_byRank.begin() + 1, m_byRank.end(),
                     [&](std::size_t a, std::size_t b) { return bodies[a].gm > bodies[b].gm; });
    const auto countFrom = [&](double mass) {
        return int(std::ranges::count_if(
            bodies, [&](const Body &body) { return body.gm >= mass * bodies[0].gm; }));
    };
    Perturbers &p = m_perturbers;
    p.bodies = int(bodies.size());
    p.heavy = lightPulls == LightPulls::Fp32 ? countFrom(leastHeavyMass) : p.bodies;
    p.major = countFrom(leastMajorMass);
    constexpr int bodiesAtOnce = 2 * LightPairsAtOnce;
    const int pairs = (p.bodies - p.heavy + bodiesAtOnce - 1) / bodiesAtOnce * LightPairsAtOnce;
    p.corePairs = std::min<int>(pairs, CorePairs);
    p.morePairs = pairs - p.corePairs;
    p.rowEntries = EntriesBeforeSun + std::max<int>(p.bodies, CoreRanks) + p.morePairs;
    p.earth = ephemeris.earth() ? rankOf(*ephemeris.earth()) : -1;
    if (ephemeris.hasRelativity())
        p.relativity = bodies[0].gm / (lightSpeedAuPerDay * lightSpeedAuPerDay);
    if (const std::optional<std::size_t> earth = ephemeris.earth())
        p.oblateness = 1.5 * earthJ2 * earthRadiusAu * earthRadiusAu * bodies[*earth].gm;
}

int PerturberTables::rankOf(std::size_t body) const
{
    return int(std::ranges::find(m_byRank, body) - m_byRank.begin());
}

PerturberTables::Stretch PerturberTables::stretchOf(double direction, double from, double to,
                                                    Task &task) const
{
    const Time start = m_epoch.plusDays(direction * from);
    const Time end = m_epoch.plusDays(direction * to);
    // The margin keeps rounding from leaving either end uncovered.
    const Segments segments = m_ephemeris.segments(std::min(start, end).plusDays(-1e-6),
                                                   std::max(start, end).plusDays(1e-6), task);
    std::vector<double> values;
    values.reserve(m_byRank.size() * sizeof(MassiveBody) / sizeof(double)
                   + segments.boundaries.size() + segments.coefficients.size());
    const Time middle = start.plusDays(end.daysSince(start) / 2);
    for (const std::size_t body : m_byRank) {
        const auto [radius, stretch, pole] = surfaceOf(m_ephemeris, body, middle);
        const glm::dvec3 drift =
            body == m_ephemeris.earth() ? earthPole(middle.plusDays(1)) - pole : glm::dvec3(0);
        const auto row = std::bit_cast<std::array<double, sizeof(MassiveBody) / sizeof(double)>>(
            MassiveBody{m_ephemeris.bodies()[body].gm,
                        radius,
                        stretch,
                        {pole.x, pole.y, pole.z},
                        middle.daysSince(m_epoch),
                        {drift.x, drift.y, drift.z},
                        double(body)});
        values.insert(values.end(), row.begin(), row.end());
    }
    for (const double boundary : segments.boundaries)
        values.push_back(boundary - m_epoch.days());
    constexpr std::size_t bodyTerms = 3 * std::size_t(SegmentTerms);
    for (std::size_t segment = 0; segment + 1 < segments.boundaries.size(); ++segment) {
        for (const std::size_t body : m_byRank) {
            const double *terms =
                &segments.coefficients[(segment * m_byRank.size() + body) * bodyTerms];
            values.insert(values.end(), terms, terms + bodyTerms);
        }
    }

    return {direction, int(segments.boundaries.size() - 1), std::move(values)};
}

void PerturberTables::loadStretch(double direction, double from, double to, Task &task)
{
    load(stretchOf(direction, from, to, task));
}

void PerturberTables::load(const Stretch &stretch)
{
    const auto &[direction, segments, values] = stretch;
    m_perturbers.hasNodeTable = 0;
    const std::size_t bytes = values.size() * sizeof(double);
    if (!m_planets || m_planets->bytes() < bytes) {
        m_queue.finish();
        m_planets = m_device.allocate(bytes + bytes / 4);
    }
    m_queue.write(*m_planets, values);
    m_perturbers.direction = direction;
    m_perturbers.segments = segments;
}

void PerturberTables::loadLeg(double direction, std::int64_t leg, Task &task)
{
    const double start = double(leg) * legDays;
    if (m_perturbers.hasNodeTable && m_perturbers.direction == direction
        && m_perturbers.tableStart == start)
        return;
    const double from = start - int(BlockDays);
    const double to = start + legDays + int(BlockDays);
    if (m_next.valid() && m_nextLeg == std::pair(direction, leg))
        load(m_next.get());
    else
        loadStretch(direction, from, to, task);
    // While a GPU works on this leg, the host copies out the next, if that needs no integration.
    if (m_device.info().isGpu
        && m_ephemeris.isReady(m_epoch.plusDays(direction * (to + legDays + 1)))) {
        m_nextLeg = {direction, leg + 1};
        m_next = std::async(std::launch::async, [=, this] {
            Task unwatched;
            return stretchOf(direction, from + legDays, to + legDays, unwatched);
        });
    }
    const std::size_t entries = m_byRank.size() * LegBlocks * StepsInTableBlock;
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
    return sizeof(StepEntry) * m_perturbers.rowEntries * rows;
}

std::size_t PerturberTables::bytes() const
{
    return (m_planets ? m_planets->bytes() : 0) + (m_nodes ? m_nodes->bytes() : 0);
}

} // namespace tellurion
