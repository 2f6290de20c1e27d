#include "core/orbits/solar_system.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/elements.h"
#include "core/orbits/frames.h"
#include "core/orbits/massive_system.h"

#include <QCache>

#include <algorithm>
#include <cmath>
#include <mutex>

namespace tellurion {
namespace {

/// Of epochs with as many rows, the nearest to the massive bodies' own.
Time commonEpoch(const Bodies &bodies, std::span<const std::size_t> rows,
                 const Ephemeris &ephemeris)
{
    std::map<Time, std::size_t> counts;
    for (const std::size_t row : rows)
        ++counts[bodies.rows[row].epoch];
    Time best = ephemeris.epoch();
    std::pair<std::size_t, double> bestRank{0, 0};
    for (const auto &[epoch, count] : counts) {
        const std::pair rank{count, -std::abs(epoch.daysSince(ephemeris.epoch()))};
        if (ephemeris.serves(epoch) && rank > bestRank) {
            best = epoch;
            bestRank = rank;
        }
    }
    return best;
}

double gmAbout(const Ephemeris &ephemeris, std::span<const std::size_t> center)
{
    double gm = 0;
    for (std::size_t i = 0; i < ephemeris.bodies().size(); ++i) {
        if (center.empty() || std::find(center.begin(), center.end(), i) != center.end())
            gm += ephemeris.bodies()[i].gm;
    }
    return gm;
}

} // namespace

struct SolarSystem::RecentAnswers {
    std::mutex mutex;
    QCache<QString, std::vector<std::size_t>> byQuery{64};
};

SolarSystem::SolarSystem() : m_recent(std::make_shared<RecentAnswers>()) {}

SolarSystem::SolarSystem(Bodies bodies, const ForceModel &model, Task &task) : SolarSystem()
{
    m_isSynthetic = bodies.isSynthetic;
    const SortedRows rows = sortRows(bodies, model, task);
    m_ephemeris = buildEphemeris(bodies, rows, model, task);
    m_epoch = commonEpoch(bodies, rows.small, *m_ephemeris);
    placeSmallBodies(bodies, rows.small, task);

    for (const std::size_t row : rows.massive) {
        if (bodies.nonGravitational.contains(row))
            task.warn(QString("%1 is massive, so its A1, A2 and A3 were left out")
                          .arg(bodies.rows[row].name));
    }
}

void SolarSystem::placeSmallBodies(Bodies &bodies, std::span<const std::size_t> rows, Task &task)
{
    std::map<std::uint16_t, std::vector<std::size_t>> centers;
    std::map<std::pair<Time, std::uint16_t>, State> origins;
    m_small.reserve(rows.size());
    for (const std::size_t row : rows) {
        Body &body = bodies.rows[row];
        if (!centers.contains(body.center))
            centers[body.center] = findCenter(m_ephemeris->bodies(), bodies.centers[body.center]);
        const std::vector<std::size_t> &center = centers[body.center];
        if (!m_ephemeris->serves(body.epoch)) {
            body.state = keplerDrift(body.state, gmAbout(*m_ephemeris, center),
                                     m_epoch.daysSince(body.epoch));
            body.epoch = m_epoch;
            m_broughtIn.push_back(m_small.size());
        }
        origins.try_emplace({body.epoch, body.center});
        if (const auto force = bodies.nonGravitational.find(row);
            force != bodies.nonGravitational.end())
            m_forces[m_small.size()] = force->second;
        m_small.push_back(std::move(body));
    }

    // In order of date, so that each stretch of the ephemeris is needed once.
    for (auto &[key, origin] : origins) {
        m_ephemeris->prepare(key.first, task);
        origin = centerOfMass(m_ephemeris->bodies(), centers[key.second],
                              m_ephemeris->states(key.first));
    }
    for (Body &body : m_small) {
        body.state = body.state + origins[{body.epoch, body.center}];
        body.center = Bodies::barycenter;
    }
}

const Body &SolarSystem::body(std::size_t index) const
{
    return index < massiveCount() ? m_ephemeris->bodies()[index] : m_small[index - massiveCount()];
}

QString SolarSystem::nameOf(std::size_t index) const
{
    if (!body(index).name.isEmpty())
        return body(index).name;
    return index < massiveCount() ? QString("#m%1").arg(index)
                                  : QString("#%1").arg(index - massiveCount() + 1);
}

std::vector<std::size_t> SolarSystem::answers(const QString &query) const
{
    const BodyName wanted = BodyName::parse(query);
    // A comet's number may stand apart from its fragment's letter, so look for one word only.
    const auto firstWord = [](const QString &part) {
        return part.section(' ', 0, 0).section('-', 0, 0);
    };
    QStringList words{firstWord(wanted.number), firstWord(wanted.name),
                      firstWord(wanted.designation)};
    words.removeAll("");

    std::vector<std::size_t> found;
    std::vector<std::size_t> comets;
    for (std::size_t i = 0; i < bodyCount(); ++i) {
        const QString &name = body(i).name;
        const auto holds = [&](const QString &word) {
            return name.contains(word, Qt::CaseInsensitive);
        };
        if (name.isEmpty()) {
            if (query.startsWith('#') && nameOf(i) == query)
                found.push_back(i);
        } else if (i < massiveCount() || std::any_of(words.begin(), words.end(), holds)) {
            const BodyName parts = i < massiveCount() ? completedName(name) : BodyName::parse(name);
            if (parts.answersTo(wanted))
                (parts.isComet ? comets : found).push_back(i);
        }
    }
    found.insert(found.end(), comets.begin(), comets.end());
    return found;
}

std::vector<std::size_t> SolarSystem::rememberedAnswers(const QString &query) const
{
    std::unique_lock lock(m_recent->mutex);
    if (const std::vector<std::size_t> *known = m_recent->byQuery.object(query))
        return *known;
    lock.unlock();
    std::vector<std::size_t> found = answers(query);
    lock.lock();
    m_recent->byQuery.insert(query, new std::vector(found));
    return found;
}

std::size_t SolarSystem::find(const QString &query) const
{
    const std::vector<std::size_t> found = rememberedAnswers(query.trimmed());
    if (found.size() == 1 || (!found.empty() && found.front() < massiveCount()))
        return found.front();

    QStringList names;
    for (const std::size_t index : search(query, 6))
        names << nameOf(index);
    if (!found.empty()) {
        throw Error(QString("\"%1\" names %2 bodies, among them %3. Give a number or designation")
                        .arg(query, QString::number(found.size()), names.join(", ")));
    }
    throw Error(QString("there is no body \"%1\". Give a number, name or designation%2")
                    .arg(query, names.isEmpty() ? "" : ", such as " + names.join(", ")));
}

std::vector<std::size_t> SolarSystem::search(const QString &text, std::size_t limit) const
{
    const QString wanted = text.simplified();
    if (wanted.isEmpty())
        return {};
    std::vector<std::size_t> found = rememberedAnswers(wanted);
    found.resize(std::min(found.size(), limit));
    for (std::size_t i = 0; i < bodyCount() && found.size() < limit; ++i) {
        if (body(i).name.contains(wanted, Qt::CaseInsensitive)
            && std::find(found.begin(), found.end(), i) == found.end())
            found.push_back(i);
    }
    return found;
}

SolarSystem SolarSystem::withSmallBodies(std::span<const std::size_t> smallIndices) const
{
    SolarSystem part;
    part.m_ephemeris = m_ephemeris;
    part.m_epoch = m_epoch;
    part.m_isSynthetic = m_isSynthetic;
    part.m_small.reserve(smallIndices.size());
    for (const std::size_t index : smallIndices) {
        if (const auto force = m_forces.find(index); force != m_forces.end())
            part.m_forces[part.m_small.size()] = force->second;
        if (std::binary_search(m_broughtIn.begin(), m_broughtIn.end(), index))
            part.m_broughtIn.push_back(part.m_small.size());
        part.m_small.push_back(m_small[index]);
        part.m_small.back().name = nameOf(massiveCount() + index);
    }
    return part;
}

} // namespace tellurion
