#include "core/layers/cover.h"

#include <glm/gtc/packing.hpp>

#include <algorithm>

namespace tellurion {
namespace {

class CoverEraser : public Cover {
public:
    explicit CoverEraser(std::shared_ptr<const Cover> cover) : m_cover(std::move(cover)) {}

    bool meets(const MapBox &box) const override { return m_cover->meets(box); }
    int finestLevel() const override { return m_cover->finestLevel(); }

    void paint(CoverKey key, std::span<Texel> texels) const override
    {
        const std::vector<Texel> above = paintCoverTile({m_cover}, key);
        for (std::size_t i = 0; i < above.size(); ++i) {
            const std::uint32_t alpha = above[i] >> 24;
            texels[i] = weighted(texels[i], 256 - alpha - alpha / 128);
        }
    }

private:
    std::shared_ptr<const Cover> m_cover;
};

} // namespace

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

std::shared_ptr<const Cover> eraserOf(std::shared_ptr<const Cover> cover)
{
    return std::make_shared<CoverEraser>(std::move(cover));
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
