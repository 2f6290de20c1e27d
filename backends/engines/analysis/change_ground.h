#pragma once

#include "core/measure/grid_windows.h"
#include "core/measure/ground_scale.h"
#include "core/measure/outline_cells.h"

namespace tellurion {

/// Fewer cells of stable ground say nothing of a shift or an error.
inline constexpr std::size_t leastStableCells = 100;

/// The ground that is measured, and the ground that is stable, among the cells of a window.
struct ChangeGround {
    const Terrain &base;
    GridWindow window;
    GroundScale scale;
    const OutlineCells *inside = nullptr;   ///< null for everywhere
    const OutlineCells *unstable = nullptr; ///< null for nowhere
};

/// The heights of a block, and of the cells round it.
class BlockHeights {
public:
    BlockHeights() = default;
    BlockHeights(const Terrain &terrain, const GridWindow &block);

    /// Counted from the block's corner. NaN beyond the grid.
    const float *row(std::int64_t row) const { return &m_heights[(row + 1) * m_stride + 1]; }
    /// From one column, and one row, to the next. NaN at an edge or a hole.
    glm::vec2 riseAt(std::int64_t column, std::int64_t line) const
    {
        return glm::vec2(row(line)[column + 1] - row(line)[column - 1],
                         row(line + 1)[column] - row(line - 1)[column])
               / 2.0F;
    }

private:
    std::int64_t m_stride = 0;
    std::vector<float> m_heights;
};

/// The heights at which either terrain has a sea or a lake.
struct WaterLevels {
    /// From the heights of the same cells in both.
    static WaterLevels among(const Terrain &base, const std::vector<float> &ofBase,
                             const Terrain &other, const std::vector<float> &ofOther);

    bool isWater(float baseHeight, float otherHeight) const
    {
        return std::ranges::count(ofBase, baseHeight) > 0
               || std::ranges::count(ofOther, otherHeight) > 0;
    }

    std::vector<float> ofBase;
    std::vector<float> ofOther;
};

} // namespace tellurion
