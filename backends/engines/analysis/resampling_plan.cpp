#include "backends/engines/analysis/resampling_plan.h"

#include "core/base/task.h"
#include "core/measure/grid_windows.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

constexpr std::size_t mostWindowCells = std::size_t(1) << 24;
constexpr double straightnessCells = 0.002;

GridWindow spanning(const GridWindow &a, const GridWindow &b)
{
    const std::int64_t column = std::min(a.column, b.column);
    const std::int64_t row = std::min(a.row, b.row);
    return {column, row, std::max(a.column + a.columns, b.column + b.columns) - column,
            std::max(a.row + a.rows, b.row + b.rows) - row};
}

/// `steps` are a cell's two sides on the other grid. It is averaged if that is twice as fine every
/// way.
Footprint footprintOf(const glm::dmat2 &steps)
{
    const glm::dvec2 sides(glm::length(steps[0]), glm::length(steps[1]));
    const double squares = glm::dot(sides, sides);
    const double area = glm::determinant(steps);
    const double narrowest =
        std::sqrt((squares - std::sqrt(std::max(squares * squares - 4 * area * area, 0.0))) / 2);
    if (!(narrowest > 1.99))
        return {1, 1, 0, 0, 0, 0};
    const glm::dvec2 points = glm::ceil(glm::min(sides - 0.01, std::min(4 * narrowest, 1024.0)));
    const glm::vec2 across = steps[0] / points.x;
    const glm::vec2 down = steps[1] / points.y;
    return {int(points.x), int(points.y), across.x, across.y, down.x, down.y};
}

} // namespace

/// Cells of the base whose places on the other grid follow from those of their corners.
struct ResamplingPlanner::Patch : BilinearPatch {
    GridWindow otherWindow = {}; ///< has no cells if the patch misses the other grid
    Footprint footprint{};
};

ResamplingPlanner::ResamplingPlanner(const GridDescription &base, const GridDescription &other,
                                     Task &task)
    : m_base(base.georeference), m_other(other), m_toOther(base, other, task), m_scale(base),
      m_otherTurnColumns(double(columnsPerTurn(other)))
{
    const glm::dmat2 steps = GroundScale(other).stepsAt(centreOf(other));
    m_otherSideMetres = std::max(glm::length(steps[0]) * double(other.columns),
                                 glm::length(steps[1]) * double(other.rows));
}

glm::dmat2 ResamplingPlanner::shiftStepsAt(GridPoint point) const
{
    return stepsInMetres(m_base, toMap(m_base, point).y);
}

glm::dmat2 ResamplingPlanner::toRiseAt(GridPoint point) const
{
    return glm::inverse(glm::transpose(shiftStepsAt(point)));
}

GridPoint ResamplingPlanner::moved(GridPoint point, glm::dvec2 metres) const
{
    if (metres == glm::dvec2(0))
        return point;
    const glm::dvec2 cells = glm::inverse(shiftStepsAt(point)) * metres;
    return {point.column + cells.x, point.row + cells.y};
}

std::optional<GridPoint> ResamplingPlanner::onOther(GridPoint point) const
{
    return m_toOther(moved(point, -m_shiftMetres));
}

glm::dmat2 ResamplingPlanner::otherCellsPerMetreAt(GridPoint point) const
{
    return otherCellsPerCellAt(point) * glm::inverse(shiftStepsAt(point));
}

glm::dmat2 ResamplingPlanner::otherCellsPerCellAt(GridPoint point) const
{
    const auto step = [&](double columns, double rows) {
        const std::optional<GridPoint> from = onOther(point);
        const std::optional<GridPoint> to = onOther({point.column + columns, point.row + rows});
        if (!from || !to)
            return glm::dvec2(0);
        const double across = to->column - from->column;
        return glm::dvec2(m_otherTurnColumns > 0 ? std::remainder(across, m_otherTurnColumns)
                                                 : across,
                          to->row - from->row);
    };
    return glm::dmat2(step(0.25, 0), step(0, 0.25)) * 4.0;
}

