#include "core/orbits/membership.h"

#include "core/base/many_rows.h"
#include "core/base/task.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/constants.h"

#include <QHash>

namespace tellurion {
namespace {

/// A row this near to a massive body of its name is that body.
constexpr double sameBodyAu = 0.01;
/// A row that stands for a built-in body differs from it by no more than a spreadsheet's rounding.
constexpr double roundingAu = 0.1 / kilometresPerAu;
constexpr double roundingAuPerDay = roundingAu;
constexpr double roundingOfGm = 1e-9;

/// The identities seen so far.
class IdentityRegister {
public:
    explicit IdentityRegister(const Bodies &bodies) : m_identities(bodies.identities) {}

    /// Whether the row is the first of its body.
    bool add(std::uint32_t row)
    {
        const Identity &identity = m_identities[row];
        const Identity numbered{
            identity.number, identity.isFragment() ? identity.designation : Identity().designation,
            identity.kind};
        const Identity designated{0, identity.designation};
        const std::array keys{identity.number != 0 ? qHashBits(&numbered, sizeof numbered) : 0,
                              identity.designation[0] != 0 && !identity.isFragment()
                                  ? qHashBits(&designated, sizeof designated)
                                  : 0};
        for (const std::size_t key : keys) {
            const auto found = key == 0 ? m_rows.cend() : m_rows.constFind(key);
            if (found != m_rows.cend() && m_identities[*found].isSameBody(identity))
                return false;
        }
        for (const std::size_t key : keys) {
            if (key != 0)
                m_rows.insert(key, row);
        }
        return true;
    }

private:
    const std::vector<Identity> &m_identities;
    QHash<std::size_t, std::uint32_t> m_rows;
};

/// Rows that one warning names.
struct NamedRows {
    std::size_t count = 0;
    QStringList examples;

    void add(const Bodies &bodies, std::size_t row)
    {
        if (++count <= 5)
            examples << (bodies.names[row].empty() ? QString("row %1").arg(row + 1)
                                                   : bodies.names.text(row));
    }

    void warn(Task &task, const QString &what) const
    {
        if (count > 0)
            task.warn(QString("%1 %2: %3%4")
                          .arg(count == 1 ? "1 body was" : QString("%1 bodies were").arg(count),
                               what, examples.join(", "), count > 5 ? ", ..." : ""));
    }
};

/// The built-in body whose identity, name or number a row has.
std::optional<std::size_t> namesakeOf(const Bodies &bodies, std::size_t row)
{
    if (bodies.identities[row].isKnown())
        return builtInIndexOf(bodies.identities[row]);
    const std::string_view label = bodies.names[row];
    if (label.empty())
        return {};
    if (label.back() > '9')
        return builtInIndexNamed(label);
    return label.front() <= '9' ? builtInIndexOf(Identity::ofField(label)) : std::nullopt;
}

/// Barycentric. Its epoch must be served.
State stateAmong(const Ephemeris &massive, const Bodies &bodies, std::size_t row, Task &task)
{
    const Time epoch = bodies.epochs[row];
    massive.prepare(epoch, task);
    const auto center = findCenter(massive.bodies(), bodies.centerNames[bodies.centers[row]]);
    return bodies.state(row) + centerOfMass(massive.bodies(), center, massive.states(epoch));
}

/// By row, the built-in bodies that a file says are such. None, with a warning, if a user has
/// changed one of them.
std::map<std::size_t, std::size_t> findStandIns(const Bodies &bodies, Task &task)
{
    const std::shared_ptr<const Ephemeris> jpl = Ephemeris::builtIn();
    std::map<std::size_t, std::size_t> standIns;
    for (const std::size_t row : bodies.builtInRows) {
        const std::optional<std::size_t> body = builtInIndexOf(bodies.identities[row]);
        if (!body)
            continue;
        const auto isUnchanged = [&] {
            const State apart =
                stateAmong(*jpl, bodies, row, task) - jpl->state(*body, bodies.epochs[row]);
            return glm::length(apart.position) <= roundingAu
                   && glm::length(apart.velocity) <= roundingAuPerDay
                   && std::abs(bodies.gms[row] / jpl->bodies()[*body].gm - 1) <= roundingOfGm;
        };
        if (!jpl->serves(bodies.epochs[row]) || !isUnchanged()) {
            task.warn(QString("%1 is marked as built in, but its state or GM has been changed. So "
                              "the massive bodies are taken as the file gives them")
                          .arg(bodies.names.text(row)));
            return {};
        }
        standIns[row] = *body;
    }
    return standIns;
}

class MemberChoice {
public:
    MemberChoice(const Bodies &bodies, const SystemOptions &options, Task &task)
        : m_bodies(bodies), m_options(options), m_task(task), m_seen(bodies)
    {
    }

