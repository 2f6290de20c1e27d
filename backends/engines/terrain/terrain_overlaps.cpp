#include "backends/engines/terrain/terrain_overlaps.h"

#include "core/terrain/terrain.h"

namespace tellurion {
namespace {

/// From the outermost samples to just inside the edge of their cells.
constexpr double rimCells = 0.499;

GridPoint lastSampleOf(const PlacedTerrain &placed)
{
    const Terrain &terrain = *placed.terrain;
    return {double(terrain.layout().cellsX), double(terrain.rows() - 1)};
}

GridPoint middleOf(const PlacedTerrain &placed)
{
    return centreOf(placed.terrain->description());
}

/// The side of a cell in the middle, and the area of them all.
std::pair<double, double> sizeOf(const PlacedTerrain &placed)
{
    const glm::dmat3 cell = placed.geometry.cellAxes(middleOf(placed));
    const GridPoint last = lastSampleOf(placed);
    return {glm::length(cell[1]),
            glm::length(glm::cross(cell[0], cell[1])) * last.column * last.row};
}

TerrainGeometry::Location locateOn(const PlacedTerrain &host, const PlacedTerrain &guest,
                                   GridPoint point, double drawnHeight = 0)
{
    if (&host == &guest)
        return {point, {}, drawnHeight};
    return host.geometry.locate(guest.geometry.positionAtGrid(point, drawnHeight));
}

/// The outline of a terrain's cells, closed, in at most `mostPieces` for each side. A globe's is
/// the row that is no pole.
std::vector<GridPoint> outlineOf(const PlacedTerrain &placed, int mostPieces)
{
    const GridPoint last = lastSampleOf(placed);
    const TerrainLayout &layout = placed.terrain->layout();
    const GridPoint low{-rimCells, -rimCells};
    const GridPoint high{last.column + rimCells, last.row + rimCells};
    std::vector<GridPoint> corners{low, {high.column, low.row}, high, {low.column, high.row}, low};
    if (layout.wraps) {
        const double row = layout.startsAtPole ? high.row : low.row;
        corners = {{0, row}, {last.column, row}};
    }
    std::vector<GridPoint> points{corners.front()};
    for (std::size_t side = 1; side < corners.size(); ++side) {
        const GridPoint from = corners[side - 1];
        const GridPoint to = corners[side];
        const int pieces =
            std::min(int(std::abs(to.column - from.column + to.row - from.row)), mostPieces);
        for (int i = 1; i <= pieces; ++i)
            points.push_back({glm::mix(from.column, to.column, double(i) / pieces),
                              glm::mix(from.row, to.row, double(i) / pieces)});
    }
    return points;
}

/// The middle of that outline.
GridPoint hubOf(const PlacedTerrain &placed)
{
    const TerrainLayout &layout = placed.terrain->layout();
    if (!layout.wraps)
        return middleOf(placed);
    return {0, double((layout.startsAtPole ? 0 : layout.cellsY) - layout.firstGridRow)};
}

/// A square of the level plane round a terrain, on which verticals are points.
class LevelSquare {
public:
    /// `reach` times as wide as the terrain. Empty if that covers too much of its body.
    static std::optional<LevelSquare> round(const PlacedTerrain &placed, double reach)
    {
        const TerrainLayout &layout = placed.terrain->layout();
        if (layout.wraps && layout.startsAtPole == layout.endsAtPole)
            return {};
        LevelSquare square;
        const TerrainGeometry &geometry = placed.geometry;
        square.m_centre = geometry.positionAtGrid(hubOf(placed), 0);
        square.m_axes = geometry.eastNorthUp(square.m_centre);
        if (geometry.isCurved())
            square.m_curvature = 1
                                 / geometry.figure().curvatureRadiusMetres(
                                     geometry.figure().locate(square.m_centre).lonLatDegrees.y);
        for (const GridPoint point : outlineOf(placed, 8)) {
            const glm::dvec3 local =
                (geometry.positionAtGrid(point, 0) - square.m_centre) * square.m_axes;
            const double cosine = 1 + local.z * square.m_curvature;
            if (cosine < 0.3)
                return {};
            square.m_halfMetres =
                glm::max(square.m_halfMetres, reach * glm::abs(glm::dvec2(local)) / cosine);
        }
        return square;
    }

