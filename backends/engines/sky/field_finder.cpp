#include "backends/engines/sky/field_finder.h"

#include "backends/device_list.h"
#include "core/orbits/constants.h"
#include "core/orbits/elements.h"
#include "core/orbits/frames.h"
#include "core/sky/figures.h"

#include <glm/glm.hpp>

#include <tbb/parallel_sort.h>

namespace tellurion {
namespace {

constexpr double fieldWindowDays = 2;
constexpr std::size_t candidatesAtOnce = 1 << 17;

glm::dvec3 centreOf(const SkyCircle &circle)
{
    return directionOf(circle.raDegrees, circle.decDegrees);
}

double chordOf(const SkyCircle &circle)
{
    return circle.radiusDegrees < 180 ? 2 * std::sin(glm::radians(circle.radiusDegrees) / 2) : 3;
}

glm::dvec3 positionOf(const SkyObserver &observer)
{
    return {observer.state[0], observer.state[1], observer.state[2]};
}

/// figuresOf takes a body back along its orbit about the Sun while its light is under way. A moon
/// is on no such orbit, so this gives the state that leads back to where its motion had it.
State stateToBeSeen(const SolarSystem &system, std::size_t small, const State &state, Time time,
                    const SkyObserver &observer)
{
    constexpr double negligibleDays = 0.1 / Time::secondsPerDay;
    const Motion *motion = system.motionOf(small);
    const Ephemeris &ephemeris = system.ephemeris();
    State then = state;
    Time left = time;
    for (int pass = 0; motion && pass < 2; ++pass) {
        left =
            time.plusDays(-glm::distance(then.position, positionOf(observer)) / lightSpeedAuPerDay);
        if (time.daysSince(left) < negligibleDays || !motion->covers(left)
            || !ephemeris.serves(left))
            return state;
        const GivenState given = system.givenAt(small, left);
        if (isLost(given.status))
            return state;
        then = given.state;
    }
    return motion ? ephemeris.state(0, time)
                        + keplerDrift(then - ephemeris.state(0, left), observer.sunGm,
                                      time.daysSince(left))
                  : state;
}

std::vector<MassiveEnds> massiveEndsOf(const Ephemeris &ephemeris, const TimeSpan &span)
{
    std::vector<MassiveEnds> all(ephemeris.bodies().size());
    for (std::size_t body = 0; body < all.size(); ++body) {
        const State before = ephemeris.state(body, span.first);
        const State after = ephemeris.state(body, span.last);
        for (int k = 0; k < 6; ++k) {
            all[body].before[k] = (k < 3 ? before.position : before.velocity)[k % 3];
            all[body].after[k] = (k < 3 ? after.position : after.velocity)[k % 3];
        }
        all[body].gm = ephemeris.bodies()[body].gm;
    }
    return all;
}

} // namespace

bool isInField(const SkyFigures &seen, const SkyField &field)
{
    return !(seen.magnitude > field.limit)
           && glm::distance(directionOf(seen.raDegrees, seen.decDegrees), centreOf(field.circle))
                  <= chordOf(field.circle);
}

FieldFinder::FieldFinder(Device &device, std::shared_ptr<const SolarSystem> system,
                         const Integration &integration, Task &task)
    : m_device(device), m_system(std::move(system)), m_integration(integration),
      m_queue(device.createQueue()), m_propagator(device, *m_queue, m_system, integration, task),
      m_placer(device, *m_queue, *m_system), m_before{m_propagator.createStateBuffer()},
      m_after{m_propagator.createStateBuffer()},
      // One field's candidates always fit.
      m_capacity(std::max(m_system->smallCount(),
                          std::min<std::size_t>(m_system->smallCount() * 256, 1 << 20))),
      m_massive(device.allocate(m_system->massive().size() * sizeof(MassiveEnds))),
      m_probes(device.allocate(mostFields * sizeof(FieldProbe))),
      m_views(device.allocate(mostFields * sizeof(FieldView))),
      m_counters(device.allocate(FieldCounters * sizeof(std::uint32_t))),
      m_candidates(device.allocate(m_capacity * sizeof(std::uint64_t))),
      m_verdicts(device.allocate(std::min(m_capacity, candidatesAtOnce) * sizeof(std::uint32_t))),
      m_figures(device.allocate(std::min(m_capacity, candidatesAtOnce) * sizeof(SkyFigures))),
      m_readFigures(device.allocatePinned(m_figures->bytes()))
{
    m_queue->zero(*m_figures, 0, m_figures->bytes());
}

TimeSpan FieldFinder::windowOf(Time time) const
{
    const Ephemeris &ephemeris = m_system->ephemeris();
    const Time inside = std::min(time, ephemeris.latest().plusDays(-1e-6));
    const double index = std::floor(inside.daysSince(m_system->epoch()) / fieldWindowDays);
    const auto node = [&](double k) {
        return std::clamp(m_system->epoch().plusDays(k * fieldWindowDays), ephemeris.earliest(),
                          ephemeris.latest());
    };
    return {node(index), node(index + 1)};
}

std::size_t FieldFinder::likelyFit(std::span<const SkyField> fields) const
{
    const TimeSpan span = windowOf(fields.front().time);
    double expected = 0;
    std::size_t count = 0;
    for (; count < std::min(fields.size(), mostFields) && windowOf(fields[count].time) == span;
         ++count) {
        expected += double(m_system->smallCount())
                    * (1 - std::cos(glm::radians(fields[count].circle.radiusDegrees))) / 2;
        if (expected > double(m_capacity))
            break;
    }
    return std::max<std::size_t>(count, 1);
}

void FieldFinder::reach(const TimeSpan &span, Task &task)
{
    if (m_after.time == span.first || m_before.time == span.last)
        std::swap(m_before, m_after);
    std::array wanted{std::pair(&m_before, span.first), std::pair(&m_after, span.last)};
    if (span.first < m_system->epoch())
        std::ranges::reverse(wanted);
    for (const auto &[node, time] : wanted) {
        if (std::exchange(node->time, std::nullopt) != time)
            m_propagator.statesAt(time, node->states, task);
        node->time = time;
    }
    m_queue->write(*m_massive, massiveEndsOf(m_system->ephemeris(), span));
}

FieldWindow FieldFinder::upload(const TimeSpan &span, std::span<const SkyField> fields,
                                std::span<const SkyObserver> observers)
{
    FieldWindow window{};
    window.days = span.last.daysSince(span.first);
    window.fieldCount = unsigned(fields.size());
    window.bodyCount = unsigned(m_system->smallCount());
    window.pitch = m_before.states.pitch();
    window.massiveCount = unsigned(m_system->massive().size());
    window.capacity = unsigned(m_capacity);
    const glm::dvec3 origin =
        (positionOf(observers.front()) + positionOf(observers[fields.size() - 1])) / 2.0;
    const glm::dvec3 sun =
        m_system->ephemeris().state(0, span.first.plusDays(window.days / 2)).position - origin;
    for (int k = 0; k < 3; ++k) {
        window.origin[k] = origin[k];
        window.sun[k] = float(sun[k]);
    }

    std::vector<FieldProbe> probes;
    std::vector<FieldView> views;
    for (unsigned i = 0; i < fields.size(); ++i) {
        const SkyField &field = fields[i];
        const glm::dvec3 centre = centreOf(field.circle);
        const glm::vec3 roughCentre = centre;
        const glm::vec3 observer = positionOf(observers[i]) - origin;
        const double radius = glm::radians(field.circle.radiusDegrees);
        const double fraction = field.time.daysSince(span.first) / window.days;
        window.observerReach = std::max(window.observerReach, glm::length(observer));
        window.widestRadius = std::max(window.widestRadius, float(radius));
        views.push_back({observers[i],
                         {centre.x, centre.y, centre.z},
                         chordOf(field.circle),
                         fraction,
                         field.limit});
        probes.push_back({{roughCentre.x, roughCentre.y, roughCentre.z},
                          {observer.x, observer.y, observer.z},
                          float(std::sin(radius)),
                          float(std::cos(radius)),
                          float(fraction),
                          float(std::min(field.limit, 1e30)),
                          i});
    }
    std::ranges::sort(probes, {}, [](const FieldProbe &probe) { return probe.centre[2]; });
    m_queue->write(*m_probes, probes);
    m_queue->write(*m_views, views);
    return window;
}

std::size_t FieldFinder::findCandidates(const FieldWindow &window, Task &task)
{
    m_queue->write(*m_counters, std::vector<std::uint32_t>{0, 0, ~0U});
    m_queue->launchInPieces(Launch::over("findCandidates", window.bodyCount),
                            200 + window.fieldCount, task,
                            {m_before.states.buffer(), m_after.states.buffer(),
                             m_placer.brightness(), *m_probes, window, *m_counters, *m_candidates});
    const auto counters = m_queue->read<std::uint32_t>(*m_counters, FieldCounters);
    if (counters[EndedCount] > m_endedCount) {
        m_endedCount = counters[EndedCount];
        for (const Node *node : {&m_before, &m_after}) {
            if (const BodyState state =
                    node->states.read(*m_queue, counters[FirstEnded], 1).front();
                state.hasEnded())
                m_firstEnded = {counters[FirstEnded], state};
        }
    }
    return counters[CandidateCount];
}

std::vector<std::size_t> FieldFinder::placeCandidates(const FieldWindow &window, std::size_t count,
                                                      std::vector<EphemerisRow> &rows)
{
    std::vector<std::size_t> unsure;
    if (count == 0)
        return unsure;
    auto candidates = m_queue->read<std::uint64_t>(*m_candidates, count);
    tbb::parallel_sort(candidates);
    const auto *figures = reinterpret_cast<const SkyFigures *>(m_readFigures->bytes().data());
    for (std::size_t first = 0; first < count; first += candidatesAtOnce) {
        const std::size_t size = std::min(candidatesAtOnce, count - first);
        m_queue->write(*m_candidates, 0, &candidates[first], size * sizeof(std::uint64_t));
        m_queue->launch(Launch::over("placeCandidates", size),
                        {m_before.states.buffer(), m_after.states.buffer(), m_placer.brightness(),
                         *m_massive, *m_views, window, *m_candidates, std::uint32_t(size),
                         *m_verdicts, *m_figures});
        const auto verdicts = m_queue->read<std::uint32_t>(*m_verdicts, size);
        m_queue->read(*m_figures, 0, m_readFigures->bytes().data(), size * sizeof(SkyFigures));
        for (std::size_t i = 0; i < size; ++i) {
            const std::uint64_t candidate = candidates[first + i];
            if (verdicts[i] == VerdictOutside)
                continue;
            if (verdicts[i] == VerdictUnsure)
                unsure.push_back(rows.size());
            else if (verdicts[i] != VerdictInside)
                m_doubts[BodyState{{}, {}, verdicts[i]}.status()].insert(std::uint32_t(candidate));
            rows.push_back({std::uint32_t(candidate >> 32), std::uint32_t(candidate), figures[i]});
        }
    }
    return unsure;
}

void FieldFinder::settle(std::span<const std::size_t> unsure, std::span<const SkyField> fields,
                         std::span<const SkyObserver> observers, std::vector<EphemerisRow> &rows,
                         Task &task)
{
    constexpr std::uint32_t dropped = ~0U;
    constexpr std::size_t mostApart = 4096;
    std::vector<bool> areUnsure(m_system->smallCount());
    std::vector<std::size_t> bodies;
    for (const std::size_t row : unsure) {
        if (!areUnsure[rows[row].body])
            bodies.push_back(rows[row].body);
        areUnsure[rows[row].body] = true;
    }
    std::ranges::sort(bodies);

    // A few among many are quicker by themselves, though they start again from the epoch.
    std::unique_ptr<Queue> ownQueue;
    std::optional<Propagator> own;
    if (bodies.size() <= std::min(mostApart, m_system->smallCount() / 64)) {
        Task unheard;
        if (!m_cpu)
            m_cpu = openDevice("cpu", Precision::Fp64, unheard);
        ownQueue = m_cpu->createQueue();
        own.emplace(*m_cpu, *ownQueue,
                    std::make_shared<SolarSystem>(m_system->withSmallBodies(bodies)), m_integration,
                    unheard);
    }
    std::vector<BodyState> states;
    std::optional<Time> reached;
    std::uint32_t aimedAt = dropped;
    glm::dvec3 centre(0);
    double chord = 0;
    for (const std::size_t index : unsure) {
        EphemerisRow &row = rows[index];
        const SkyField &field = fields[row.field];
        if (std::exchange(reached, field.time) != field.time)
            states = (own ? *own : m_propagator).statesAt(field.time, task);
        const BodyState &body =
            states[own ? std::ranges::lower_bound(bodies, row.body) - bodies.begin() : row.body];
        if (std::exchange(aimedAt, row.field) != row.field) {
            centre = centreOf(field.circle);
            chord = chordOf(field.circle);
        }
        // Every satellite comes here for every field. Light time moves none by this many radians.
        constexpr double lightTimeReach = 0.01;
        const glm::dvec3 offset = body.state.position - positionOf(observers[row.field]);
        if (!body.hasEnded()
            && glm::distance(glm::normalize(offset), centre) > chord + lightTimeReach) {
            row.body = dropped;
            continue;
        }
        row.seen = figuresOf(
            stateToBeSeen(*m_system, row.body, body.state, field.time, observers[row.field]),
            brightnessOf(*m_system, BodyIndex::ofSmall(row.body)), observers[row.field]);
        const bool isKept = !body.hasEnded() && isInField(row.seen, field);
        const bool isGiven = m_system->motionOf(row.body);
        if (body.status() != BodyStatus::Ok && (isKept || (isGiven && body.hasEnded()))) {
            m_doubts[body.status()].insert(row.body);
            if (isGiven && !m_firstDoubts.contains(body.status()))
                m_firstDoubts[body.status()] = m_system->nameWithTrouble(row.body, field.time);
        }
        if (!isKept)
            row.body = dropped;
    }
    rows.erase(std::remove_if(rows.begin() + std::ptrdiff_t(unsure.front()), rows.end(),
                              [](const EphemerisRow &row) { return row.body == dropped; }),
               rows.end());
}

std::size_t FieldFinder::find(std::span<const SkyField> fields,
                              std::span<const SkyObserver> observers, const EphemerisRow &first,
                              std::vector<EphemerisRow> &rows, Task &task)
{
    const TimeSpan span = windowOf(fields.front().time);
    reach(span, task);
    for (std::size_t taken = likelyFit(fields);; taken /= 2) {
        const FieldWindow window = upload(span, fields.first(taken), observers);
        const std::size_t count = findCandidates(window, task);
        if (count > m_capacity)
            continue;
        const std::size_t before = rows.size();
        if (const std::vector<std::size_t> unsure = placeCandidates(window, count, rows);
            !unsure.empty())
            settle(unsure, fields, observers, rows, task);
        for (EphemerisRow &row : std::span(rows).subspan(before)) {
            row.field += first.field;
            row.body += first.body;
        }
        return taken;
    }
}

void FieldFinder::warn(Task &task) const
{
    const auto nameOf = [&](std::size_t small) {
        return m_system->nameOf(BodyIndex::ofSmall(small));
    };
    const auto andOthers = [](const QString &name, std::size_t count) {
        return name + (count > 1 ? QString(" (and %1 more)").arg(count - 1) : QString());
    };
    if (m_endedCount > 0) {
        const auto &[small, state] = m_firstEnded;
        task.warn(QString("%1 cannot be followed past %2, and has no rows beyond: %3")
                      .arg(andOthers(nameOf(small), m_endedCount), state.time.toUtcText(),
                           textOf(state.status())));
    }
    for (const auto &[status, bodies] : m_doubts) {
        const QString first =
            m_firstDoubts.contains(status) ? m_firstDoubts.at(status) : nameOf(*bodies.begin());
        task.warn(andOthers(first, bodies.size()) + ": " + textOf(status));
    }
}

} // namespace tellurion
