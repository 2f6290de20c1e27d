#pragma once

#include "core/terrain/grid_mapping.h"

#include <functional>
#include <vector>

namespace tellurion {

/// A quantity that is costly to compute and changes slowly over a window of a grid. It is computed
/// at some nodes, and bilinear between them.
class SmoothField {
public:
    SmoothField() = default;
    /// Nodes are at most `spacing` columns and rows apart, which may be infinite.
    SmoothField(const GridWindow &window, glm::dvec2 spacing,
                const std::function<double(GridPoint)> &compute);

    /// Counted from the window's corner.
    double at(double column, double row) const
    {
        const glm::dvec2 place = glm::dvec2(column, row) * m_nodesPerCell;
        const glm::ivec2 node = glm::min(glm::ivec2(place), m_count - 2);
        const glm::dvec2 part = place - glm::dvec2(node);
        const double *upper = &m_values[std::size_t(node.y) * m_count.x + node.x];
        const double *lower = upper + m_count.x;
        const double top = upper[0] + (upper[1] - upper[0]) * part.x;
        return top + (lower[0] + (lower[1] - lower[0]) * part.x - top) * part.y;
    }

    /// Over the cells of a row from `first` up to `end`.
    double sum(std::int64_t first, std::int64_t end, std::int64_t row) const;

private:
    glm::ivec2 m_count{};
    glm::dvec2 m_nodesPerCell{};
    std::vector<double> m_values;
};

} // namespace tellurion
