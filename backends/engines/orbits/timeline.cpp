#include "backends/engines/orbits/timeline.h"

#include "backends/kernels/orbits/body_states.h"
#include "core/base/error.h"
#include "core/base/many_rows.h"
#include "core/base/task.h"
#include "core/orbits/frames.h"
#include "core/sky/impact.h"

#include <QScopeGuard>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

/// The massive bodies at one date.
struct Obstacles {
    std::vector<State> states;
    std::vector<Surface> surfaces;

    std::uint32_t flagsAt(const glm::dvec3 &position) const
    {
        for (std::uint32_t body = 0; body < states.size(); ++body) {
            const glm::dvec3 offset = position - states[body].position;
            if (std::abs(offset.x) <= surfaces[body].radiusAu && surfaces[body].holds(offset))
                return BodyImpact | body << BodyStruckShift;
        }
        return 0;
    }
};

Obstacles obstaclesAt(const Ephemeris &ephemeris, Time time, Task &task)
{
    ephemeris.prepare(time, task);
    Obstacles massive{ephemeris.states(time), {}};
    for (std::size_t body = 0; body < massive.states.size(); ++body)
        massive.surfaces.push_back(surfaceOf(ephemeris, body, time));
    return massive;
}

/// Each is numbered by its body's place among the members.
std::vector<MarsdenForce> forcesOf(const SolarSystem &system,
                                   std::span<const std::uint32_t> members)
{
    std::vector<MarsdenForce> forces;
    for (const auto &[body, f] : system.nonGravitational()) {
        if (const auto member = std::ranges::lower_bound(members, body);
            member != members.end() && *member == body)
            forces.push_back({f.a1, f.a2, f.a3, f.alpha, f.r0Au, f.m, f.n, f.k, f.delayDays,
                              f.areaToMass, unsigned(member - members.begin()), 0});
    }
    return forces;
}

} // namespace

Timeline::Timeline(Device &device, Queue &queue, const Ephemeris &ephemeris, Time epoch,
                   std::size_t count, std::size_t forceRows, const Integration &integration,
                   Pace pace)
    : m_work{device,
             queue,
             ephemeris,
             StateBuffer(device, count, epoch),
             ForceRows(device, forceRows),
             PerturberTables(device, queue, ephemeris, epoch, PerturberTables::LightPulls::Fp32,
                             pace),
             AdaptiveTier(device, queue, count, m_work.forces, integration.tolerance)},
      m_checkpoints(device, queue)
{
    device.prepare("queueLateBodies");
    if (integration.method == Integration::Method::Adams)
        m_integrator = createAdamsIntegrator(m_work, integration);
    else if (integration.method != Integration::Method::Kepler)
        m_integrator = createTieredIntegrator(m_work, integration);
    if (m_integrator)
        device.prepare("advanceAdaptiveBodies");
}

Timeline::Timeline(Device &device, Queue &queue, const SolarSystem &system, const Plan &plan,
                   const Integration &integration, Task &task)
    : Timeline(device, queue, system.ephemeris(), system.epoch(), plan.members.size(),
               forcesOf(system, plan.members).size(), integration, plan.pace)
{
    m_way = plan.way;
    // Most runs go forward, and the planets of their first leg can be found during the upload.
    if (m_way == 0 && plan.pace != PlainStepDays)
        m_work.tables.expectLeg(1, 0);
    upload(system, plan.members, task);
    // Every body waits through the start of a leg, so that the others make no difference to it.
    if (m_way != 0)
        m_firstLeg = legOf(std::int64_t(
            std::floor((m_firstProgress - m_work.tables.unitDays()) / m_integrator->unitDays())));
    if (m_integrator)
        restart();
    queue.finish();
}

Timeline::~Timeline() = default;

void Timeline::restart()
{
    m_checkpoints.clear();
    m_checkpoints.save(0, m_work.states);
    m_place = {m_way < 0 ? -1.0 : 1.0, m_firstLeg * m_integrator->unitsPerLeg()};
}

