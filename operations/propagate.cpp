#include "operations/propagate.h"

#include "backends/engines/orbits/propagator.h"
#include "core/base/large_memory.h"
#include "core/base/many_rows.h"
#include "core/orbits/frames.h"
#include "core/orbits/satellite.h"
#include "core/session/attachments.h"

#include <numeric>
#include <set>
#include <tbb/parallel_for.h>

namespace tellurion {
namespace {

/// All that decides a run's result, but for the device.
Provenance provenanceOf(const PropagateRequest &request, Task &task)
{
    QStringList inputs;
    for (const QString &file : request.input.files)
        inputs << checksumOfFile(file, task);
    QStringList settings{"bodies=" + request.bodies.value_or(QStringList("all")).join(','),
                         QString("elements=%1").arg(request.withElements)};
    for (const SettingSpec &spec : settingSpecs()) {
        if (std::string_view(spec.key).starts_with("orbits."))
            settings << spec.key + ('=' + request.input.settings.text(spec.key));
    }
    return {inputs.join(' '), settings.join(' ')};
}

/// The first so many small bodies of a system, as far as their status is not ok at some date.
class Doubts {
public:
    /// Impacts on the bodies `reported` are told elsewhere.
    Doubts(const SolarSystem &system, std::size_t count, std::vector<std::size_t> reported)
        : m_system(system), m_count(count), m_reported(std::move(reported))
    {
    }

    void note(const StateBuffer &states, Queue &queue)
    {
        const std::vector<std::uint32_t> flags = states.readFlags(queue);
        for (std::size_t small = 0; small < m_count; ++small) {
            const BodyState body{{}, {}, flags[small]};
            if (body.status() == BodyStatus::Ok
                || std::ranges::count(m_reported, body.struckBody()) > 0)
                continue;
            auto &[bodies, examples] = m_alike[body.status()];
            if (bodies.insert(small).second && examples.size() < mostExamples)
                examples << fateOf(small, states.read(queue, small, 1).front());
        }
    }

    void warn(Task &task) const
    {
        for (const auto &[status, alike] : m_alike) {
            const auto count = std::ssize(alike.bodies);
            task.warn(QString("%1 the status \"%2\": %3%4")
                          .arg(count == 1 ? "1 body has" : QString("%1 bodies have").arg(count),
                               textOf(status), alike.examples.join("; "),
                               count > mostExamples ? "; ..." : ""));
        }
    }

private:
    static constexpr qsizetype mostExamples = 5;

    struct Alike {
        std::set<std::size_t> bodies;
        QStringList examples;
    };

    QString fateOf(std::size_t small, const BodyState &state) const
    {
        if (m_system.motionOf(small) && !state.struckBody())
            return m_system.nameWithTrouble(small, state.time);
        QString text = m_system.nameOf(BodyIndex::ofSmall(small));
        const bool isAtStart = std::abs(state.time.daysSince(m_system.epochOf(small))) < 1e-10;
        if (const std::optional<std::size_t> struck = state.struckBody())
            text += (isAtStart ? " starts inside " : " strikes ")
                    + m_system.nameOf(BodyIndex::ofMassive(*struck));
        return state.hasEnded() ? text + " at " + state.time.toUtcText() : text;
    }

