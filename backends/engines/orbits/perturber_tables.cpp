#include "backends/engines/orbits/perturber_tables.h"

#include "core/base/task.h"
#include "core/orbits/constants.h"
#include "core/orbits/frames.h"
#include "core/sky/impact.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <bit>
#include <numeric>

namespace tellurion {
namespace {

static_assert(SegmentTerms == Segments::terms);
static_assert(sizeof(StepCore) == (int(EntriesBeforeSun) + int(CoreRanks)) * sizeof(StepEntry));

/// As shares of the Sun's mass. Jupiter and Saturn are heavy, and for bodies that come near them so
/// are the Earth and Venus. The Moon is major, and Pluto is not.
constexpr double leastHeavyMass = 1e-4;
constexpr double leastHeavyMassNearby = 1e-6;
constexpr double leastMajorMass = 2e-8;

constexpr std::size_t bodyTerms = 3 * std::size_t(SegmentTerms);

/// By ExtraRank, from the middle of a segment.
std::array<glm::dvec3, ExtraRanks> extraRanksOf(const std::vector<Body> &bodies,
                                                const Segments &segments, std::size_t segment)
{
    const auto middleOf = [&](std::size_t body) {
        const double *terms = &segments.coefficients[(segment * bodies.size() + body) * bodyTerms];
        return glm::dvec3(terms[0], terms[SegmentTerms], terms[bodyTerms - SegmentTerms]);
    };
    std::array<glm::dvec3, ExtraRanks> extra{segments.commonPulls[segment]};
    for (std::size_t body = 1; body < bodies.size(); ++body) {
        const glm::dvec3 offset = middleOf(body) - middleOf(0);
        const double inverse = 1 / glm::length(offset);
        extra[RankOfHalfSunPull] += bodies[body].gm / 2 * inverse * inverse * inverse * offset;
        extra[RankOfSunPotential].x += bodies[body].gm * inverse;
    }
    return extra;
}

} // namespace

CentralBody sunAt(const Ephemeris &ephemeris, Time time)
{
    const auto [x, v] =
        ephemeris.state(0, std::clamp(time, ephemeris.earliest(), ephemeris.latest()));
    return {{x.x, x.y, x.z}, {v.x, v.y, v.z}, ephemeris.bodies()[0].gm};
}

PerturberTables::PerturberTables(Device &device, Queue &queue, const Ephemeris &ephemeris,
                                 Time epoch, LightPulls lightPulls, Pace pace)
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
    p.quietDays = int(pace);
    p.legBlocks = std::max<int>(LeastLegBlocks, LeastLegDays / (BlockSteps * int(pace)));
    p.bodies = int(bodies.size());
    const double leastHeavy = pace == ShortStepDays ? leastHeavyMassNearby : leastHeavyMass;
    p.heavy = lightPulls == LightPulls::Fp32 ? countFrom(leastHeavy) : p.bodies;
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
                   + segments.boundaries.size() * (1 + ExtraRanks * bodyTerms)
                   + segments.coefficients.size());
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
    for (std::size_t segment = 0; segment + 1 < segments.boundaries.size(); ++segment) {
        for (const std::size_t body : m_byRank) {
            const double *terms =
                &segments.coefficients[(segment * m_byRank.size() + body) * bodyTerms];
            values.insert(values.end(), terms, terms + bodyTerms);
        }
        for (const glm::dvec3 &value : extraRanksOf(m_ephemeris.bodies(), segments, segment)) {
            for (int axis = 0; axis < 3; ++axis) {
                values.push_back(value[axis]);
                values.insert(values.end(), SegmentTerms - 1, 0);
            }
        }
    }

    return {int(segments.boundaries.size() - 1), std::move(values)};
}

int PerturberTables::upload(const Stretch &stretch, Queue &queue, std::unique_ptr<Buffer> &buffer)
{
    const std::size_t bytes = stretch.values.size() * sizeof(double);
    if (!buffer || buffer->bytes() < bytes) {
        queue.finish();
        buffer = m_device.allocate(bytes + bytes / 4);
    }
    queue.write(*buffer, stretch.values);
    return stretch.segments;
}

void PerturberTables::loadStretch(double direction, double from, double to, Task &task)
{
    m_perturbers.nodeRows = 0;
    m_perturbers.segments = upload(stretchOf(direction, from, to, task), m_queue, m_planets);
    m_perturbers.direction = direction;
}

std::size_t PerturberTables::nodeRows() const
{
    return std::size_t(legDays()) / LongestAdaptiveDays * TableRowsOfLongest;
}

void PerturberTables::expectLeg(double direction, std::int64_t leg)
{
    if (!m_nodes)
        m_nodes = m_device.allocate(
            nodeRows()
            * ((m_byRank.size() + ExtraRanks) * sizeof(NodeEntry) + sizeof(std::uint32_t)));
    const double from = double(leg) * legDays() - blockDays();
    const double to = from + legDays() + 2 * blockDays();
    const bool isQuick =
        m_ephemeris.followsJpl() || m_ephemeris.isReady(m_epoch.plusDays(direction * (to + 1)));
    if (!m_device.info().isGpu || !isQuick)
        return;
    m_next = {};
    if (!m_nextQueue)
        m_nextQueue = m_device.createQueue();
    m_nextLeg = {direction, leg};
    m_next = std::async(std::launch::async, [=, this] {
        Task unwatched;
        return upload(stretchOf(direction, from, to, unwatched), *m_nextQueue, m_nextPlanets);
    });
}

void PerturberTables::loadLeg(double direction, std::int64_t leg, Task &task)
{
    const double start = double(leg) * legDays();
    if (m_perturbers.nodeRows > 0 && m_perturbers.direction == direction
        && m_perturbers.tableStart == start)
        return;
    if (m_next.valid() && m_nextLeg == std::pair(direction, leg)) {
        m_perturbers.nodeRows = 0;
        m_queue.finish();
        m_perturbers.segments = m_next.get();
        m_perturbers.direction = direction;
        std::swap(m_planets, m_nextPlanets);
    } else {
        loadStretch(direction, start - blockDays(), start + legDays() + blockDays(), task);
    }
    expectLeg(direction, leg + 1);
    const std::size_t rows = nodeRows();
    const std::size_t entries = rows * (m_byRank.size() + ExtraRanks);
    m_perturbers.tableStart = start;
    m_perturbers.nodeRows = int(rows);
    if (m_device.info().backend == "cpu")
        m_queue.zero(*m_nodes, entries * sizeof(NodeEntry), rows * sizeof(std::uint32_t));
    else
        m_queue.launch(Launch::over("tabulateNodes", entries),
                       {*m_planets, *m_nodes, m_perturbers});
}

void PerturberTables::tabulateSteps(Buffer &table, std::int64_t firstStep, double stepDays,
                                    int rows) const
{
    // On the CPU, a leg's rows take less than waking other threads would.
    const int rowsOfGroup = m_device.info().isGpu ? 1 : 512;
    m_queue.launch({"tabulateFixedSteps", std::size_t((rows + rowsOfGroup - 1) / rowsOfGroup), 32},
                   {*m_planets, table, m_perturbers, double(firstStep), stepDays,
                    std::uint32_t(rows), std::uint32_t(rowsOfGroup)});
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
