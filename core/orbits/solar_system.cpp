#include "core/orbits/solar_system.h"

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
    for (const std::uint32_t row : m_smallRows) {
        const Time epoch = bodies.epochs[row];
        m_origins.try_emplace({m_ephemeris->serves(epoch) ? epoch : m_epoch, bodies.centers[row]});
    }
    // In order of date, so that each stretch of the ephemeris is needed once.
    for (auto &[key, origin] : m_origins) {
        const auto &[epoch, center] = key;
        const std::vector<std::size_t> parts = findCenter(massive(), bodies.centerNames[center]);
        m_ephemeris->prepare(epoch, task);
        origin = centerOfMass(massive(), parts, m_ephemeris->states(epoch));
        m_centerGms[center] = 0;
        for (std::size_t i = 0; i < massive().size(); ++i) {
            if (parts.empty() || std::ranges::count(parts, i) > 0)
                m_centerGms[center] += massive()[i].gm;
        }
    }
    for (const auto &[row, force] : bodies.nonGravitational) {
        if (const auto small = std::ranges::lower_bound(m_smallRows, row);
            small != m_smallRows.end() && *small == row)
            m_forces[small - m_smallRows.begin()] = force;
        else if (bodies.gms[row] > 0)
            task.warn(QString("%1 is massive, so its A1, A2 and A3 were left out")
                          .arg(bodies.names.text(row)));
    }
}

Start SolarSystem::startOf(std::size_t small) const
{
    const std::size_t row = m_smallRows[small];
    const std::uint16_t center = m_catalogue->centers[row];
    Start start{m_catalogue->state(row), m_catalogue->epochs[row]};
    if (!m_ephemeris->serves(start.epoch))
        start = {keplerDrift(start.state, m_centerGms.at(center), m_epoch.daysSince(start.epoch)),
                 m_epoch, true};
    start.state = start.state + m_origins.at({start.epoch, center});
    return start;
}

std::vector<Time> SolarSystem::startEpochs() const
{
    std::vector<Time> epochs;
    for (const auto &[key, origin] : m_origins) {
        if (epochs.empty() || epochs.back() != key.first)
            epochs.push_back(key.first);
    }
    return epochs;
}

Body SolarSystem::body(BodyIndex index) const
{
    if (index.isMassive())
        return massive()[index.massive()];
    Body body = m_catalogue->row(m_smallRows[index.small()]);
    const Start start = startOf(index.small());
    body.state = start.state;
    body.epoch = start.epoch;
    body.center = Bodies::barycenter;
    return body;
}

SolarSystem SolarSystem::withSmallBodies(std::span<const std::size_t> smallIndices) const
{
    SolarSystem part;
    part.m_catalogue = m_catalogue;
    part.m_ephemeris = m_ephemeris;
    part.m_builtInCount = m_builtInCount;
    part.m_epoch = m_epoch;
    part.m_centerGms = m_centerGms;
    for (const std::size_t index : smallIndices) {
        if (const auto force = m_forces.find(index); force != m_forces.end())
            part.m_forces[part.smallCount()] = force->second;
        const std::uint32_t row = m_smallRows[index];
        const Time epoch = m_catalogue->epochs[row];
        part.m_origins.insert(*m_origins.find(
            {m_ephemeris->serves(epoch) ? epoch : m_epoch, m_catalogue->centers[row]}));
        part.m_smallRows.push_back(row);
        part.m_places.push_back(m_places.empty() ? std::uint32_t(index) : m_places[index]);
    }
    return part;
}

} // namespace tellurion
