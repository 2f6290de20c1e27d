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
        bodies[i].identity = builtInIdentity(i);
    }
    return bodies;
}

const Identity &builtInIdentity(std::size_t index)
{
    static const auto identities = [] {
        constexpr std::array naifIds{10, 199, 299, 399, 301, 499, 599, 699, 799, 899};
        std::array<Identity, std::size(builtInTable)> all;
        for (std::size_t i = 0; i < all.size(); ++i)
            all[i] = i < naifIds.size() ? Identity::ofNaifId(naifIds[i])
                                        : parseName(builtInTable[i].fullName).identity;
        return all;
    }();
    return identities[index];
}

std::optional<std::size_t> builtInIndexOf(const Identity &identity)
{
    const Identity *all = &builtInIdentity(0);
    for (std::size_t i = 0; identity.isKnown() && i < std::size(builtInTable); ++i) {
        if (all[i].isSameBody(identity))
            return i;
    }
    return {};
}

std::optional<std::size_t> builtInIndexNamed(std::string_view name)
{
    const std::size_t blank = std::min(name.find(' '), name.size());
    if (blank < name.size() && !equalsIgnoringCase(name.substr(blank), " barycenter"))
        return {};
    for (std::size_t i = 0; i < std::size(builtInTable); ++i) {
        if (equalsIgnoringCase(name.substr(0, blank), builtInTable[i].name))
            return i;
    }
    return {};
}

QString builtInName(const Identity &identity)
{
    const std::optional<std::size_t> index = builtInIndexOf(identity);
    return index ? builtInTable[*index].name : "";
}

double radiusKmOf(const Identity &identity)
{
    const std::optional<std::size_t> index = builtInIndexOf(identity);
    return index ? builtInTable[*index].radiusKm : 0;
}

} // namespace tellurion
