#include "ui/render/terrain/terrain_insets.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

namespace tellurion {
namespace {

constexpr int segmentsPerSide = 64;

/// In the units of the chart.
glm::dvec2 cellOf(const PlacedTerrain &placed)
{
    return {placed.geometry.chart().stepX, std::abs(placed.geometry.chart().stepY)};
}

GridPoint lastSampleOf(const PlacedTerrain &placed)
{
    return {double(placed.terrain->columns() - 1), double(placed.terrain->rows() - 1)};
}

glm::dvec2 extentOf(const PlacedTerrain &placed)
{
    return cellOf(placed) * glm::dvec2(lastSampleOf(placed).column, lastSampleOf(placed).row);
}

TerrainGeometry::Location locateOn(const PlacedTerrain &host, const PlacedTerrain &inset,
                                   GridPoint point, double drawnHeight = 0)
{
    return host.geometry.locate(
        host.pose.toLocal(inset.pose.toWorld(inset.geometry.positionAtGrid(point, drawnHeight))));
}

/// The outline of a terrain's samples, closed, and then its centre.
std::vector<GridPoint> outlineOf(const PlacedTerrain &placed)
{
    const GridPoint last = lastSampleOf(placed);
    std::vector<GridPoint> points;
    for (int i = 0; i <= 4 * segmentsPerSide; ++i) {
        const double t = double(i) / segmentsPerSide;
        points.push_back({last.column * std::clamp(std::min(t, 3 - t), 0.0, 1.0),
                          last.row * std::clamp(std::min(t - 1, 4 - t), 0.0, 1.0)});
    }
    points.push_back(centreOf(placed.terrain->description()));
    return points;
}

/// A drawn height, in the inset's frame, that is below both surfaces.
double floorUnder(const PlacedTerrain &inset, const PlacedTerrain &host)
{
    const TerrainLayout &layout = host.terrain->layout();
    double lowest = inset.terrain->minMetres() * inset.exaggeration;
    for (const GridPoint point : outlineOf(inset)) {
        const TerrainGeometry::Location place = locateOn(host, inset, point);
        const int x = int(std::clamp<double>(place.grid.column, 0, layout.cellsX - 1));
        const int y =
            int(std::clamp<double>(place.grid.row + layout.firstGridRow, 0, layout.cellsY - 1));
        const TerrainNode &leaf =
            host.terrain->summary().nodes[layout.nodeIndex(0, x / patchCells, y / patchCells)];
        lowest = std::min(lowest, leaf.lowMetres * host.exaggeration - place.heightMetres);
    }
    const double sag = host.geometry.radiusMetres() * glm::dot(cellOf(host), cellOf(host));
    return lowest - sag - 0.02 * (inset.terrain->maxMetres() * inset.exaggeration - lowest);
}

/// Walls along the inset's outline that `owner`, which is the inset or its host, colours and trims.
void addWalls(const PlacedTerrain &owner, const TerrainAnchor &anchor, const PlacedTerrain &inset,
              double floor, InsetWork &work)
{
    const TerrainLayout &layout = owner.terrain->layout();
    const std::vector<GridPoint> outline = outlineOf(inset);
    const double middle =
        locateOn(owner, inset, outline.back()).grid.column - anchor.lattice.anchorColumn;
    const double nearMiddle = layout.wraps ? std::remainder(middle, layout.cellsX) : middle;
    const auto vertex = [&](GridPoint point, bool isTop) {
        const TerrainGeometry::Location place = locateOn(owner, inset, point, floor);
        const double height =
            isTop ? owner.terrain->maxMetres() * owner.exaggeration : place.heightMetres;
        double column = place.grid.column - anchor.lattice.anchorColumn;
        if (layout.wraps)
            column = nearMiddle + std::remainder(column - nearMiddle, layout.cellsX);
        const WallVertex result{anchor.toLocal(owner.geometry.positionAtGrid(place.grid, height)),
                                {column,
                                 place.grid.row + layout.firstGridRow - anchor.lattice.anchorRow,
                                 height / owner.exaggeration}};
        return std::pair(result, contains(owner.terrain->description(), place.grid));
    };
    const WallVertex centre = vertex(outline.back(), false).first;
    for (std::size_t i = 0; i + 2 < outline.size(); ++i) {
        const auto [start, startsInside] = vertex(outline[i], false);
        const auto [end, endsInside] = vertex(outline[i + 1], false);
        if (!startsInside || !endsInside)
            continue;
        const WallVertex endTop = vertex(outline[i + 1], true).first;
        work.triangles.insert(work.triangles.end(),
                              {start, end, endTop, start, endTop, vertex(outline[i], true).first});
        if (&owner != &inset)
            work.triangles.insert(work.triangles.end(), {start, end, centre});
    }
}

void addCut(const PlacedTerrain &host, const TerrainAnchor &anchor, const PlacedTerrain &inset,
            InsetWork &work)
{
    const TerrainGeometry::Chart &chart = inset.geometry.chart();
    const glm::dmat3 toChart =
        glm::inverse(inset.pose.rotation * chart.axes) * host.pose.rotation * anchor.axes;
    const glm::dvec2 low(
        chart.firstX, std::min(chart.firstY, chart.firstY + chart.stepY * lastSampleOf(inset).row));
    const glm::dvec2 high = low + extentOf(inset);
    // The cut stays inside the walls by more than floats can miss by.
    const double margin =
        host.geometry.isCurved() ? 4e-7 : 1e-4 * std::min(high.x - low.x, high.y - low.y);
    const auto addSide = [&](const glm::dvec3 &normal, double offset) {
        work.cutSides.emplace_back(normal * toChart, offset - margin);
    };
    if (host.geometry.isCurved()) {
        addSide({-std::sin(low.x), std::cos(low.x), 0}, 0);
        addSide({std::sin(high.x), -std::cos(high.x), 0}, 0);
        addSide({0, 0, 1}, -std::sin(low.y));
        addSide({0, 0, -1}, std::sin(high.y));
        return;
    }
    const glm::dvec3 origin =
        glm::inverse(chart.axes)
        * (inset.pose.toLocal(host.pose.toWorld(anchor.origin)) - chart.origin);
    addSide({1, 0, 0}, origin.x - low.x);
    addSide({-1, 0, 0}, high.x - origin.x);
    addSide({0, 1, 0}, origin.y - low.y);
    addSide({0, -1, 0}, high.y - origin.y);
}

} // namespace

bool liesOn(const PlacedTerrain &inset, const PlacedTerrain &host)
{
    const double radius = host.geometry.radiusMetres();
    const bool sharesFrame = inset.geometry.isCurved() == host.geometry.isCurved()
                             && std::abs(inset.geometry.radiusMetres() - radius) <= 0.01 * radius
                             && (radius == 0 || inset.pose.origin == host.pose.origin);
    // Two surveys of one place, such as before and after, are both drawn whole.
    const glm::dvec2 extent = extentOf(inset);
    const bool isDetail = cellOf(inset).y < 0.75 * cellOf(host).y
                          && extent.x * extent.y < 0.5 * extentOf(host).x * extentOf(host).y;
    constexpr double widestCutRadians = 3;
    return sharesFrame && isDetail && (radius == 0 || extent.x < widestCutRadians)
           && contains(host.terrain->description(),
                       locateOn(host, inset, centreOf(inset.terrain->description())).grid);
}

InsetWork insetWorkFor(const PlacedTerrain &terrain, const TerrainAnchor &anchor,
                       std::span<const PlacedTerrain *const> others)
{
    InsetWork work;
    std::optional<double> ownFloor;
    for (const PlacedTerrain *other : others) {
        if (liesOn(*other, terrain) && work.cutSides.size() < 4 * mostInsets) {
            addCut(terrain, anchor, *other, work);
            addWalls(terrain, anchor, *other, floorUnder(*other, terrain), work);
        } else if (liesOn(terrain, *other)) {
            const double floor = floorUnder(terrain, *other);
            ownFloor = std::min(floor, ownFloor.value_or(floor));
        }
    }
    if (ownFloor)
        addWalls(terrain, anchor, terrain, *ownFloor, work);
    return work;
}

} // namespace tellurion
