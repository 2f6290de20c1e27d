#include "core/measure/points_on_grid.h"

#include "core/measure/grid_to_grid.h"
#include "core/terrain/vertical_datum.h"

#include <algorithm>
#include <cmath>
#include <mutex>

namespace tellurion {

PlaceFunction interpolatedFor(const PointSet &points, PlaceFunction exact,
                              const std::function<glm::dvec3(const glm::dvec3 &)> &tolerance)
{
    const int side = std::min(int(std::sqrt(double(points.size()) / 12)), 256);
    if (side < 32)
        return exact;
    const MapBounds &box = points.bounds;
    const glm::dvec2 corner(box.west, box.south);
    const glm::dvec2 step = glm::max(glm::dvec2(box.east, box.north) - corner, 1e-9) / double(side);
    const auto probe = [&](double x, double y) {
        return exact({corner.x + x * step.x, corner.y + y * step.y});
    };
    std::vector<glm::dvec3> nodes;
    for (int y = 0; y <= side; ++y) {
        for (int x = 0; x <= side; ++x)
            nodes.push_back(probe(x, y));
    }
    // On a conformal map the bends along the two sides cancel in the middle, so each is tried.
    std::vector<bool> isStraight(nodes.size());
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const glm::dvec3 *node = &nodes[y * (side + 1) + x];
            const glm::dvec3 miss =
                glm::abs(probe(x + 0.5, y) - (node[0] + node[1]) / 2.0)
                + glm::abs(probe(x, y + 0.5) - (node[0] + node[side + 1]) / 2.0)
                + glm::abs(node[0] - node[1] - node[side + 1] + node[side + 2]) / 1000.0;
            isStraight[y * (side + 1) + x] = glm::all(glm::lessThanEqual(miss, tolerance(*node)));
        }
    }
    return [=, exact = std::move(exact), nodes = std::move(nodes),
            isStraight = std::move(isStraight)](MapPoint point) {
        const glm::dvec2 place = (glm::dvec2(point.x, point.y) - corner) / step;
        const glm::ivec2 cell = glm::clamp(glm::ivec2(place), 0, side - 1);
        const int first = cell.y * (side + 1) + cell.x;
        const glm::dvec2 share = place - glm::dvec2(cell);
        return isStraight[first]
                   ? glm::mix(glm::mix(nodes[first], nodes[first + 1], share.x),
                              glm::mix(nodes[first + side + 1], nodes[first + side + 2], share.x),
                              share.y)
                   : exact(point);
    };
}

PointsOnGrid::PointsOnGrid(const PointSet &points, const GridDescription &grid, Task &task)
{
    const GridDescription &own = points.frame->description();
    std::shared_ptr<HeightShift> shift;
    if (datumsDiffer(own.georeference.verticalDatum, grid.georeference.verticalDatum)) {
        // On the grid's ground, which may be a small part of a long track.
        GridDescription there = grid;
        there.name = points.name;
        there.georeference.verticalDatum = own.georeference.verticalDatum;
        shift = std::make_shared<HeightShift>(there, grid.georeference.verticalDatum);
        refusal = shift->isKnown() ? QString() : std::exchange(shift, nullptr)->refusal();
    }
    const auto exact = [shift, toGrid = GridToGrid(own, grid, task),
                        mutex = std::make_shared<std::mutex>()](MapPoint point) {
        const std::optional<GridPoint> found = toGrid.anywhere(point);
        if (!found || !shift)
            return found ? glm::dvec3(found->column, found->row, 0) : glm::dvec3(NAN);
        const std::scoped_lock lock(*mutex);
        return glm::dvec3(found->column, found->row, shift->metresAt(*found));
    };
    const glm::dvec2 half = glm::dvec2(grid.columns, grid.rows) / 2.0;
    find = interpolatedFor(points, exact, [&](const glm::dvec3 &place) {
        const double outside =
            glm::length(glm::max(glm::abs(glm::dvec2(place) - half) - 3.0 * half - 1000.0, 0.0));
        return glm::dvec3(0.005, 0.005, 0.005) + 0.001 * outside;
    });
}

} // namespace tellurion
