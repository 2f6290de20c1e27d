#include "core/orbits/massive_system.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/frames.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tellurion {
namespace {

/// The cost of the ephemeris grows with the square of this.
constexpr std::size_t massiveBodyLimit = 512;

std::vector<Body> bodiesAt(const Ephemeris &ephemeris, Time time, Task &task)
{
    std::vector<Body> bodies = ephemeris.bodies();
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
void joinRows(std::vector<Body> &system, const Bodies &bodies, std::span<const std::uint32_t> rows)
{
    for (const std::uint32_t row : rows)
        system.push_back(bodies.row(row));
    const auto isPlaced = [&](std::size_t i) { return system[i].center == Bodies::barycenter; };
    for (bool hasPlaced = true; std::exchange(hasPlaced, false);) {
        for (std::size_t i = 0; i < system.size(); ++i) {
            if (isPlaced(i))
                continue;
            const auto members = findCenter(system, bodies.centerNames[system[i].center]);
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
    if (center == Bodies().centerNames[Bodies::barycenter])
        return {};
    const Identity wanted = parseQuery(center.toStdString()).identity;
    const Identity named = identityOfName(center.toStdString(), 1);
    for (std::size_t i = 0; i < massive.size(); ++i) {
        const Body &body = massive[i];
        if (body.name.compare(center, Qt::CaseInsensitive) == 0 || body.identity.isSameBody(named)
            || body.identity.isSameBody(wanted))
            return {i};
    }
    if (center.startsWith("earth-moon", Qt::CaseInsensitive))
        return {findCenter(massive, "Earth").front(), findCenter(massive, "Moon").front()};
    throw Error(
        QString("bodies are given about \"%1\", which is not among the massive bodies. Give "
                "them about the Sun, a planet or the barycenter")
            .arg(center));
}

double gmOfCenter(const std::vector<Body> &massive, std::span<const std::size_t> members)
{
    double gm = 0;
    for (std::size_t i = 0; i < massive.size(); ++i) {
        if (members.empty() || std::ranges::count(members, i) > 0)
            gm += massive[i].gm;
    }
    return gm;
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

std::shared_ptr<const Ephemeris> buildEphemeris(const Bodies &bodies,
                                                std::span<const std::uint32_t> rows,
                                                const SystemOptions &options, Task &task)
{
    std::shared_ptr<const Ephemeris> ephemeris =
        Ephemeris::builtIn(options.hasMassiveAsteroids, options.hasRelativity);
    if (rows.empty())
        return ephemeris;
    const bool hasOwnSun = builtInIndexOf(bodies.identities[rows.front()]) == SunIndex;
    const std::size_t count = rows.size() + (hasOwnSun ? 0 : ephemeris->bodies().size());
    if (count > massiveBodyLimit) {
        throw Error(QString("there are %1 massive bodies, and the limit is %2. Set the GM of the "
                            "lighter ones to 0")
                        .arg(count)
                        .arg(massiveBodyLimit));
    }

    const Time anchor = hasOwnSun ? bodies.epochs[rows.front()] : builtInEpoch;
    std::map<std::pair<double, Time>, std::vector<std::uint32_t>> byEpoch;
    for (const std::uint32_t row : rows) {
        const Time epoch = bodies.epochs[row];
        byEpoch[{std::abs(epoch.daysSince(anchor)), epoch}].push_back(row);
    }
    if (hasOwnSun)
        ephemeris.reset();
    for (const auto &[key, group] : byEpoch) {
        std::vector<Body> system =
            ephemeris ? bodiesAt(*ephemeris, key.second, task) : std::vector<Body>();
        joinRows(system, bodies, group);
        if (!ephemeris && bodies.centers[group.front()] != Bodies::barycenter)
            moveToBarycenter(system);
        ephemeris = std::make_shared<Ephemeris>(std::move(system), options.hasRelativity);
    }
    return ephemeris;
}

} // namespace tellurion
