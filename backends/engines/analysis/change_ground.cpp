#include "backends/engines/analysis/change_ground.h"

#include "core/terrain/terrain.h"

namespace tellurion {

BlockHeights::BlockHeights(const Terrain &terrain, const GridWindow &block)
    : m_stride(block.columns + 2), m_heights(m_stride * (block.rows + 2), NAN)
{
    const GridWindow around = widened(terrain.description(), block, 1, 1);
    const std::vector<float> heights = readHeights(terrain, around);
    for (std::int64_t y = 0; y < around.rows; ++y)
        std::copy_n(&heights[y * around.columns], around.columns,
                    &m_heights[(y + around.row - block.row + 1) * m_stride + around.column
                               - block.column + 1]);
}

std::vector<float> WaterLevels::among(std::vector<float> heights)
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

} // namespace tellurion
