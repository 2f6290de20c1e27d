#include "core/orbits/massive_system.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/frames.h"

#include <QHash>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tellurion {
namespace {

/// The cost of the ephemeris grows with the square of this.
constexpr std::size_t massiveBodyLimit = 512;

/// The bodies seen so far, by each part of their names.
class NameRegister {
public:
    explicit NameRegister(std::size_t bodies)
    {
        for (QHash<QString, Entry> &seen : m_seen)
            seen.reserve(qsizetype(bodies));
    }

    /// The tag of a body that is the same as `name`; or, if it is new, empty.
    std::optional<int> add(const BodyName &name, int tag)
    {
        const QString keys[] = {name.number, name.designation, name.isComet ? "" : name.name};
        for (int part = 0; part < 3; ++part) {
            const auto found =
                keys[part].isEmpty() ? m_seen[part].cend() : m_seen[part].constFind(keys[part]);
            const bool areBothNumbered =
                found != m_seen[part].cend() && found->isNumbered && !name.number.isEmpty();
            if (found != m_seen[part].cend() && (part == 0 || !areBothNumbered))
                return found->tag;
        }
        for (int part = 0; part < 3; ++part) {
            if (!keys[part].isEmpty() && !keys[part].startsWith('#'))
                m_seen[part].insert(keys[part], {tag, !name.number.isEmpty()});
        }
        return std::nullopt;
    }

private:
    struct Entry {
        int tag = 0;
        bool isNumbered = false;
    };
    QHash<QString, Entry> m_seen[3];
};

bool isFiniteRow(const Body &body)
{
    const glm::dvec3 sum = body.state.position * 0.0 + body.state.velocity * 0.0;
    return std::isfinite(sum.x + sum.y + sum.z + body.epoch.days() + body.gm) && body.gm >= 0;
}

void warnOfRows(Task &task, const QStringList &names, const QString &what)
{
    if (!names.isEmpty()) {
        task.warn(
            QString("%1 %2: %3%4")
                .arg(names.size() == 1 ? "1 body was" : QString("%1 bodies were").arg(names.size()),
                     what, names.mid(0, 5).join(", "), names.size() > 5 ? ", ..." : ""));
    }
}

std::vector<Body> bodiesAt(std::vector<Body> bodies, Time time, bool hasRelativity, Task &task)
{
    if (time == bodies.front().epoch)
        return bodies;
    const Ephemeris ephemeris(bodies, hasRelativity);
    ephemeris.prepare(time, task);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        bodies[i].state = ephemeris.state(i, time);
        bodies[i].epoch = time;
    }
    return bodies;
}

std::vector<State> statesOf(const std::vector<Body> &bodies)
{
    std::vector<State> states(bodies.size());
    std::transform(bodies.begin(), bodies.end(), states.begin(), std::mem_fn(&Body::state));
    return states;
}

/// Appends rows of one epoch. Each is placed once the bodies that it is given about are.
void joinRows(std::vector<Body> &system, const Bodies &bodies, std::span<const std::size_t> rows)
{
    for (const std::size_t row : rows)
        system.push_back(bodies.rows[row]);
    const auto isPlaced = [&](std::size_t i) { return system[i].center == Bodies::barycenter; };
    for (bool hasPlaced = true; std::exchange(hasPlaced, false);) {
        for (std::size_t i = 0; i < system.size(); ++i) {
            if (isPlaced(i))
                continue;
            const auto members = findCenter(system, bodies.centers[system[i].center]);
            // A body that is part of its own centre defines the origin.
            const bool isOrigin = std::find(members.begin(), members.end(), i) != members.end();
            if (!isOrigin && !std::all_of(members.begin(), members.end(), isPlaced))
                continue;
            if (!isOrigin)
                system[i].state = system[i].state + centerOfMass(system, members, statesOf(system));
            system[i].center = Bodies::barycenter;
            hasPlaced = true;
        }
    }
    for (std::size_t i = 0; i < system.size(); ++i) {
        if (!isPlaced(i))
            throw Error(QString("the centre of %1 leads back to itself").arg(system[i].name));
    }
}

void moveToBarycenter(std::vector<Body> &bodies)
{
    std::vector<std::size_t> all(bodies.size());
    std::iota(all.begin(), all.end(), 0);
    const State center = centerOfMass(bodies, all, statesOf(bodies));
    for (Body &body : bodies)
        body.state = body.state - center;
}

} // namespace

