#include "core/orbits/solar_system.h"

#include "core/base/error.h"
#include "core/orbits/built_in_bodies.h"
#include "core/orbits/elements.h"
#include "core/orbits/frames.h"
#include "core/orbits/membership.h"

namespace tellurion {

SolarSystem::SolarSystem(std::shared_ptr<const Bodies> catalogue, const SystemOptions &options,
                         Task &task)
    : m_catalogue(std::move(catalogue)), m_epoch(m_catalogue->usualEpoch())
{
    const Bodies &bodies = *m_catalogue;
    Membership members = chooseMembers(bodies, options, task);
    m_ephemeris = std::move(members.ephemeris);
    m_builtInCount = members.builtInCount;
    m_smallRows = std::move(members.smallRows);
    m_massiveRows = std::move(members.massiveRows);
    const auto originOf = [&](std::size_t small) {
        return std::pair(bodies.epochs[m_smallRows[small]], bodies.centers[m_smallRows[small]]);
    };
    for (std::size_t small = 0; small < smallCount(); ++small) {
        if (small == 0 || originOf(small) != originOf(small - 1))
            m_origins.try_emplace({epochOf(small), originOf(small).second});
    }
    // In order of date, so that each stretch of the ephemeris is needed once.
    for (auto &[key, origin] : m_origins) {
        const auto &[epoch, center] = key;
        const std::vector<std::size_t> parts = findCenter(massive(), bodies.centerNames[center]);
        m_ephemeris->prepare(epoch, task);
        origin = centerOfMass(massive(), parts, m_ephemeris->states(epoch));
        m_centerGms[center] = gmOfCenter(massive(), parts);
    }
    for (const auto &[row, force] : bodies.nonGravitational) {
        if (const auto small = std::ranges::lower_bound(m_smallRows, row);
            small != m_smallRows.end() && *small == row)
            m_forces[small - m_smallRows.begin()] = force;
        else if (bodies.gms[row] > 0)
            throw Error(QString("%1 has a GM and a non-gravitational force, which only massless "
                                "bodies feel. Remove one or the other.")
                            .arg(bodies.names.text(row)));
    }
    for (const auto &[row, motion] : bodies.motions) {
        const auto small = std::ranges::lower_bound(m_smallRows, row);
        const std::optional<TimeSpan> span = motion->span();
        if (small == m_smallRows.end() || *small != row
            || (span
                && (span->last < m_ephemeris->earliest() || span->first > m_ephemeris->latest())))
            continue;
        m_given.push_back(std::uint32_t(small - m_smallRows.begin()));
        for (const QString &center : motion->centers()) {
            if (!m_motionCenters.contains(center))
                m_motionCenters[center] = findCenter(massive(), center);
        }
    }
}

const Motion *SolarSystem::motionOf(std::size_t small) const
{
    return std::ranges::binary_search(m_given, small)
               ? m_catalogue->motions.at(m_smallRows[small]).get()
               : nullptr;
}

GivenState SolarSystem::givenAt(std::size_t small, Time time) const
{
    const Motion::Sample sample = motionOf(small)->at(time);
    const std::vector<std::size_t> &parts = m_motionCenters.at(sample.center);
    const State origin = parts.empty() ? State()
                         : parts.size() == 1
                             ? m_ephemeris->state(parts.front(), time)
                             : centerOfMass(massive(), parts, m_ephemeris->states(time));
    return {sample.state + origin, sample.status};
}

QString SolarSystem::nameWithTrouble(std::size_t small, Time time) const
{
    const Motion *motion = motionOf(small);
    const QString trouble = motion ? motion->troubleAt(time) : QString();
    return nameOf(BodyIndex::ofSmall(small)) + (trouble.isEmpty() ? "" : ", " + trouble);
}

Start SolarSystem::startOf(std::size_t small, double way) const
{
    if (!motionOf(small))
        return startOf(small);
    const Time epoch = epochOf(small, way);
    return {givenAt(small, epoch).state, epoch};
}

Time SolarSystem::epochOf(std::size_t small, double way) const
{
    const Motion *motion = motionOf(small);
    const std::optional<TimeSpan> span = motion ? motion->span() : std::nullopt;
    return span ? std::clamp(way > 0 ? span->last : span->first, m_ephemeris->earliest(),
                             m_ephemeris->latest())
                : epochOf(small);
}

Start SolarSystem::startOf(std::size_t small) const
{
    const std::size_t row = m_smallRows[small];
    const std::uint16_t center = m_catalogue->centers[row];
    Start start{m_catalogue->state(row), m_catalogue->epochs[row]};
    if (const Time epoch = epochOf(small); epoch != start.epoch)
        start = {keplerDrift(start.state, m_centerGms.at(center), epoch.daysSince(start.epoch)),
                 epoch, true};
    start.state = start.state + m_origins.at({start.epoch, center});
    return start;
}

Time SolarSystem::epochOf(std::size_t small) const
{
    const Time epoch = m_catalogue->epochs[m_smallRows[small]];
    return m_ephemeris->serves(epoch) ? epoch : m_ephemeris->epoch();
}

Body SolarSystem::body(BodyIndex index) const
{
    if (index.isMassive()) {
        Body body = massive()[index.massive()];
        if (const auto row = m_massiveRows.find(index.massive()); row != m_massiveRows.end()) {
            body.absoluteMagnitude = m_catalogue->absoluteMagnitudes[row->second];
            body.magnitudeSlope = m_catalogue->magnitudeSlopes[row->second];
        }
        return body;
    }
    Body body = m_catalogue->row(m_smallRows[index.small()]);
    const Start start = startOf(index.small());
    body.state = start.state;
    body.epoch = start.epoch;
    if (body.covariance && body.covariance->kind == Covariance::Kind::Cartesian
        && body.covariance->epoch == start.epoch && body.center != Bodies::sun) {
        Covariance aboutSun = *body.covariance;
        const auto [position, velocity] =
            icrfToEcliptic(start.state - m_ephemeris->state(SunIndex, start.epoch));
        aboutSun.elements = {position.x, position.y, position.z,
                             velocity.x, velocity.y, velocity.z};
        body.covariance = std::make_shared<const Covariance>(std::move(aboutSun));
    }
    body.center = Bodies::barycenter;
    return body;
}

std::vector<BodyIndex> SolarSystem::listedBodies() const
{
    std::map<std::uint32_t, std::size_t> massiveByRow;
    for (const auto &[body, row] : m_massiveRows)
        massiveByRow[row] = body;
    std::vector<BodyIndex> listed;
    listed.reserve(smallCount() + massiveByRow.size());
    auto next = massiveByRow.begin();
    for (std::size_t small = 0; small < smallCount(); ++small) {
        for (; next != massiveByRow.end() && next->first < m_smallRows[small]; ++next)
            listed.push_back(BodyIndex::ofMassive(next->second));
        listed.push_back(BodyIndex::ofSmall(small));
    }
    for (; next != massiveByRow.end(); ++next)
        listed.push_back(BodyIndex::ofMassive(next->second));
    return listed;
}

std::vector<BodyIndex> SolarSystem::uncertainBodies() const
{
    std::vector<BodyIndex> uncertain;
    for (std::size_t small = 0; !m_catalogue->covariances.empty() && small < smallCount();
         ++small) {
        if (m_catalogue->covariances.contains(m_smallRows[small]))
            uncertain.push_back(BodyIndex::ofSmall(small));
    }
    return uncertain;
}

Covariance SolarSystem::covarianceOf(BodyIndex index) const
{
    if (index.isMassive()) {
        const bool isAsteroid =
            index.massive() >= FirstAsteroidIndex && index.massive() < m_builtInCount;
        throw Error(nameOf(index) + " is a massive body, and only small bodies have clones."
                    + (isAsteroid ? " With ⟦orbits.massive_asteroids off⟧, a file's orbit "
                                    "takes the built-in one's place."
                                  : ""));
    }
    const Body row = body(index);
    if (!row.covariance)
        throw Error(
            nameOf(index)
            + " has no covariance. Orbits come with one from JPL's SBDB API (ask for cov=mat), "
              "in ESA's and NEODyS's OEF files, and in the MPC's mpc_orb JSON.");
    return *row.covariance;
}

SolarSystem SolarSystem::withSmallBodies(std::span<const std::size_t> smallIndices) const
{
    SolarSystem part;
    part.m_catalogue = m_catalogue;
    part.m_ephemeris = m_ephemeris;
    part.m_builtInCount = m_builtInCount;
    part.m_epoch = m_epoch;
    part.m_centerGms = m_centerGms;
    part.m_motionCenters = m_motionCenters;
    for (const std::size_t index : smallIndices) {
        if (motionOf(index))
            part.m_given.push_back(std::uint32_t(part.smallCount()));
        if (const auto force = m_forces.find(index); force != m_forces.end())
            part.m_forces[part.smallCount()] = force->second;
        const std::uint32_t row = m_smallRows[index];
        part.m_origins.insert(*m_origins.find({epochOf(index), m_catalogue->centers[row]}));
        part.m_smallRows.push_back(row);
        part.m_places.push_back(m_places.empty() ? std::uint32_t(index) : m_places[index]);
    }
    return part;
}

} // namespace tellurion
