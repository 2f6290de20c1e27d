// How a SolarSystem finds its bodies by what users call them.
#include "core/base/error.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/designations.h"
#include "core/orbits/solar_system.h"

#include <QCache>

#include <charconv>

namespace tellurion {
namespace {

/// How well a body answers a query. The best rank that any body has decides.
enum class Rank {
    SameLabel,
    LabelInOtherCase,
    OwnRow,
    BuiltIn,
    CometsName,
    SatellitesName,
    PartOfSatellitesName,
    None
};

bool containsIgnoringCase(std::string_view text, std::string_view part)
{
    for (std::size_t start = 0; start + part.size() <= text.size(); ++start) {
        if ((text[start] | 32) == (part[0] | 32)
            && equalsIgnoringCase(text.substr(start, part.size()), part))
            return true;
    }
    return false;
}

/// "ISS (ZARYA)" is also "ISS", "Zarya", "25544" and "NORAD 25544". Its name gives way to a
/// built-in body's unless it is exact, since there is a satellite VENUS.
Rank rankOfSatellite(std::string_view label, int number, std::string_view query)
{
    if (equalsIgnoringCase(label, query))
        return label == query ? Rank::SameLabel : Rank::SatellitesName;
    const std::string_view digits =
        query.substr(equalsIgnoringCase(query.substr(0, 6), "NORAD ") ? 6 : 0);
    if (int asked = 0; std::from_chars(digits.begin(), digits.end(), asked).ptr == digits.end())
        return asked == number && number != 0 ? Rank::OwnRow : Rank::None;
    const std::size_t open = label.find(" (");
    return open != std::string_view::npos
                   && (equalsIgnoringCase(label.substr(0, open), query)
                       || equalsIgnoringCase(label.substr(open + 2, label.size() - open - 3),
                                             query))
               ? Rank::PartOfSatellitesName
               : Rank::None;
}

Rank rankOf(std::string_view label, const Identity &identity, std::string_view query,
            const ParsedName &wanted)
{
    if (identity.kind == Identity::Kind::Satellite)
        return rankOfSatellite(label, identity.number, query);
    if (equalsIgnoringCase(label, query))
        return label == query ? Rank::SameLabel : Rank::LabelInOtherCase;
    if (!identity.isKnown() || (wanted.identity.isKnown() && !identity.isSameBody(wanted.identity)))
        return Rank::None;
    if (wanted.properName.empty())
        return Rank::OwnRow;
    // "2024 YR4 clone 9" does not mean the minor planet 2024, but "4 Vesta" does mean "(4)".
    if (wanted.identity.isKnown())
        return containsIgnoringCase(label, wanted.properName) || parseName(query).identity.isKnown()
                   ? Rank::OwnRow
                   : Rank::None;
    if (!containsIgnoringCase(label, wanted.properName))
        return Rank::None;
    std::string_view name = parseQuery(label).properName;
    if (name.ends_with(')')) // "Name (2012 HN13)"
        name = name.substr(0, name.rfind(" ("));
    if (identity.kind == Identity::Kind::Comet && identity.number == 0 && !startsLikeComet(label)
        && !label.ends_with(')'))
        name.remove_prefix(std::min(name.find(' ') + 1, name.size())); // "2020 F3 NEOWISE"
    if (!equalsIgnoringCase(name, wanted.properName))
        return Rank::None;
    return identity.kind == Identity::Kind::Comet ? Rank::CometsName : Rank::OwnRow;
}

/// Whether a label is the wanted designation as some file spells it: "2024YR4", "K24Y04R", "00433".
bool spells(std::string_view label, const Identity &wanted)
{
    constexpr std::size_t shortest = 5;
    constexpr std::size_t longest = 14;
    constexpr std::string_view initials = "0123456789(_ACDIJKPTX";
    return wanted.isKnown() && label.size() >= shortest && label.size() <= longest
           && (label.size() == shortest || initials.find(label[0]) != std::string_view::npos)
           && label.find(' ') == std::string_view::npos
           && parseName(usualSpelling(label)).identity.isSameBody(wanted);
}

bool isMeant(const Body &massive, const std::string &query)
{
    return std::ranges::any_of(std::array{query, usualSpelling(query)}, [&](const auto &text) {
        return massive.identity.isSameBody(identityOfName(text, massive.gm))
               || rankOf(massive.name.toStdString(), massive.identity, text, parseQuery(text))
                      != Rank::None;
    });
}

} // namespace

struct SolarSystem::RecentAnswers {
    std::mutex mutex;
    QCache<QString, std::vector<BodyIndex>> byQuery{4096};
    std::pair<QString, std::vector<BodyIndex>> suggested; ///< a view asks again in every frame
};

std::shared_ptr<SolarSystem::RecentAnswers> SolarSystem::noAnswers()
{
    return std::make_shared<RecentAnswers>();
}

QString SolarSystem::numberSignOf(BodyIndex index) const
{
    if (index.isMassive())
        return QString("#m%1").arg(index.massive());
    return QString("#%1").arg((m_places.empty() ? index.small() : m_places[index.small()]) + 1);
}

QString SolarSystem::nameOf(BodyIndex index) const
{
    const QString name = index.isMassive() ? massive()[index.massive()].name
                                           : m_catalogue->names.text(m_smallRows[index.small()]);
    return name.isEmpty() ? numberSignOf(index) : name;
}

QString SolarSystem::queryFor(BodyIndex index) const
{
    return rememberedAnswers(nameOf(index)) == std::vector{index} ? nameOf(index)
                                                                  : numberSignOf(index);
}

std::vector<BodyIndex> SolarSystem::answers(const QString &query) const
{
    const std::string text = query.simplified().toStdString();
    const ParsedName wanted = parseQuery(text);
    std::map<Rank, std::vector<BodyIndex>> ranked;
    for (std::size_t i = 0; i < massive().size() && !text.empty(); ++i) {
        const BodyIndex index = BodyIndex::ofMassive(i);
        const bool isLabel = massive()[i].name == query;
        if (isMeant(massive()[i], text) || query == numberSignOf(index))
            ranked[i < m_builtInCount ? Rank::BuiltIn
                   : isLabel          ? Rank::SameLabel
                                      : Rank::OwnRow]
                .push_back(index);
    }
    for (std::size_t i = 0; i < smallCount() && !text.empty(); ++i) {
        const std::uint32_t row = m_smallRows[i];
        if (const Rank rank =
                rankOf(m_catalogue->names[row], m_catalogue->identities[row], text, wanted);
            rank != Rank::None)
            ranked[rank].push_back(BodyIndex::ofSmall(i));
    }
    // A number is first a minor planet's. The planets answer to theirs only beside tracks, where
    // NAIF ids are in use.
    if (const Identity naif = Identity::ofNaifId(query.toLongLong());
        ranked.empty() && naif.isKnown()) {
        for (std::size_t i = 0; i < smallCount(); ++i) {
            if (m_catalogue->identities[m_smallRows[i]].isSameBody(naif))
                ranked[Rank::OwnRow].push_back(BodyIndex::ofSmall(i));
        }
        for (std::size_t i = 0; i < massive().size() && ranked.empty() && !m_given.empty(); ++i) {
            if (massive()[i].identity.isSameBody(naif))
                ranked[Rank::BuiltIn].push_back(BodyIndex::ofMassive(i));
        }
    }
    if (const std::string usual = usualSpelling(text); ranked.empty() && usual != text)
        return answers(QString::fromStdString(usual));
    if (ranked.empty() && !query.startsWith('#')) {
        std::vector<BodyIndex> found;
        for (std::size_t i = 0; i < smallCount() && wanted.properName.empty(); ++i) {
            if (spells(m_catalogue->names[m_smallRows[i]], wanted.identity))
                found.push_back(BodyIndex::ofSmall(i));
        }
        return found;
    }
    if (ranked.empty()) {
        const std::size_t place = query.mid(1).toULongLong() - 1;
        const std::size_t small =
            m_places.empty() ? place : std::ranges::find(m_places, place) - m_places.begin();
        return small < smallCount() ? std::vector{BodyIndex::ofSmall(small)}
                                    : std::vector<BodyIndex>();
    }
    auto [rank, found] = *ranked.begin();
    // An asteroid and a comet may both be Halley.
    if (rank == Rank::OwnRow && !found.front().isMassive() && !ranked.contains(Rank::BuiltIn))
        found.insert(found.end(), ranked[Rank::CometsName].begin(), ranked[Rank::CometsName].end());
    return found;
}

std::vector<BodyIndex> SolarSystem::rememberedAnswers(const QString &query) const
{
    std::unique_lock lock(m_recent->mutex);
    if (const std::vector<BodyIndex> *known = m_recent->byQuery.object(query))
        return *known;
    lock.unlock();
    std::vector<BodyIndex> found = answers(query);
    lock.lock();
    m_recent->byQuery.insert(query, new std::vector(found));
    return found;
}

std::vector<BodyIndex> SolarSystem::suggestions(const QString &query) const
{
    std::unique_lock lock(m_recent->mutex);
    if (m_recent->suggested.first == query)
        return m_recent->suggested.second;
    lock.unlock();
    std::vector<BodyIndex> found = search(query, 6);
    lock.lock();
    m_recent->suggested = {query, found};
    return found;
}

void SolarSystem::refuse(const QString &query, std::size_t answerCount) const
{
    QStringList names;
    for (const BodyIndex index :
         answerCount > 1 ? rememberedAnswers(query.trimmed()) : suggestions(query))
        if (names.size() < 6)
            names << (answerCount > 1 ? nameOf(index) + " as " + numberSignOf(index)
                                      : nameOf(index));
    if (answerCount > 1) {
        throw Error(
            QString("\"%1\" names %2 bodies, among them %3. Give a number, a designation or its #")
                .arg(query, QString::number(answerCount), names.join(", ")));
    }
    throw Error(QString("there is no body \"%1\". Give a number, name or designation%2")
                    .arg(query, names.isEmpty() ? "" : ", such as " + names.join(", ")));
}

std::vector<BodyIndex> SolarSystem::findAll(const QString &query) const
{
    std::vector<BodyIndex> found = rememberedAnswers(query.trimmed());
    const auto isLikeFirst = [&](BodyIndex index) {
        return nameOf(index) == nameOf(found.front())
               || body(index).identity.isSameBody(body(found.front()).identity);
    };
    if (found.empty() || !std::ranges::all_of(found, isLikeFirst))
        refuse(query, found.size());
    return found;
}

BodyIndex SolarSystem::find(const QString &query) const
{
    const std::vector<BodyIndex> found = rememberedAnswers(query.trimmed());
    if (found.size() != 1)
        refuse(query, found.size());
    return found.front();
}

std::size_t SolarSystem::findMassive(const QString &query, const QString &role) const
{
    // The catalogue's own rows come last.
    for (std::size_t i = massive().size(); i-- > 0;) {
        if (isMeant(massive()[i], query.simplified().toStdString())
            || query == numberSignOf(BodyIndex::ofMassive(i)))
            return i;
    }
    throw Error(
        QString(
            "%1 needs a massive body, and %2 has no GM. Give it one in a state file, however small")
            .arg(role, nameOf(find(query))));
}

std::vector<BodyIndex> SolarSystem::search(const QString &text, std::size_t limit) const
{
    const std::string wanted = text.simplified().toStdString();
    if (wanted.empty())
        return {};
    std::vector<BodyIndex> found = rememberedAnswers(text.simplified());
    found.resize(std::min(found.size(), limit));
    const auto offer = [&](BodyIndex index, std::string_view name) {
        if (found.size() < limit && containsIgnoringCase(name, wanted)
            && std::ranges::count(found, index) == 0)
            found.push_back(index);
    };
    for (std::size_t i = 0; i < massive().size(); ++i)
        offer(BodyIndex::ofMassive(i), massive()[i].name.toStdString());
    for (std::size_t i = 0; i < smallCount() && found.size() < limit; ++i)
        offer(BodyIndex::ofSmall(i), m_catalogue->names[m_smallRows[i]]);
    return found;
}

} // namespace tellurion
