#include "core/layers/cover.h"

#include <glm/gtc/packing.hpp>

#include <algorithm>

namespace tellurion {

MapBox CoverKey::box(double marginTexels) const
{
    const auto at = [&](int index, double texels) {
        return (double(index) * coverTexels + texels) * cellsPerTexel() - 1;
    };
    return {{at(x, -marginTexels), at(y, -marginTexels)},
            {at(x, coverTexels + marginTexels), at(y, coverTexels + marginTexels)}};
}

Texel opaqueTexel(const glm::vec3 &color)
{
    return glm::packUnorm4x8(glm::vec4(color, 1));
}

std::vector<Texel> paintCoverTile(const Covers &covers, CoverKey key)
{
    std::vector<Texel> texels(std::size_t(coverSide) * coverSide);
    for (const std::shared_ptr<const Cover> &cover : covers)
        cover->paint(key, texels);
    if (std::ranges::all_of(texels, std::logical_not()))
        return {};
    return texels;
}

} // namespace tellurion
