#include "core/drapes/drape.h"

#include <glm/gtc/packing.hpp>

#include <algorithm>

namespace tellurion {
namespace {

class DrapeEraser : public Drape {
public:
    explicit DrapeEraser(std::shared_ptr<const Drape> drape) : m_drape(std::move(drape)) {}

    bool meets(const MapBox &box) const override { return m_drape->meets(box); }
    int finestLevel() const override { return m_drape->finestLevel(); }

    void paint(DrapeKey key, std::span<Texel> texels) const override
    {
        const std::vector<Texel> above = paintDrapeTile({m_drape}, key);
        for (std::size_t i = 0; i < above.size(); ++i) {
            const std::uint32_t alpha = above[i] >> 24;
            texels[i] = weighted(texels[i], 256 - alpha - alpha / 128);
        }
    }

private:
    std::shared_ptr<const Drape> m_drape;
};

} // namespace

MapBox DrapeKey::box(double marginTexels) const
{
    const auto at = [&](int index, double texels) {
        return (double(index) * drapeTexels + texels) * cellsPerTexel() - 1;
    };
    return {{at(x, -marginTexels), at(y, -marginTexels)},
            {at(x, drapeTexels + marginTexels), at(y, drapeTexels + marginTexels)}};
}

Texel opaqueTexel(const glm::vec3 &color)
{
    return glm::packUnorm4x8(glm::vec4(color, 1));
}

std::shared_ptr<const Drape> eraserOf(std::shared_ptr<const Drape> drape)
{
    return std::make_shared<DrapeEraser>(std::move(drape));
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
