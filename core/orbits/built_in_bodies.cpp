#include "core/orbits/built_in_bodies.h"

#include "core/orbits/built_in_table.h"

namespace tellurion {

std::vector<Body> builtInBodies(bool withAsteroids)
{
    std::vector<Body> bodies(withAsteroids ? std::size(builtInTable) : FirstAsteroidIndex);
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const BuiltInRow &row = builtInTable[i];
        bodies[i].name = row.name;
        bodies[i].state = {{row.state[0], row.state[1], row.state[2]},
                           {row.state[3], row.state[4], row.state[5]}};
        bodies[i].epoch = builtInEpoch;
        bodies[i].gm = row.gm;
    }
    return bodies;
}

std::optional<PhysicalData> physicalData(const QString &name)
{
    const BodyName wanted = BodyName::parse(name);
    for (const BuiltInRow &row : builtInTable) {
        if (BodyName::parse(row.fullName).isSameBody(wanted))
            return PhysicalData{row.gm, row.radiusKm};
    }
    return std::nullopt;
}

BodyName completedName(const QString &name)
{
    BodyName given = BodyName::parse(name);
    for (const BuiltInRow &row : builtInTable) {
        if (BodyName full = BodyName::parse(row.fullName); full.isSameBody(given))
            return full;
    }
    return given;
}

} // namespace tellurion
