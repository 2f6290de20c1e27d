#include "core/orbits/ephemeris.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/orbits/anchors.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/constants.h"
#include "core/orbits/massive_integrator.h"

#include <QCache>

#include <algorithm>
#include <cmath>
#include <mutex>

namespace tellurion {
namespace {

constexpr double integratedChunkDays = 128;
constexpr double usualSegmentDays = 4;
constexpr qsizetype chunkCacheBytes = qsizetype(128) << 20;
/// A century. Fresh memory costs a third as much as a span does, so more would not pay.
constexpr qsizetype anchoredCacheBytes = qsizetype(60) << 20;
constexpr Time firstServed = Time::fromJulianDate(2287185.5); // 1550-01-01
constexpr Time lastServed = Time::fromJulianDate(2688952.5);  // 2650-01-01

std::size_t segmentAt(const Segments &segments, double days)
{
    const std::vector<double> &bounds = segments.boundaries;
    return std::upper_bound(bounds.begin() + 1, bounds.end() - 1, days) - (bounds.begin() + 1);
}

State stateOnSegments(const Segments &segments, std::size_t body, std::size_t bodies, double days)
{
    const std::size_t segment = segmentAt(segments, days);
    const double half = (segments.boundaries[segment + 1] - segments.boundaries[segment]) / 2;
    const double tau = (days - segments.boundaries[segment]) / half - 1;
    State state;
    for (int axis = 0; axis < 3; ++axis) {
        const double *terms =
            &segments.coefficients[((segment * bodies + body) * 3 + axis) * Segments::terms];
        for (int power = Segments::terms - 1; power >= 0; --power) {
            state.velocity[axis] = state.velocity[axis] * tau + state.position[axis];
            state.position[axis] = state.position[axis] * tau + terms[power];
        }
    }
    state.velocity /= half;
    return state;
}

} // namespace

/// Chunk k covers the days from k to k + 1 times m_days after the epoch. It lies between two of
/// JPL's anchors, or is integrated outward. The states at its inner end are then kept for good, so
/// a chunk that leaves the cache comes back the same.
class Ephemeris::Chunks {
public:
    using Chunk = std::shared_ptr<const Segments>;

    explicit Chunks(const Ephemeris &ephemeris)
        : m_ephemeris(ephemeris), m_days(ephemeris.followsJpl() ? anchorDays : integratedChunkDays)
    {
        if (ephemeris.followsJpl()) {
            m_cache.setMaxCost(anchoredCacheBytes);
            m_starts = {{firstAnchor - 1, anchorStates(firstAnchor)},
                        {lastAnchor, anchorStates(lastAnchor)}};
            return;
        }
        std::vector<State> &start = m_starts[0];
        for (const Body &body : ephemeris.bodies())
            start.push_back(body.state);
        m_starts[-1] = start;
    }

    int indexAt(Time time) const
    {
        return int(std::floor(time.daysSince(m_ephemeris.epoch()) / m_days));
    }

    Chunk cached(int index)
    {
        const std::lock_guard lock(m_mutex);
        const Chunk *chunk = m_cache.object(index);
        return chunk ? *chunk : nullptr;
    }

    Chunk get(int index, Task *task)
    {
        if (Chunk chunk = cached(index))
            return chunk;
        if (m_ephemeris.followsJpl() && index >= firstAnchor && index < lastAnchor)
            return keep(index, integrateFromAnchor(m_ephemeris, index));
        const int outward = index < 0 ? -1 : 1;
        const int first = nearestStart(index);
        for (int next = first; next != index; next += outward) {
            if (task)
                task->report("Integrating the planets", double(next - first) / (index - first));
            integrate(next, task);
        }
        return integrate(index, task);
    }

private:
    int nearestStart(int index)
    {
        const std::lock_guard lock(m_mutex);
        return std::clamp(index, m_starts.begin()->first, m_starts.rbegin()->first);
    }

    /// Runs unlocked: two threads may do the same work, and get the same result.
    Chunk integrate(int index, Task *task)
    {
        const int outward = index < 0 ? -1 : 1;
        std::unique_lock lock(m_mutex);
        std::vector<State> states = m_starts.at(index);
        lock.unlock();

        const auto boundary = [&](int k) { return m_ephemeris.epoch().plusDays(k * m_days); };
        const int inner = index < 0 ? index + 1 : index;
        Segments segments = integrateMassiveBodies(m_ephemeris, states, boundary(inner),
                                                   boundary(inner + outward), task);
        lock.lock();
        m_starts.try_emplace(index + outward, std::move(states));
        lock.unlock();
        return keep(index, std::move(segments));
    }

    Chunk keep(int index, Segments segments)
    {
        Chunk chunk = std::make_shared<Segments>(std::move(segments));
        const std::lock_guard lock(m_mutex);
        const auto bytes = std::ssize(chunk->coefficients) * qsizetype(sizeof(double));
        m_cache.insert(index, new Chunk(chunk), std::min(bytes, chunkCacheBytes / 2));
        return chunk;
    }