    /// Appends the table that finds `target`'s lattice.
    TerrainLink linkTo(const PlacedTerrain &target, std::vector<float> &entries) const
    {
        TerrainLink link;
        link.map.firstEntry = int(entries.size());
        const glm::dvec2 cellMetres = 2.0 * m_halfMetres / double(MAP_CELLS);
        link.map.stepMetres = float(std::min(cellMetres.x, cellMetres.y) / 4);
        const glm::dvec4 weight = rowAlong(m_axes[2] * m_curvature) + glm::dvec4(0, 0, 0, 1);
        link.toTable = glm::transpose(glm::dmat3x4(
            rowAlong(m_axes[0] / cellMetres.x) + weight * (double(MAP_CELLS) / 2),
            rowAlong(m_axes[1] / cellMetres.y) + weight * (double(MAP_CELLS) / 2), weight));
        const TerrainLayout &layout = target.terrain->layout();
        const double middle = target.geometry.locate(m_centre).grid.column;
        for (int i = 0; i < (MAP_CELLS + 1) * (MAP_CELLS + 1); ++i) {
            const auto [down, across] = std::div(i, MAP_CELLS + 1);
            const glm::dvec2 level = glm::dvec2(across, down) * cellMetres - m_halfMetres;
            const double secant = glm::length(glm::dvec3(level * m_curvature, 1));
            const double drop = m_curvature > 0 ? (1 - 1 / secant) / m_curvature : 0;
            GridPoint point =
                target.geometry.locate(m_centre + m_axes * glm::dvec3(level / secant, -drop)).grid;
            if (layout.wraps)
                point.column = middle + std::remainder(point.column - middle, layout.cellsX);
            entries.push_back(float(point.column));
            entries.push_back(float(point.row + layout.firstGridRow));
        }
        return link;
    }

private:
    glm::dvec4 rowAlong(const glm::dvec3 &direction) const
    {
        return {direction, -glm::dot(direction, m_centre)};
    }

