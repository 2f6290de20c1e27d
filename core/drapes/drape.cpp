#include "core/drapes/drape.h"

#include <glm/gtc/packing.hpp>

#include <algorithm>

namespace tellurion {
MapBox DrapeKey::box(double marginTexels) const
{
    const auto at = [&](int index, double texels) {
        return (double(index) * drapeTexels + texels) * cellsPerTexel() - 1;
    };
    return {{at(x, -marginTexels), at(y, -marginTexels)},
            {at(x, drapeTexels + marginTexels), at(y, drapeTexels + marginTexels)}};
}

std::vector<Texel> paintDrapeTile(const Drapes &drapes, DrapeKey key)
{
    std::vector<Texel> texels(std::size_t(drapeSide) * drapeSide);
    for (const std::shared_ptr<const Drape> &drape : drapes)
        drape->paint(key, texels);
    if (std::ranges::all_of(texels, std::logical_not()))
        return {};
    return texels;
}

} // namespace tellurion