    const Ephemeris &m_ephemeris;
    double m_days;
    std::mutex m_mutex;
    std::map<int, std::vector<State>> m_starts;
    QCache<int, Chunk> m_cache{chunkCacheBytes};
};

TimeSpan datesServedAbout(Time epoch)
{
    const TimeSpan usual{firstServed, lastServed};
    const double halfSpan = lastServed.daysSince(firstServed) / 2;
    return usual.holds(epoch) ? usual
                              : TimeSpan{epoch.plusDays(-halfSpan), epoch.plusDays(halfSpan)};
}

Ephemeris::Ephemeris(std::vector<Body> bodies, bool hasRelativity)
    : Ephemeris(std::move(bodies), hasRelativity, false)
{
}

Ephemeris::Ephemeris(std::vector<Body> bodies, bool hasRelativity, bool followsJpl)
    : m_bodies(std::move(bodies)), m_hasRelativity(hasRelativity), m_followsJpl(followsJpl),
      m_earth(indexOf(EarthIndex)), m_moon(indexOf(MoonIndex)), m_served(datesServedAbout(epoch())),
      m_chunks(std::make_unique<Chunks>(*this))
{
    for (const Body &body : m_bodies)
        m_radiiAu.push_back(radiusKmOf(body.identity) / kilometresPerAu);
}

Ephemeris::~Ephemeris() = default;

std::optional<std::size_t> Ephemeris::indexOf(std::size_t builtInIndex) const
{
    for (std::size_t body = 0; body < m_bodies.size(); ++body) {
        if (m_bodies[body].identity.isSameBody(builtInIdentity(builtInIndex)))
            return body;
    }
    return {};
}

std::shared_ptr<const Ephemeris> Ephemeris::builtIn(bool withAsteroids, bool hasRelativity)
{
    static std::mutex mutex;
    static std::shared_ptr<const Ephemeris> kept[2][2];
    const std::lock_guard lock(mutex);
    std::shared_ptr<const Ephemeris> &model = kept[withAsteroids][hasRelativity];
    if (!model)
        model.reset(new Ephemeris(builtInBodies(withAsteroids), hasRelativity,
                                  withAsteroids && hasRelativity));
    return model;
}

void requireServed(const TimeSpan &served, Time time)
{
    if (served.holds(time))
        return;
    const auto year = [](Time t) { return QString::number(2000 + t.days() / 365.2425, 'f', 0); };
    throw Error(QString("JD%1 is outside the dates served, which run from the year %2 to %3 "
                        "(JD%4 to JD%5)")
                    .arg(QString::number(time.julianDate(), 'g', 12), year(served.first),
                         year(served.last), QString::number(served.first.julianDate(), 'g', 12),
                         QString::number(served.last.julianDate(), 'g', 12)));
}

State Ephemeris::state(std::size_t body, Time time) const
{
    requireServed(time);
    if (time == epoch())
        return m_bodies[body].state;
    return stateOnSegments(*m_chunks->get(m_chunks->indexAt(time), nullptr), body, m_bodies.size(),
                           time.days());
}

std::vector<State> Ephemeris::states(Time time) const
{
    std::vector<State> states(m_bodies.size());
    for (std::size_t body = 0; body < states.size(); ++body)
        states[body] = state(body, time);
    return states;
}

void Ephemeris::prepare(Time time, Task &task) const
{
    requireServed(time);
    m_chunks->get(m_chunks->indexAt(time), &task);
}

bool Ephemeris::isReady(Time time) const
{
    return serves(time) && (time == epoch() || m_chunks->cached(m_chunks->indexAt(time)));
}

Segments Ephemeris::segments(Time from, Time to, Task &task) const
{
    const std::size_t stride = m_bodies.size() * 3 * Segments::terms;
    Segments joined;
    joined.coefficients.reserve(std::size_t(to.daysSince(from) / usualSegmentDays + 2) * stride);
    for (int index = m_chunks->indexAt(from); index <= m_chunks->indexAt(to); ++index) {
        const Chunks::Chunk chunk = m_chunks->get(index, &task);
        const std::size_t first = segmentAt(*chunk, from.days());
        const std::size_t end = segmentAt(*chunk, to.days()) + 1;
        if (joined.boundaries.empty())
            joined.boundaries.push_back(chunk->boundaries[first]);
        const double *boundaries = chunk->boundaries.data() + 1;
        const double *coefficients = chunk->coefficients.data();
        joined.boundaries.insert(joined.boundaries.end(), boundaries + first, boundaries + end);
        joined.coefficients.insert(joined.coefficients.end(), coefficients + first * stride,
                                   coefficients + end * stride);
        for (std::size_t segment = first; segment < end; ++segment)
            joined.commonPulls.push_back(chunk->commonPulls.empty() ? glm::dvec3()
                                                                    : chunk->commonPulls[segment]);
    }
    return joined;
}

} // namespace tellurion
