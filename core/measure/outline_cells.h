#pragma once

#include "core/terrain/grid_source.h"

#include <vector>

namespace tellurion {

class Task;
struct Vectors;

/// The cells of a window whose centres lie inside polygons, as gdal_rasterize burns them.
class OutlineCells {
public:
    /// Cells side by side, counted from the window's corner. Those of one feature do not overlap.
    struct Run {
        std::uint32_t feature = 0;
        int row = 0;
        int first = 0;
        int end = 0;
    };

    /// Throws Error, with the cause, if there is no polygon or none can be placed near the grid.
    OutlineCells(const Vectors &vectors, const GridDescription &grid, const GridWindow &window,
                 Task &task);

    /// By feature, then by row.
    const std::vector<Run> &runs() const { return m_runs; }
    /// How many features have cells here and go on beyond the window.
    int cutFeatures() const { return m_cutFeatures; }

    /// Of a cell of the window, counted from its corner.
    bool holds(int column, int row) const;
    /// The runs in a block of the window, counted from the block's corner.
    std::vector<Run> runsIn(const GridWindow &block) const;
    /// How many features hold each cell of a block, up to 255, row by row.
    std::vector<std::uint8_t> maskOf(const GridWindow &block) const;

private:
    GridWindow m_window;
    std::vector<Run> m_runs;
    std::vector<std::vector<std::uint32_t>> m_runsOfRow;
    int m_cutFeatures = 0;
};

} // namespace tellurion
