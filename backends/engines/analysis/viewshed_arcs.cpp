#include "backends/engines/analysis/viewshed_arcs.h"

#include "backends/device.h"
#include "core/base/error.h"
#include "core/geodata/box_tree.h"

#include <numbers>

namespace tellurion {

void ArcViewshed::compute(const Analysis &analysis, const GridDescription &grid,
                          const GridWindow &window, const ViewshedSetup &straight,
                          const Buffer &heights, const Buffer &visible)
{
    const Georeference &g = grid.georeference;
    const glm::dvec2 cell = glm::radians(glm::dvec2(g.columnStep.x, g.rowStep.y));
    const double latitude =
        glm::radians(toMap(g, {0, double(window.row + straight.observerRow)}).y);
    const double squeeze = 1 - g.figure().eccentricitySquared() * std::pow(std::sin(latitude), 2);
    const double eastRadius = g.equatorialRadiusMetres / std::sqrt(squeeze);
    const double northRadius = eastRadius * (1 - g.figure().eccentricitySquared()) / squeeze;
    const double tall = std::abs(cell.y);
    const double step =
        std::sqrt(tall * std::clamp(std::abs(cell.x) * std::cos(latitude), tall / 2, 2 * tall));

    std::vector<ArcAngle> angles;
    for (int column = 0; column < straight.columns; ++column) {
        const double apart = (column - straight.observerColumn) * cell.x;
        angles.push_back({float(std::sin(apart)), float(2 * std::pow(std::sin(apart / 2), 2))});
    }
    for (int row = 0; row < straight.rows; ++row) {
        const double apart = (row - straight.observerRow) * cell.y;
        angles.push_back({float(std::sin(apart)), float(std::cos(latitude + apart))});
    }
    // Rays end at the rectangle round the window's rim, as it is seen from far above the observer.
    MapBox box;
    const auto include = [&](const ArcAngle &column, const ArcAngle &row) {
        box.include({double(row.other) * column.sine,
                     row.sine + std::sin(latitude) * row.other * column.other});
    };
    for (int i = 0; i < std::ssize(angles); ++i) {
        for (const int end : {0, 1}) {
            if (i < straight.columns)
                include(angles[i], angles[straight.columns + end * (straight.rows - 1)]);
            else
                include(angles[std::size_t(end) * (straight.columns - 1)], angles[i]);
        }
    }
    const double furthest =
        std::min(std::hypot(std::max(-box.low.x, box.high.x), std::max(-box.low.y, box.high.y)),
                 std::sin(std::min(std::sqrt(double(straight.radiusSquared)) / northRadius, 1.4)));
    const int rays = 8 * int(std::max(std::ceil(std::numbers::pi / 4 * furthest / step), 90.0));
    std::vector<std::uint32_t> firstOfRay{0};
    for (int ray = 0; ray < rays; ++ray) {
        const double azimuth = 2 * std::numbers::pi * ray / rays;
        const auto reach = [&](double along, double low, double high) {
            return ((along > 0 ? high : -low) + 2 * step) / std::abs(along);
        };
        const double sine = std::min({furthest, reach(std::sin(azimuth), box.low.x, box.high.x),
                                      reach(std::cos(azimuth), box.low.y, box.high.y)});
        const double next = firstOfRay.back() + std::max(sine / step, 0.0) + 2;
        if (next > std::numeric_limits<std::int32_t>::max())
            throw Error(grid.name
                        + ": this viewshed has too many lines of sight. Give it a smaller radius "
                          "(⟦radius⟧).");
        firstOfRay.push_back(std::uint32_t(next));
    }

    const ArcSetup setup{straight.columns,
                         straight.rows,
                         straight.observerColumn,
                         straight.observerRow,
                         rays,
                         window.columns == columnsPerTurn(grid) ? 1 : 0,
                         float(step),
                         float(std::sin(latitude)),
                         float(std::max(std::cos(latitude), 0.0)),
                         float(1 / cell.x),
                         float(1 / cell.y),
                         float(eastRadius),
                         float(northRadius),
                         straight.eyeHeight,
                         straight.targetHeight,
                         straight.radiusSquared,
                         straight.dropPerSquareMetre};
    Queue &queue = analysis.queue;
    m_angles.assign(analysis, angles);
    m_firstOfRay.assign(analysis, firstOfRay);
    m_horizons.reserve(analysis, firstOfRay.back() * sizeof(float));
    queue.launchInPieces(Launch::over("castArcs", rays, 32), furthest / step, analysis.task,
                         {heights, setup, *m_firstOfRay, *m_horizons});
    queue.launch(Launch::over("decideByArcs", cellsOf(window)),
                 {heights, setup, *m_angles, *m_firstOfRay, *m_horizons, visible});
}

} // namespace tellurion