void Timeline::reportAs(const QString &stage, std::uint64_t part, std::uint64_t parts)
{
    m_stage = stage;
    m_part = part;
    m_parts = parts;
}

void Timeline::report(double fraction, Task &task) const
{
    task.throwIfCancelled();
    if (!m_stage.isEmpty())
        task.report(m_stage, (double(m_part) + fraction) / double(m_parts));
}

void Timeline::upload(const SolarSystem &system, std::span<const std::uint32_t> members, Task &task)
{
    if (const std::vector<MarsdenForce> forces = forcesOf(system, members); !forces.empty())
        m_work.queue.write(*m_work.forces.buffer, forces);

    std::map<Time, Obstacles> massiveAt;
    // A Hopper's two bodies may have epochs of their own.
    const bool areAtTheEpoch = m_way == 0 && m_integrator && members.size() > 2;
    for (const std::uint32_t small : areAtTheEpoch ? members.first(1) : members)
        massiveAt.try_emplace(system.epochOf(small, m_way));
    for (auto &[epoch, massive] : massiveAt)
        massive = obstaclesAt(system.ephemeris(), epoch, task);
    if (m_way != 0) {
        const Time first = m_way > 0 ? massiveAt.begin()->first : massiveAt.rbegin()->first;
        m_firstProgress = m_way * first.daysSince(system.epoch());
    }

    constexpr std::size_t batchSize = 1 << 16;
    std::vector<BodyState> batch;
    for (std::size_t first = 0; first < m_work.states.pitch(); first += batchSize) {
        task.throwIfCancelled();
        batch.resize(std::min<std::size_t>(batchSize, m_work.states.pitch() - first));
        forEachOfMany(batch.size(), [&](std::size_t i) {
            BodyState &row = batch[i];
            // The padding has ended, so that kernels can take whole vectors.
            if (first + i >= members.size()) {
                row = {{}, system.epoch(), BodyLost};
                return;
            }
            const std::uint32_t small = members[first + i];
            const Start start = system.startOf(small, m_way);
            const Obstacles &massive = massiveAt.at(start.epoch);
            row = {start.state, start.epoch, massive.flagsAt(start.state.position)};
            if (!m_integrator && !row.hasEnded())
                row.state = row.state - massive.states.front();
            if (m_way != 0)
                row.flags |= m_way > 0 ? BodyWaitsToGoOn : BodyWaitsToGoBack;
            if (system.nonGravitational().contains(small))
                row.flags |= BodyNonGravitational;
            if (start.isFromOutside)
                row.flags |= BodyFromOutside;
            if (system.motionOf(small))
                row.flags |= BodyBeyondTrack;
        });
        m_work.states.write(m_work.queue, first, batch);
    }
}

std::int64_t Timeline::legOf(std::int64_t unit) const
{
    return std::int64_t(std::floor(double(unit) / m_integrator->unitsPerLeg()));
}

Timeline::Place Timeline::resume(double direction, std::int64_t unit)
{
    const auto sign = std::int64_t(direction);
    const std::int64_t saved = m_checkpoints.nearest(sign * (legOf(unit) - m_firstLeg));
    const std::optional<Place> known = std::exchange(m_place, std::nullopt);
    const Place place{direction, (m_firstLeg + sign * saved) * m_integrator->unitsPerLeg(), false};
    if (known && known->direction == direction && known->unit >= place.unit && known->unit <= unit)
        return *known;
    m_work.states.copyFrom(m_work.queue, m_checkpoints.at(saved));
    return place;
}

