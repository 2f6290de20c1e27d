#include "core/terrain/smooth_field.h"

namespace tellurion {

SmoothField::SmoothField(const GridWindow &window, glm::dvec2 spacing,
                         const std::function<double(GridPoint)> &compute)
{
    const glm::dvec2 span(window.columns - 1, window.rows - 1);
    const glm::dvec2 steps = glm::max(glm::ceil(span / glm::max(spacing, 1.0)), 1.0);
    m_count = glm::ivec2(steps) + 1;
    m_nodesPerCell = steps / glm::max(span, 1.0);
    for (int y = 0; y < m_count.y; ++y) {
        for (int x = 0; x < m_count.x; ++x)
            m_values.push_back(compute({double(window.column) + span.x * x / steps.x,
                                        double(window.row) + span.y * y / steps.y}));
    }
}

double SmoothField::sum(std::int64_t first, std::int64_t end, std::int64_t row) const
{
    const auto piece = std::max<std::int64_t>(std::int64_t(0.5 / m_nodesPerCell.x), 1);
    double total = 0;
    for (; first < end; first += piece) {
        const auto cells = double(std::min(piece, end - first));
        total += cells * at(double(first) + (cells - 1) / 2, double(row));
    }
    return total;
}

} // namespace tellurion