    const SolarSystem &m_system;
    std::size_t m_count;
    std::vector<std::size_t> m_reported;
    std::map<BodyStatus, Alike> m_alike;
};

/// The states at the ends of the span show what else has become of the bodies.
std::vector<Approach> searchAndNote(Propagator &propagator, Queue &queue,
                                    const ApproachSearch &search, Doubts &doubts, Task &task,
                                    const std::function<void()> &meanwhile = {})
{
    return propagator.findApproaches(search, task, [&] {
        const auto noteAt = [&](Time time) {
            StateBuffer states = propagator.createStateBuffer();
            propagator.statesAt(time, states, task);
            doubts.note(states, queue);
        };
        noteAt(search.from);
        meanwhile ? meanwhile() : noteAt(search.to);
    });
}

} // namespace

std::int64_t DateSeries::count() const
{
    // Two instants that are whole days apart in UTC are not quite so in TDB.
    constexpr double slackDays = 10 / Time::secondsPerDay;
    if (!everyDays || from == to)
        return 1;
    const double span = std::abs(to.daysSince(from)) - std::min(slackDays, *everyDays / 100);
    return std::max<std::int64_t>(std::int64_t(std::ceil(span / *everyDays)), 1) + 1;
}

Time DateSeries::at(std::int64_t index) const
{
    if (!everyDays || index + 1 == count())
        return to;
    return from.plusDays(std::copysign(double(index) * *everyDays, to.daysSince(from)));
}

std::vector<BodyIndex> findBodies(const SolarSystem &system, const QStringList &queries)
{
    std::vector<BodyIndex> found;
    for (const QString &query : queries) {
        for (const BodyIndex body : system.findAll(query)) {
            if (std::ranges::count(found, body) == 0)
                found.push_back(body);
        }
    }
    std::stable_partition(found.begin(), found.end(), std::mem_fn(&BodyIndex::isMassive));
    return found;
}

std::vector<std::size_t> findTargets(const SolarSystem &system, const QStringList &queries)
{
    std::vector<std::size_t> targets;
    for (const QString &query : queries) {
        const std::size_t body = system.findMassive(query, "⟦with⟧");
        if (std::ranges::count(targets, body) == 0)
            targets.push_back(body);
    }
    return targets;
}

Propagation::Propagation(const PropagateRequest &request, Task &task)
    : m_integration(integrationFrom(request.input.settings)),
      m_describesRows(request.describesRows || request.withElements)
{
    if (request.from && !request.everyDays && !request.findsApproaches)
        task.warn("⟦from⟧ has no effect without ⟦every⟧ or ⟦encounters⟧");
    m_system = std::make_shared<SolarSystem>(request.input.bodies,
                                             systemOptionsFrom(request.input.settings), task);
    m_dates = {request.from.value_or(request.input.sessionDate.value_or(m_system->epoch())),
               request.to, request.everyDays};
    m_system->ephemeris().requireServed(m_dates.from);
    m_system->ephemeris().requireServed(m_dates.to);
    if (request.findsApproaches)
        m_search = {m_dates.from, m_dates.to, findTargets(*m_system, request.with),
                    request.withinAu};
    choose(request);
    warnOfOldElements(*m_system, {m_dates.at(0), m_dates.to}, task);

    m_table.dateCount = m_dates.count();
    m_table.part = request.part;
    if (request.part.count > 1)
        m_table.provenance = provenanceOf(request, task);
    if (m_center)
        m_table.center = m_system->nameOf(*m_center);
    for (std::size_t body = 0; request.withElements && body < m_system->massive().size(); ++body) {
        if (!m_center || m_center == BodyIndex::ofMassive(body))
            m_table.elementsGm += m_system->massive()[body].gm;
    }
    if (request.withElements && m_table.elementsGm == 0)
        throw UsageError(
            QString("⟦elements⟧ needs a massive centre, and %1 has no GM.").arg(m_table.center));
    m_keepsEveryBody = !request.bodies && request.part.count == 1 && m_table.dateCount == 1;
}

/// Keeps this part's share of the chosen small bodies, and the centre, and numbers them anew.
void Propagation::choose(const PropagateRequest &request)
{
    const SolarSystem &all = *m_system;
    if (!request.center && request.withElements)
        m_center = BodyIndex();
    else if (request.center && Bodies().centerIndex(*request.center) != Bodies::barycenter)
        m_center = all.find(*request.center);

    std::vector<std::size_t> small(request.bodies ? 0 : all.smallCount());
    m_massive.resize(request.bodies ? 0 : all.massive().size());
    std::iota(small.begin(), small.end(), 0);
    std::iota(m_massive.begin(), m_massive.end(), 0);
    for (const BodyIndex body : findBodies(all, request.bodies.value_or(QStringList())))
        body.isMassive() ? m_massive.push_back(body.massive()) : small.push_back(body.small());
    const bool startsAtFrom = request.everyDays || request.findsApproaches;
    m_work = {bodyYearsOf(
                  all, small.size(), [&](std::size_t i) { return BodyIndex::ofSmall(small[i]); },
                  m_integration, {startsAtFrom ? m_dates.from : m_dates.to, m_dates.to},
                  double(m_dates.count())),
              request.part.count};
    const auto first = std::ptrdiff_t(request.part.first(small.size()));
    small.resize(request.part.end(small.size()));
    small.erase(small.begin(), small.begin() + first);
    m_smallCount = small.size();

    if (m_center && !m_center->isMassive()) {
        const std::size_t place = std::ranges::find(small, m_center->small()) - small.begin();
        if (place == small.size())
            small.push_back(m_center->small());
        m_center = BodyIndex::ofSmall(place);
    }
    if (small.size() < all.smallCount() || !std::ranges::is_sorted(small))
        m_system = std::make_shared<SolarSystem>(all.withSmallBodies(small));
}

void Propagation::describeRows()
{
    Bodies &rows = m_table.rows = {};
    const std::size_t count = m_massive.size() + m_smallCount;
    m_table.statuses.assign(count, BodyStatus::Ok);
    if (!m_describesRows) {
        rows.positions = largeVector<glm::dvec3>(count);
        rows.velocities = largeVector<glm::dvec3>(count);
        return;
    }
    for (const std::size_t body : m_massive) {
        Body row = m_system->massive()[body];
        row.center = Bodies::barycenter;
        row.nonGravitational.reset();
        row.isBuiltIn = m_system->ephemeris().followsJpl();
        rows.add(row);
    }
    rows.append(m_system->catalogue(), std::span(m_system->smallRows()).first(m_smallCount));
    rows.isSynthetic = m_system->catalogue().isSynthetic;
    rows.motions.clear();
    if (holdsForAllOfMany(rows.size(), [&](std::size_t row) { return !rows.names[row].empty(); }))
        return;
    TextColumn names;
    names.reserve(rows.size(), rows.names.bytes());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (!rows.names[row].empty())
            names.push_back(rows.names[row]);
        else
            names.push_back(m_system
                                ->nameOf(row < m_massive.size()
                                             ? BodyIndex::ofMassive(m_massive[row])
                                             : BodyIndex::ofSmall(row - m_massive.size()))
                                .toStdString());
    }
    rows.names = std::move(names);
}

