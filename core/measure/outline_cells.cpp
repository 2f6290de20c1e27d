#include "core/measure/outline_cells.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/geodata/projected_vectors.h"
#include "core/measure/grid_windows.h"

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

/// An edge passes a row of centres just before this column.
struct RowCrossing {
    int row = 0;
    int column = 0;
    int winding = 0;
    auto operator<=>(const RowCrossing &) const = default;
};

/// Rows are the window's, and columns the grid's. A centre on an edge belongs to the ground to its
/// left and below it.
void addCrossings(std::span<const MapPoint> ring, const GridWindow &window, double columns,
                  std::vector<RowCrossing> &crossings)
{
    for (std::size_t i = 0; i < ring.size(); ++i) {
        MapPoint upper = ring[i];
        MapPoint lower = ring[(i + 1) % ring.size()];
        const int winding = upper.y < lower.y ? 1 : -1;
        if (winding < 0)
            std::swap(upper, lower);
        const auto rowOf = [&](double y) {
            return int(std::clamp(std::ceil(y) - double(window.row), 0.0, double(window.rows)));
        };
        for (int row = rowOf(upper.y); row < rowOf(lower.y); ++row) {
            const double x =
                upper.x
                + (double(window.row + row) - upper.y) * (lower.x - upper.x) / (lower.y - upper.y);
            crossings.push_back({row, int(std::clamp(std::floor(x) + 1, 0.0, columns)), winding});
        }
    }
}

} // namespace

OutlineCells::OutlineCells(const Vectors &vectors, const GridDescription &grid,
                           const GridWindow &window, Task &task)
    : m_window(window), m_runsOfRow(window.rows)
{
    if (!vectors.has(Vectors::Kind::Shell))
        throw Error(vectors.name + " holds no polygon, so it has no inside.");
    const ProjectedVectors projected = projectOnto(vectors, grid, task);
    const std::int64_t columns = wholeGrid(grid).columns;
    const std::vector<WindowPart> parts = partsIn(grid, window, wholeGrid(grid));
    const bool wraps = columnsPerTurn(grid) > 0;
    const MapBox allowed{{wraps ? -INFINITY : double(window.column - 1), double(window.row - 1)},
                         {wraps ? INFINITY : double(window.column + window.columns),
                          double(window.row + window.rows)}};
    for (std::size_t next = 0; next < projected.parts.size();) {
        task.throwIfCancelled();
        const std::uint32_t feature = projected.parts[next].feature;
        std::vector<RowCrossing> crossings;
        bool isCut = false;
        for (; next < projected.parts.size() && projected.parts[next].feature == feature; ++next) {
            if (!projected.parts[next].isRing())
                continue;
            addCrossings(projected.pointsOf(projected.parts[next]), window, double(columns),
                         crossings);
            const MapBox &box = projected.boxes[next];
            isCut = isCut || box.low.x < allowed.low.x || box.low.y < allowed.low.y
                    || box.high.x > allowed.high.x || box.high.y > allowed.high.y;
        }
        std::ranges::sort(crossings);
        const std::size_t before = m_runs.size();
        int winding = 0;
        for (std::size_t i = 0; i + 1 < crossings.size(); ++i) {
            winding += crossings[i].winding;
            for (const WindowPart &part : parts) {
                const auto inPart = [&](int column) {
                    return int(part.offset
                               + std::clamp<std::int64_t>(column - part.inFrame.column, 0,
                                                          part.inFrame.columns));
                };
                const Run run{feature, crossings[i].row, inPart(crossings[i].column),
                              inPart(crossings[i + 1].column)};
                if (winding != 0 && run.first < run.end) {
                    m_runsOfRow[run.row].push_back(std::uint32_t(m_runs.size()));
                    m_runs.push_back(run);
                }
            }
        }
        m_cutFeatures += isCut && m_runs.size() > before ? 1 : 0;
    }
}

bool OutlineCells::holds(int column, int row) const
{
    return std::ranges::any_of(m_runsOfRow[row], [&](std::uint32_t index) {
        return column >= m_runs[index].first && column < m_runs[index].end;
    });
}

std::vector<OutlineCells::Run> OutlineCells::runsIn(const GridWindow &block) const
{
    const auto left = int(block.column - m_window.column);
    std::vector<Run> found;
    for (int row = 0; row < block.rows; ++row) {
        for (const std::uint32_t index : m_runsOfRow[block.row - m_window.row + row]) {
            const Run &whole = m_runs[index];
            const Run run{whole.feature, row, std::max(whole.first - left, 0),
                          std::min(whole.end - left, int(block.columns))};
            if (run.first < run.end)
                found.push_back(run);
        }
    }
    return found;
}

std::vector<std::uint8_t> OutlineCells::maskOf(const GridWindow &block) const
{
    std::vector<std::uint8_t> mask(cellsOf(block));
    for (const Run &run : runsIn(block)) {
        for (std::uint8_t &count :
             std::span(mask).subspan(run.row * block.columns + run.first, run.end - run.first))
            count += count < 255 ? 1 : 0;
    }
    return mask;
}

} // namespace tellurion
