#include "backends/engines/orbits/timeline.h"

#include "backends/kernels/orbits/body_states.h"
#include "core/base/error.h"
#include "core/base/task.h"
#include "core/orbits/frames.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <tbb/parallel_for.h>

namespace tellurion {
namespace {

std::uint32_t buriedFlags(const Ephemeris &ephemeris, const std::vector<State> &massive,
                          const glm::dvec3 &position)
{
    for (std::uint32_t body = 0; body < massive.size(); ++body) {
        const glm::dvec3 offset = position - massive[body].position;
        if (glm::dot(offset, offset) <= ephemeris.radiusAu(body) * ephemeris.radiusAu(body))
            return BodyImpact | body << BodyStruckShift;
    }
    return 0;
}

} // namespace

Timeline::Timeline(Device &device, Queue &queue, const SolarSystem &system,
                   const Integration &integration, Task &task)
    : m_work{device,
             queue,
             system,
             StateBuffer(device, system.smallCount(), system.epoch()),
             PerturberTables(device, queue, system),
             AdaptiveTier(device, queue, system, integration.tolerance)},
      m_checkpoints(device, queue)
{
    device.prepare("queueLateBodies");
    if (integration.method == Integration::Method::Adams)
        m_integrator = createAdamsIntegrator(m_work, integration, task);
    else if (integration.method != Integration::Method::Kepler)
        m_integrator = createTieredIntegrator(m_work, integration);

    upload(task);
    if (m_integrator) {
        device.prepare("advanceAdaptiveBodies");
        try {
            bringToEpoch(task);
        } catch (const Error &) {
            queue.finish();
            throw;
        }
        m_checkpoints.save(0, m_work.states);
        m_place = Place();
    }
    queue.finish();
}

Timeline::~Timeline() = default;

void Timeline::upload(Task &task)
{
    constexpr std::size_t batchSize = 1 << 16;
    const SolarSystem &system = m_work.system;
    std::map<Time, std::vector<State>> massiveAt;
    for (const Time epoch : system.startEpochs()) {
        system.ephemeris().prepare(epoch, task);
        massiveAt[epoch] = system.ephemeris().states(epoch);
    }
    std::vector<BodyState> batch;
    for (std::size_t first = 0; first < m_work.states.pitch(); first += batchSize) {
        task.throwIfCancelled();
        // The padding has ended, so that kernels can take whole vectors.
        batch.assign(std::min<std::size_t>(batchSize, m_work.states.pitch() - first),
                     {{}, system.epoch(), BodyLost});
        tbb::parallel_for(
            first, std::min(first + batch.size(), system.smallCount()), [&](std::size_t small) {
                const Start start = system.startOf(small);
                const std::vector<State> &massive = massiveAt.at(start.epoch);
                BodyState &row = batch[small - first];
                row = {start.state, start.epoch,
                       buriedFlags(system.ephemeris(), massive, start.state.position)};
                if (!m_integrator && !row.hasEnded())
                    row.state = row.state - massive.front();
                if (system.nonGravitational().contains(small))
                    row.flags |= BodyNonGravitational;
                if (start.isFromOutside)
                    row.flags |= BodyFromOutside;
            });
        m_work.states.write(m_work.queue, first, batch);
    }
}

void Timeline::bringToEpoch(Task &task)
{
    for (const double direction : {1.0, -1.0}) {
        double farthest = 0;
        for (const Time epoch : m_work.system.startEpochs())
            farthest = std::min(farthest, direction * epoch.daysSince(m_work.system.epoch()));
        const auto first = std::int64_t(std::floor(farthest / legDays));
        for (std::int64_t leg = first; leg < 0; ++leg) {
            task.report("Bringing bodies to one epoch", 1 - double(leg) / double(first));
            m_work.tables.loadLeg(direction, leg, task);
            m_work.adaptive.advance(m_work.states, m_work.tables, direction,
                                    direction * double(leg + 1) * legDays, task);
        }
    }
}

Timeline::Place Timeline::moveTo(double direction, std::int64_t unit, Task &task)
{
    const std::int64_t legUnits = m_integrator->unitsPerLeg();
    const auto sign = std::int64_t(direction);
    const std::int64_t saved = m_checkpoints.nearest(sign * (unit / legUnits));
    const std::optional<Place> known = std::exchange(m_place, std::nullopt);
    Place place{direction, sign * saved * legUnits, false};
    if (known && known->direction == direction && known->unit >= place.unit && known->unit <= unit)
        place = *known;
    else
        m_work.states.copyFrom(m_work.queue, m_checkpoints.at(saved));

    const std::int64_t origin = place.unit;
    while (place.unit < unit) {
        if (unit - origin > legUnits)
            task.report("Integrating", double(place.unit - origin) / double(unit - origin));
        const std::int64_t leg = place.unit / legUnits;
        if (!place.isLegStarted)
            m_integrator->startLeg(direction, leg, task);
        const std::int64_t end = std::min(unit, (leg + 1) * legUnits);
        m_integrator->advance(int(place.unit % legUnits), int(end - leg * legUnits), task);
        place = {direction, end, end % legUnits != 0};
        if (!place.isLegStarted)
            m_checkpoints.save(sign * (leg + 1), m_work.states);
    }
    return place;
}

void Timeline::sample(double clock, StateBuffer &out, Task &task)
{
    if (!m_integrator) {
        m_work.queue.launch(Launch::over("driftOnKeplerOrbits", out.count()),
                            {m_work.states.buffer(), out.buffer(), out.pitch(),
                             std::uint32_t(out.count()), centralBody(m_work.system, 0, clock),
                             clock});
        return;
    }

    const double direction = clock < 0 ? -1 : 1;
    const double unitDays = m_integrator->unitDays();
    const auto unit = std::int64_t(std::abs(clock) / unitDays);
    Place place = moveTo(direction, unit, task);
    if (double(unit) * unitDays >= std::abs(clock)) {
        m_place = place;
        out.copyFrom(m_work.queue, m_work.states);
        return;
    }
    if (!place.isLegStarted)
        m_integrator->startLeg(direction, unit / m_integrator->unitsPerLeg(), task);
    place.isLegStarted = true;
    m_place = place;
    m_integrator->sample(int(unit % m_integrator->unitsPerLeg()), clock, out, task);
}

} // namespace tellurion