    Membership choose()
    {
        Membership members;
        std::vector<std::uint32_t> massive;
        const std::map<std::size_t, std::size_t> standIns = findStandIns(m_bodies, m_task);
        const std::optional<std::size_t> ownSun = m_bodies.ownSun(standIns.empty());
        const auto builtIn =
            ownSun ? nullptr
                   : Ephemeris::builtIn(m_options.hasMassiveAsteroids, m_options.hasRelativity);
        if (ownSun && admits(*ownSun, nullptr))
            massive.push_back(std::uint32_t(*ownSun));
        for (std::uint32_t row = 0; row < m_bodies.size(); ++row) {
            if (m_bodies.gms[row] != 0 && row != ownSun && !standIns.contains(row)
                && admits(row, builtIn.get()))
                massive.push_back(row);
        }
        members.ephemeris = buildEphemeris(m_bodies, massive, m_options, m_task);
        members.builtInCount = members.ephemeris->bodies().size() - massive.size();
        for (std::size_t i = 0; i < massive.size(); ++i)
            m_massiveRows.try_emplace(members.builtInCount + i, massive[i]);
        for (const auto &[row, builtInIndex] : standIns) {
            if (const std::optional<std::size_t> body = members.ephemeris->indexOf(builtInIndex))
                m_massiveRows.try_emplace(*body, std::uint32_t(row));
        }
        // No rule is about a sound row with no identity and no namesake.
        std::vector<std::uint8_t> arePlain(m_bodies.size());
        forEachOfMany(arePlain.size(), [&](std::size_t row) {
            arePlain[row] =
                !m_bodies.identities[row].isKnown() && isSound(row) && !namesakeOf(m_bodies, row);
        });
        reserveLarge(members.smallRows, m_bodies.size() - massive.size());
        for (std::uint32_t row = 0; row < m_bodies.size(); ++row) {
            if (m_bodies.gms[row] == 0 && (arePlain[row] || admits(row, members.ephemeris.get())))
                members.smallRows.push_back(row);
        }
        members.massiveRows = std::move(m_massiveRows);
        m_broken.warn(m_task, "left out for a number that is not finite, or a negative GM");
        m_duplicates.warn(m_task, "already there, by number or designation, and not added again "
                                  "(⟦keep_duplicates⟧ keeps them)");
        m_builtIn.warn(m_task, "already among the built-in bodies, and not added again");
        m_strays.warn(m_task,
                      "kept beside the massive body of that name, which is over 0.01 au away");
        return members;
    }

private:
    bool isSound(std::size_t row) const
    {
        const double gm = m_bodies.gms[row];
        return isFiniteState(m_bodies.state(row)) && std::isfinite(m_bodies.epochs[row].days() + gm)
               && gm >= 0;
    }

    bool admits(std::size_t row, const Ephemeris *massive)
    {
        if (row % 65536 == 0)
            m_task.throwIfCancelled();
        const double gm = m_bodies.gms[row];
        if (!isSound(row)) {
            m_broken.add(m_bodies, row);
            return false;
        }
        const std::optional<std::size_t> namesake =
            massive ? namesakeOf(m_bodies, row) : std::nullopt;
        const std::optional<std::size_t> body =
            namesake ? massive->indexOf(*namesake) : std::nullopt;
        if (body && isAt(row, *massive, *body)) {
            // Every catalogue lists Ceres and Pluto, so that alone deserves no warning.
            if (gm > 0)
                m_builtIn.add(m_bodies, row);
            m_massiveRows.try_emplace(*body, std::uint32_t(row));
            return false;
        }
        if (!m_bodies.identities[row].isKnown())
            return true;
        // Two massive bodies in one place could not be integrated.
        if ((gm > 0 || !m_options.keepsDuplicates) && !m_seen.add(std::uint32_t(row))) {
            m_duplicates.add(m_bodies, row);
            return false;
        }
        if (body)
            m_strays.add(m_bodies, row);
        return true;
    }

    bool isAt(std::size_t row, const Ephemeris &massive, std::size_t body) const
    {
        const Time epoch = m_bodies.epochs[row];
        if (!massive.serves(epoch))
            return false;
        const State state = stateAmong(massive, m_bodies, row, m_task);
        return glm::distance(state.position, massive.state(body, epoch).position) <= sameBodyAu;
    }

    const Bodies &m_bodies;
    const SystemOptions &m_options;
    Task &m_task;
    IdentityRegister m_seen;
    std::map<std::size_t, std::uint32_t> m_massiveRows;
    NamedRows m_broken;
    NamedRows m_duplicates;
    NamedRows m_builtIn;
    NamedRows m_strays;
};

} // namespace

Membership chooseMembers(const Bodies &bodies, const SystemOptions &options, Task &task)
{
    return MemberChoice(bodies, options, task).choose();
}

} // namespace tellurion