    glm::dvec3 m_centre{0};
    glm::dmat3 m_axes{1};
    double m_curvature = 0;
    glm::dvec2 m_halfMetres{0};
};

/// Whether `inset` is fine and small enough to replace a part of `host`. Two surveys of one place,
/// such as before and after, are both drawn whole.
bool liesOn(const PlacedTerrain &inset, const PlacedTerrain &host)
{
    const auto [cell, area] = sizeOf(inset);
    const auto [hostCell, hostArea] = sizeOf(host);
    return shareAFrame(inset, host) && cell < 0.75 * hostCell && area < 0.5 * hostArea
           && contains(host.terrain->description(), locateOn(host, inset, middleOf(inset)).grid)
           && LevelSquare::round(inset, 1);
}

/// A drawn height, in the inset's terms, that is below both surfaces.
double floorUnder(const PlacedTerrain &inset, const PlacedTerrain &host)
{
    const TerrainLayout &layout = host.terrain->layout();
    double lowest = inset.terrain->minMetres() * inset.exaggeration;
    for (const GridPoint point : outlineOf(inset, 64)) {
        const TerrainGeometry::Location place = locateOn(host, inset, point);
        const int x = int(std::clamp<double>(place.grid.column, 0, layout.cellsX - 1));
        const int y =
            int(std::clamp<double>(place.grid.row + layout.firstGridRow, 0, layout.cellsY - 1));
        const TerrainNode &leaf =
            host.terrain->summary().nodes[layout.nodeIndex(0, x / patchCells, y / patchCells)];
        lowest = std::min(lowest, leaf.lowMetres * host.exaggeration - place.heightMetres);
    }
    const double radius = host.geometry.radiusMetres();
    const double sag = radius > 0 ? 2 * std::pow(sizeOf(host).first, 2) / radius : 0;
    return lowest - sag - 0.02 * (inset.terrain->maxMetres() * inset.exaggeration - lowest);
}

/// Pieces along the inset's outline that `owner`, which is the inset or its host, colours. No wall
/// stands between the inset and the next tile.
void addWalls(const PlacedTerrain &owner, const PlacedTerrain &inset, const TerrainSeams &seams,
              double floor, std::vector<WallPiece> &walls)
{
    const auto footAt = [&](GridPoint point) {
        const TerrainGeometry::Location place = locateOn(owner, inset, point, floor);
        const double column = std::floor(place.grid.column);
        const double row = std::floor(place.grid.row);
        const WallFoot foot{int(column), int(row) + owner.terrain->layout().firstGridRow,
                            float(place.grid.column - column), float(place.grid.row - row),
                            float(place.heightMetres / owner.exaggeration)};
        return std::pair(foot, contains(owner.terrain->description(), place.grid));
    };
    const bool isOwn = &owner == &inset;
    const WallFoot centre = footAt(hubOf(inset)).first;
    std::pair<WallFoot, bool> start{};
    GridPoint from;
    for (const GridPoint to : outlineOf(inset, isOwn ? 4096 : 128)) {
        const std::pair<WallFoot, bool> end = footAt(to);
        const bool isAlongRow = std::abs(to.column - from.column) > std::abs(to.row - from.row);
        const int side = isAlongRow ? 2 + int(to.row > 0) : int(to.column > 0);
        const unsigned parts =
            (seams.sides[side].isWhole ? 0 : WALL_STANDS) | (isOwn ? 0 : WALL_HAS_FLOOR);
        if (start.second && end.second && parts != 0)
            walls.push_back({start.first, end.first, centre, parts});
        start = end;
        from = to;
    }
}

TerrainLink cutOf(const PlacedTerrain &inset, const TerrainSeams &seams,
                  std::vector<float> &entries)
{
    TerrainLink cut = LevelSquare::round(inset, 1.05).value().linkTo(inset, entries);
    const TerrainLayout &layout = inset.terrain->layout();
    // The cut stays inside the walls by more than the table can miss by, and overlaps the next
    // tile's by as much.
    const float margin =
        2e-4F * float(layout.wraps ? 10 * layout.cellsY : std::max(layout.cellsX, layout.cellsY));
    constexpr float open = 1e30F;
    const auto beyond = [&](int side) {
        return float(rimCells) + (seams.sides[side].isWhole ? margin : -margin);
    };
    cut.map.left = layout.wraps ? -open : -beyond(0);
    cut.map.right = layout.wraps ? open : float(layout.cellsX) + beyond(1);
    cut.map.top = layout.startsAtPole ? -open : -beyond(2);
    cut.map.bottom = layout.endsAtPole ? open : float(layout.cellsY) + beyond(3);
    return cut;
}

/// Round the smaller of the two, so that it is fine enough for both.
std::optional<TerrainLink> shadowLink(const PlacedTerrain &lit, const PlacedTerrain &caster,
                                      std::vector<float> &entries)
{
    const TerrainGeometry::Sphere a = lit.geometry.boundingSphere(0, 0);
    const TerrainGeometry::Sphere b = caster.geometry.boundingSphere(0, 0);
    const bool isLitSmaller = a.radiusMetres <= b.radiusMetres;
    const double smaller = std::min(a.radiusMetres, b.radiusMetres);
    constexpr double reach = 4;
    if (!shareAFrame(lit, caster)
        || glm::distance(a.centre, b.centre) > a.radiusMetres + b.radiusMetres + reach * smaller)
        return {};
    const auto square =
        LevelSquare::round(isLitSmaller ? lit : caster, isLitSmaller ? 1.05 : reach);
    return square ? std::optional(square->linkTo(caster, entries)) : std::nullopt;
}

} // namespace

TerrainOverlaps::TerrainOverlaps(std::span<const PlacedTerrain> terrains)
    : seams(seamsOf(terrains)), of(terrains.size())
{
    for (std::size_t i = 0; i < terrains.size(); ++i) {
        const PlacedTerrain &own = terrains[i];
        std::optional<double> ownFloor;
        for (std::size_t j = 0; j < terrains.size(); ++j) {
            const PlacedTerrain &other = terrains[j];
            if (j == i)
                continue;
            const bool replacesOther = liesOn(own, other);
            if (replacesOther) {
                const double floor = floorUnder(own, other);
                ownFloor = std::min(floor, ownFloor.value_or(floor));
            } else if (liesOn(other, own)) {
                of[i].cuts.push_back(cutOf(other, seams[j], entries));
                addWalls(own, other, seams[j], floorUnder(other, own), of[i].walls);
            }
            if (std::optional<TerrainLink> link = shadowLink(own, other, entries)) {
                link->other = j;
                link->replacesOther = replacesOther;
                of[i].casters.push_back(*link);
            }
        }
        if (ownFloor)
            addWalls(own, own, seams[i], *ownFloor, of[i].walls);
    }
}

} // namespace tellurion