Timeline::Place Timeline::moveTo(double direction, std::int64_t unit, Task &task)
{
    Unsearched none;
    Unsearched &lacking = m_recorder && m_integrator->canSearch() ? m_unsearched[direction] : none;
    const auto isLacking = [&] { return lacking.first < lacking.end; };
    Place place = resume(direction, isLacking() ? std::min(unit, lacking.first) : unit);

    const std::int64_t legUnits = m_integrator->unitsPerLeg();
    const std::int64_t origin = place.unit;
    while (place.unit < unit) {
        if (unit - origin > legUnits || m_parts > 1)
            report(double(place.unit - origin) / double(unit - origin), task);
        const std::int64_t leg = legOf(place.unit);
        if (!place.isLegStarted)
            m_integrator->startLeg(direction, leg, task);
        const bool searches = isLacking() && place.unit == lacking.first;
        std::int64_t end = std::min(unit, (leg + 1) * legUnits);
        if (isLacking())
            end = std::min(end, searches ? lacking.end : lacking.first);
        m_integrator->advance(int(place.unit - leg * legUnits), int(end - leg * legUnits),
                              searches ? m_recorder : nullptr, task);
        if (searches)
            lacking.first = end;
        place = {direction, end, end % legUnits != 0};
        if (!place.isLegStarted)
            m_checkpoints.save(std::int64_t(direction) * (leg + 1 - m_firstLeg), m_work.states);
    }
    return place;
}

void Timeline::search(ApproachRecorder &recorder, Task &task,
                      const std::function<void()> &meanwhile)
{
    for (const double direction : {-1.0, 1.0}) {
        const double from = direction * recorder.search().from.daysSince(m_work.states.epoch());
        const double to = direction * recorder.search().to.daysSince(m_work.states.epoch());
        if (direction != -m_way)
            m_unsearched[direction] = {
                std::int64_t(std::floor(m_firstProgress / m_work.tables.unitDays())),
                std::int64_t(std::ceil(std::max(from, to) / m_work.tables.unitDays()))};
    }
    m_recorder = &recorder;
    const auto endSearch = qScopeGuard([this] { m_recorder = nullptr; });
    if (meanwhile)
        meanwhile();
    const double present = m_place ? m_place->direction : 1;
    for (const double direction : {present, -present}) {
        const Unsearched lacking = m_unsearched[direction];
        if (!m_integrator->canSearch())
            searchOnCopies(direction, task);
        else if (lacking.first < lacking.end)
            m_place = moveTo(direction, lacking.end, task);
    }
}

/// The adaptive tier takes each block anew, from the integrator's states at its start.
void Timeline::searchOnCopies(double direction, Task &task)
{
    const auto [first, end] = m_unsearched[direction];
    for (std::int64_t block = first; block < end; ++block) {
        task.report("Finding close approaches", double(block - first) / double(end - first));
        const double start = direction * double(block) * m_work.tables.unitDays();
        sample(start, m_recorder->scouts(), task);
        m_work.tables.loadLeg(
            direction, std::int64_t(std::floor(direction * start / m_work.tables.legDays())), task);
        m_recorder->aim(m_work.tables);
        m_work.adaptive.advance(m_recorder->scouts(), m_work.tables, direction,
                                start + direction * m_work.tables.unitDays(), task, m_recorder);
    }
}

void Timeline::sample(double clock, StateBuffer &out, Task &task)
{
    if (!m_integrator) {
        m_work.queue.launch(Launch::over("driftOnKeplerOrbits", out.count()),
                            {m_work.states.buffer(), out.buffer(), out.pitch(),
                             std::uint32_t(out.count()),
                             sunAt(m_work.ephemeris, out.epoch().plusDays(clock)), clock});
        return;
    }

    const double direction = (m_way != 0 ? m_way : clock) < 0 ? -1 : 1;
    const double unitDays = m_integrator->unitDays();
    const auto unit = std::int64_t(std::floor(direction * clock / unitDays));
    Place place = moveTo(direction, unit, task);
    // Where bodies wait, some may have yet to be brought to this unit.
    if (m_way == 0 && double(unit) * unitDays >= direction * clock) {
        m_place = place;
        out.copyFrom(m_work.queue, m_work.states);
        return;
    }
    const std::int64_t leg = legOf(unit);
    if (!place.isLegStarted)
        m_integrator->startLeg(direction, leg, task);
    place.isLegStarted = true;
    m_place = place;
    m_integrator->sample(int(unit - leg * m_integrator->unitsPerLeg()), clock, out, task);
}

} // namespace tellurion
