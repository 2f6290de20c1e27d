#include "backends/engines/analysis/change_ground.h"

#include "core/terrain/terrain.h"

namespace tellurion {

namespace {

/// The heights that far more cells have than the next height above or below, rising.
std::vector<float> plateausOf(std::vector<float> heights)
{
    std::ranges::sort(heights);
    std::vector<std::pair<float, std::size_t>> counts{{NAN, 0}};
    for (const float height : heights) {
        if (height != counts.back().first)
            counts.emplace_back(height, 0);
        ++counts.back().second;
    }
    counts.emplace_back(NAN, 0);
    std::vector<float> levels;
    for (std::size_t i = 1; i + 1 < counts.size(); ++i) {
        if (counts[i].second >= std::max({leastStableCells / 2, heights.size() / 100,
                                          5 * counts[i - 1].second, 5 * counts[i + 1].second}))
            levels.push_back(counts[i].first);
    }
    return levels;
}

/// A DEM that was made from contours has terraces too. Water is at 0, or below nearly all the
/// land, or level in both terrains.
std::vector<float> waterOf(const Terrain &terrain, const std::vector<float> &own,
                           const std::vector<float> &others)
{
    const std::vector<float> ofOthers = plateausOf(others);
    std::vector<float> levels = plateausOf(own);
    std::erase_if(levels, [&](float level) {
        std::ptrdiff_t agreeing = 0;
        for (std::size_t i = 0; i < own.size(); ++i) {
            if (own[i] == level)
                agreeing += std::ranges::binary_search(ofOthers, others[i]) ? 1 : -1;
        }
        return level != 0 && level > std::lerp(terrain.minMetres(), terrain.maxMetres(), 0.02)
               && agreeing < 0;
    });
    return levels;
}

} // namespace

BlockHeights::BlockHeights(const Terrain &terrain, const GridWindow &block)
    : m_stride(block.columns + 2),
      m_heights(readPadded(terrain, {block.column - 1, block.row - 1, m_stride, block.rows + 2}))
{
}

WaterLevels WaterLevels::among(const Terrain &base, const std::vector<float> &ofBase,
                               const Terrain &other, const std::vector<float> &ofOther)
{
    return {waterOf(base, ofBase, ofOther), waterOf(other, ofOther, ofBase)};
}

} // namespace tellurion