std::vector<std::size_t> findCenter(const std::vector<Body> &massive, const QString &center)
{
    if (center == Bodies().centers[Bodies::barycenter])
        return {};
    const BodyName wanted = completedName(center);
    for (std::size_t i = 0; i < massive.size(); ++i) {
        if (BodyName::parse(massive[i].name).isSameBody(wanted))
            return {i};
    }
    if (wanted.name == "earth-moon")
        return {findCenter(massive, "Earth").front(), findCenter(massive, "Moon").front()};
    throw Error(
        QString("states are given about \"%1\", which is not among the massive bodies. Give "
                "them about the Sun, a planet or the barycenter")
            .arg(center));
}

State centerOfMass(const std::vector<Body> &massive, std::span<const std::size_t> members,
                   std::span<const State> states)
{
    double gm = 0;
    for (const std::size_t i : members)
        gm += massive[i].gm;
    State center;
    for (const std::size_t i : members) {
        const double share = massive[i].gm / gm;
        center = center + State{share * states[i].position, share * states[i].velocity};
    }
    return center;
}

SortedRows sortRows(const Bodies &bodies, const ForceModel &model, Task &task)
{
    enum Origin { BuiltIn, MassiveRow, SmallRow };
    SortedRows sorted;
    QStringList broken;
    std::vector<std::size_t> order;
    for (std::size_t row = 0; row < bodies.rows.size(); ++row) {
        if (isFiniteRow(bodies.rows[row]))
            order.push_back(row);
        else
            broken << (bodies.rows[row].name.isEmpty() ? QString("row %1").arg(row + 1)
                                                       : bodies.rows[row].name);
    }
    const auto massiveEnd = std::stable_partition(
        order.begin(), order.end(), [&](std::size_t row) { return bodies.rows[row].gm > 0; });
    const auto sun = std::find_if(order.begin(), massiveEnd, [&](std::size_t row) {
        return BodyName::parse(bodies.rows[row].name).name == "sun";
    });
    sorted.hasOwnSun = sun != massiveEnd;

    NameRegister names(order.size());
    if (sorted.hasOwnSun) {
        std::rotate(order.begin(), sun, sun + 1);
    } else {
        for (const Body &body : builtInBodies(model.hasMassiveAsteroids))
            names.add(completedName(body.name), BuiltIn);
    }
    QStringList twins;
    for (const std::size_t row : order) {
        task.throwIfCancelled();
        const Body &body = bodies.rows[row];
        const bool isMassive = body.gm > 0;
        const std::optional<int> twin = body.name.isEmpty() ? std::nullopt
                                        : isMassive
                                            ? names.add(completedName(body.name), MassiveRow)
                                            : names.add(BodyName::parse(body.name), SmallRow);
        // Every catalogue lists Ceres and Pluto, so that alone deserves no warning.
        if (!twin)
            (isMassive ? sorted.massive : sorted.small).push_back(row);
        else if (isMassive || *twin == SmallRow)
            twins << body.name;
    }
    warnOfRows(task, broken, "left out for a number that is not finite, or a negative GM");
    warnOfRows(task, twins, "already there, by number or name, and not added again");
    return sorted;
}

std::shared_ptr<const Ephemeris> buildEphemeris(const Bodies &bodies, const SortedRows &rows,
                                                const ForceModel &model, Task &task)
{
    std::vector<Body> system;
    if (!rows.hasOwnSun)
        system = builtInBodies(model.hasMassiveAsteroids);
    if (system.size() + rows.massive.size() > massiveBodyLimit) {
        throw Error(QString("there are %1 massive bodies, and the limit is %2. Set the GM of the "
                            "lighter ones to 0")
                        .arg(system.size() + rows.massive.size())
                        .arg(massiveBodyLimit));
    }

    const Time anchor = rows.hasOwnSun ? bodies.rows[rows.massive.front()].epoch : builtInEpoch;
    std::map<std::pair<double, Time>, std::vector<std::size_t>> byEpoch;
    for (const std::size_t row : rows.massive) {
        const Time epoch = bodies.rows[row].epoch;
        byEpoch[{std::abs(epoch.daysSince(anchor)), epoch}].push_back(row);
    }
    for (const auto &[key, group] : byEpoch) {
        const bool isFirst = system.empty();
        if (!isFirst)
            system = bodiesAt(std::move(system), key.second, model.hasRelativity, task);
        joinRows(system, bodies, group);
        if (isFirst && bodies.rows[group.front()].center != Bodies::barycenter)
            moveToBarycenter(system);
    }
    return std::make_shared<Ephemeris>(std::move(system), model.hasRelativity);
}

} // namespace tellurion