/// Empty if the cells must be split: they bend, or read too much.
std::optional<ResamplingPlanner::Patch>
ResamplingPlanner::patchOf(const BilinearPatch &probed) const
{
    Patch patch{probed};
    const GridWindow &cells = patch.cells;
    if (!patch.isWhole) {
        // A place that is not found is further away than the other grid is wide.
        const glm::dmat2 steps = m_scale.stepsAt(centreOf(cells));
        const double sideMetres = glm::length(steps[0]) * double(cells.columns - 1)
                                  + glm::length(steps[1]) * double(cells.rows - 1);
        return sideMetres < m_otherSideMetres / 2 ? std::optional(patch) : std::nullopt;
    }
    if (glm::length(patch.bend) > straightnessCells)
        return {};

    glm::dvec2 low = patch.low;
    glm::dvec2 high = patch.high;
    const glm::dmat2 steps = otherCellsPerCellAt(centreOf(cells));
    patch.footprint = footprintOf(steps);
    if (patch.footprint.across > 1) {
        const glm::dvec2 reach = (glm::abs(steps[0]) + glm::abs(steps[1])) / 2.0;
        low -= reach;
        high += reach;
    }
    const double beyond = m_otherTurnColumns * 2;
    const glm::dvec2 first(-beyond, 0);
    const glm::dvec2 end(double(m_other.columns) + beyond, double(m_other.rows));
    low = glm::clamp(glm::floor(low), first, end);
    high = glm::clamp(glm::ceil(high) + 1.0, first, end);
    patch.otherWindow = {std::int64_t(low.x), std::int64_t(low.y), std::int64_t(high.x - low.x),
                         std::int64_t(high.y - low.y)};
    if (cellsOf(patch.otherWindow) > mostWindowCells)
        return {};
    return patch;
}

void ResamplingPlanner::addSegments(const Patch &patch, const GridWindow &block,
                                    const SmoothField &areas, ResamplingPlan &plan) const
{
    const std::int64_t longest = std::min<std::int64_t>(SEGMENT_CELLS, m_scale.columnsOfEvenArea());
    const GridWindow &cells = patch.cells;
    const glm::dvec2 perCell = 1.0 / glm::max(glm::dvec2(cells.columns - 1, cells.rows - 1), 1.0);
    const glm::dvec2 origin(plan.otherWindow.column, plan.otherWindow.row);
    for (std::int64_t row = 0; row < cells.rows; ++row) {
        const double down = double(row) * perCell.y;
        const glm::dvec2 start = patch.at({0, down}) - origin;
        const glm::dvec2 step = (patch.at({1, down}) - origin - start) * perCell.x;
        for (std::int64_t column = 0; column < cells.columns; column += longest) {
            const std::int64_t count = std::min(longest, cells.columns - column);
            const std::int64_t left = cells.column + column - block.column;
            const std::int64_t line = cells.row + row - block.row;
            const double area = areas.sum(left, left + count, line) / double(count);
            const glm::dvec2 place = start + step * double(column);
            const glm::dvec2 whole = glm::floor(place + 0.5);
            plan.segments.push_back({int(line * block.columns + left), int(count), int(whole.x),
                                     int(whole.y), float(place.x - whole.x),
                                     float(place.y - whole.y), float(step.x), float(step.y),
                                     float(area), 0, 0, patch.footprint});
        }
    }
}

std::vector<ResamplingPlan> ResamplingPlanner::plan(const GridWindow &block) const
{
    std::vector<Patch> patches;
    splitUntilBilinear(block,
                       {[this](GridPoint point) { return onOther(point); }, m_otherTurnColumns},
                       [&](const BilinearPatch &probed) {
                           const std::optional<Patch> patch = patchOf(probed);
                           if (patch && cellsOf(patch->otherWindow) > 0)
                               patches.push_back(*patch);
                           return patch.has_value();
                       });

    const SmoothField areas = patches.empty() ? SmoothField() : m_scale.cellAreasIn(block);
    std::vector<ResamplingPlan> plans;
    for (std::size_t first = 0; first < patches.size();) {
        ResamplingPlan plan{patches[first].otherWindow, {}};
        std::size_t end = first + 1;
        for (; end < patches.size(); ++end) {
            const GridWindow both = spanning(plan.otherWindow, patches[end].otherWindow);
            if (cellsOf(both) > mostWindowCells)
                break;
            plan.otherWindow = both;
        }
        for (; first < end; ++first)
            addSegments(patches[first], block, areas, plan);
        plans.push_back(std::move(plan));
    }
    return plans;
}

} // namespace tellurion