void Propagation::fillDate(Time time, const StateBuffer &states, Queue &queue)
{
    constexpr std::size_t batchSize = 1 << 16;
    const Ephemeris &ephemeris = m_system->ephemeris();
    const auto stateOf = [&](const BodyState &body) {
        return isLost(body.status()) ? State{glm::dvec3(NAN), glm::dvec3(NAN)}
                                     : body.stateOrRestingPlace(ephemeris, time);
    };
    State origin;
    if (m_center && m_center->isMassive())
        origin = ephemeris.state(m_center->massive(), time);
    else if (m_center)
        origin = stateOf(states.read(queue, m_center->small(), 1).front());
    const auto put = [&](std::size_t row, const State &state) {
        m_table.rows.positions[row] = state.position - origin.position;
        m_table.rows.velocities[row] = state.velocity - origin.velocity;
    };
    m_table.setTime(time);
    for (std::size_t row = 0; row < m_massive.size(); ++row)
        put(row, ephemeris.state(m_massive[row], time));
    for (std::size_t first = 0; first < m_smallCount; first += batchSize) {
        const std::vector<BodyState> batch =
            states.read(queue, first, std::min(batchSize, m_smallCount - first));
        BodyStatus *statuses = &m_table.statuses[m_massive.size() + first];
        tbb::parallel_for(tbb::blocked_range<std::size_t>(0, batch.size(), 4096), [&](auto range) {
            for (std::size_t i = range.begin(); i < range.end(); ++i) {
                statuses[i] = batch[i].status();
                put(m_massive.size() + first + i, stateOf(batch[i]));
            }
        });
    }
}

std::vector<Approach> Propagation::run(Device &device, StateSink *sink, Task &task)
{
    if (sink) {
        describeRows();
        sink->begin(m_table);
    }
    const std::unique_ptr<Queue> queue = device.createQueue();
    Propagator propagator(device, *queue, m_system, m_integration, task);
    if (m_dates.count() == 1)
        propagator.setCheckpointBytes(0);
    Doubts doubts(*m_system, m_smallCount,
                  m_search && !sink ? m_search->with : std::vector<std::size_t>());
    const auto writeStates = [&] {
        StateBuffer states = propagator.createStateBuffer();
        for (std::int64_t index = 0; index < m_dates.count(); ++index) {
            propagator.statesAt(m_dates.at(index), states, task);
            task.report("Writing states", double(index) / double(m_dates.count()));
            doubts.note(states, *queue);
            fillDate(m_dates.at(index), states, *queue);
            sink->add(m_table);
        }
    };
    std::vector<Approach> approaches;
    if (m_search)
        approaches = searchAndNote(propagator, *queue, *m_search, doubts, task,
                                   sink ? writeStates : std::function<void()>());
    else if (sink)
        writeStates();
    std::erase_if(approaches,
                  [&](const Approach &one) { return one.body.small() >= m_smallCount; });
    doubts.warn(task);
    return approaches;
}

} // namespace tellurion
