#include "backends/engines/terrain/terrain_placement.h"

namespace tellurion {
namespace {

constexpr int coarsestKnotShift = 8;
constexpr std::size_t mostKnots = 200'000;
constexpr double toleranceCells = 2e-4;
/// PROJ's own inverses are no smoother than this.
constexpr double leastToleranceMetres = 1e-3;

bool isKnown(const glm::dvec3 &knot)
{
    return !std::isnan(knot.x);
}

/// The cubic through four evenly spaced points, halfway between the middle two.
glm::dvec3 halfway(const glm::dvec3 &a, const glm::dvec3 &b, const glm::dvec3 &c,
                   const glm::dvec3 &d)
{
    return (9.0 * (b + c) - a - d) / 16.0;
}

} // namespace

TerrainPlacement::TerrainPlacement(const Terrain &terrain, TerrainGeometry geometry)
    : m_terrain(terrain), m_geometry(std::move(geometry)), m_localKnots(1)
{
    const TerrainLayout &layout = terrain.layout();
    m_place.cellsX = layout.cellsX;
    m_place.cellsY = layout.cellsY;
    m_place.wraps = int(layout.wraps);
    m_place.firstRowIsPole = int(layout.startsAtPole);
    m_place.lastRowIsPole = int(layout.endsAtPole);
    m_place.isCurved = int(m_geometry.isCurved());
    const glm::dmat3 cell = m_geometry.cellAxes(centreOf(terrain.description()));
    m_cellMetres = terrain.georeference().isDegrees
                       ? glm::length(cell[1])
                       : std::sqrt(glm::length(glm::cross(cell[0], cell[1])));
    if (!(m_cellMetres > 0))
        m_cellMetres = cellSizeAt(terrain.georeference(), {}).rowMetres;
    if (!m_geometry.isCurved()) {
        layFlat();
        return;
    }
    for (int shift = coarsestKnotShift; shift >= 0; --shift) {
        layKnots(shift);
        extendKnots();
        measureKnots();
        if (m_place.residual <= std::max(toleranceCells * m_cellMetres, leastToleranceMetres)
            || 4 * m_knots.size() > mostKnots)
            break;
    }
    if (layout.wraps) {
        const double rowDegrees = terrain.georeference().rowStep.y;
        m_place.narrowestColumn =
            float(std::copysign(m_geometry.radiusMetres() * glm::radians(360.0) / layout.cellsX
                                    * std::min(8 * glm::radians(std::abs(rowDegrees)), 0.2),
                                -rowDegrees));
    }
}

void TerrainPlacement::layFlat()
{
    // Along the rows, so that a rotated grid's boxes are as tight as any other's.
    const glm::dmat3 cell = m_geometry.cellAxes({});
    const glm::dvec3 along = glm::normalize(cell[0]);
    m_axes = {along, glm::cross(cell[2], along), cell[2]};
    m_place.stepX = float(glm::length(cell[0]));
    m_place.shear = float(glm::dot(cell[1], m_axes[0]));
    m_place.stepY = float(glm::dot(cell[1], m_axes[1]));
    m_place.pole = toFloat3(glm::dvec3(0, 1, 0) * m_axes);
    m_cellDiagonalMetres = std::max(glm::length(cell[0] + cell[1]), glm::length(cell[0] - cell[1]));
}

GridPoint TerrainPlacement::pointOfKnot(double x, double y) const
{
    const double spacing = 1 << m_place.knotShift;
    return {(x - 1) * spacing, (y - 1) * spacing - m_terrain.layout().firstGridRow};
}

void TerrainPlacement::layKnots(int shift)
{
    m_place.knotShift = shift;
    m_place.knotsX = ((m_place.cellsX - 1) >> shift) + 4;
    m_place.knotsY = ((m_place.cellsY - 1) >> shift) + 4;
    m_knots.clear();
    for (int y = 0; y < m_place.knotsY; ++y) {
        for (int x = 0; x < m_place.knotsX; ++x)
            m_knots.push_back(m_geometry.onDatum(pointOfKnot(x, y)).value_or(glm::dvec3(NAN)));
    }
}

/// Ground at the rim of a projection needs knots beyond it, which continue the cubics.
void TerrainPlacement::extendKnots()
{
    const glm::ivec2 size(m_place.knotsX, m_place.knotsY);
    for (int round = 0; round < 4 && !std::ranges::all_of(m_knots, isKnown); ++round) {
        std::vector<glm::dvec3> extended = m_knots;
        for (int i = 0; i < std::ssize(m_knots); ++i) {
            const glm::ivec2 at(i % size.x, i / size.x);
            for (const glm::ivec2 way : {glm::ivec2(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
                const glm::ivec2 last = at + 4 * way;
                if (isKnown(extended[i]) || glm::clamp(last, glm::ivec2(0), size - 1) != last)
                    continue;
                const auto on = [&](int steps) {
                    return knot(at.x + steps * way.x, at.y + steps * way.y);
                };
                extended[i] = 4.0 * (on(1) + on(3)) - 6.0 * on(2) - on(4);
            }
        }
        m_knots = std::move(extended);
    }
}

void TerrainPlacement::measureKnots()
{
    const double spacing = 1 << m_place.knotShift;
    double residual = 0;
    double diagonal = 0;
    double bend = 0;
    for (int y = 1; y < m_place.knotsY - 2; ++y) {
        for (int x = 1; x < m_place.knotsX - 2; ++x) {
            const auto between = [&](int row) {
                return halfway(knot(x - 1, row), knot(x, row), knot(x + 1, row), knot(x + 2, row));
            };
            const std::optional<glm::dvec3> edge = m_geometry.onDatum(pointOfKnot(x + 0.5, y));
            const std::optional<glm::dvec3> middle =
                m_geometry.onDatum(pointOfKnot(x + 0.5, y + 0.5));
            if (!edge || !middle)
                continue;
            // A cubic misses most halfway. In the middle, the misses along both axes add up.
            const glm::dvec3 across = between(y) - *edge;
            const glm::dvec3 both =
                halfway(between(y - 1), between(y), between(y + 1), between(y + 2)) - *middle;
            // With the greatest so far first, std::max passes over NaN.
            residual = std::max(residual, glm::length(across) + glm::length(both - across));
            diagonal = std::max(diagonal, glm::distance(knot(x, y), knot(x + 1, y + 1)));
            diagonal = std::max(diagonal, glm::distance(knot(x + 1, y), knot(x, y + 1)));
            const double twist =
                glm::length(knot(x, y) + knot(x + 1, y + 1) - knot(x + 1, y) - knot(x, y + 1));
            for (const auto &[i, j] : {std::pair(x, y), {x + 1, y + 1}}) {
                bend = std::max(
                    bend, glm::length(knot(i - 1, j) + knot(i + 1, j) - 2.0 * knot(i, j))
                              + glm::length(knot(i, j - 1) + knot(i, j + 1) - 2.0 * knot(i, j))
                              + 2 * twist);
            }
        }
    }
    // Knots that are whole turns apart hide what lies between them.
    const bool isTooCoarse = spacing * m_cellMetres > m_geometry.radiusMetres();
    constexpr double margin = 1.05;
    m_place.residual = float(isTooCoarse ? m_geometry.radiusMetres() : margin * residual);
    m_cellDiagonalMetres = margin * diagonal / spacing;
    m_cellSagMetres = margin * bend / (8 * spacing * spacing);
}

void TerrainPlacement::moveFrameTo(GridPoint point)
{
    m_origin = m_geometry.positionAtGrid(point, 0);
    m_axes = m_geometry.eastNorthUp(m_origin);
    m_localKnots.resize(m_knots.size());
    for (std::size_t i = 0; i < m_knots.size(); ++i)
        m_localKnots[i] = toFloat3(toLocal(m_knots[i]));

    const Figure &figure = m_geometry.figure();
    const double northwards = std::copysign(1, m_terrain.georeference().rowStep.y);
    m_place.firstPole = toFloat3(toLocal({0, 0, -northwards * figure.polarRadiusMetres()}));
    m_place.lastPole = toFloat3(toLocal({0, 0, northwards * figure.polarRadiusMetres()}));
    m_place.pole = toFloat3(glm::dvec3(0, 0, 1) * m_axes);
    m_place.curvature =
        float(1 / figure.curvatureRadiusMetres(figure.locate(m_origin).lonLatDegrees.y));
    // The gradient of the ellipsoid's equation, of unit length at the origin.
    glm::dmat3 gradient(1);
    gradient[2][2] = 1 / (1 - figure.eccentricitySquared());
    const glm::dmat3 toVertical =
        glm::transpose(m_axes) * gradient * m_axes / glm::length(gradient * m_origin);
    for (int i = 0; i < 3; ++i)
        m_place.toVertical[i] = toFloat3(toVertical[i]);
}

bool TerrainPlacement::follow(const glm::dvec3 &eye, double exaggeration)
{
    const auto inside = [&](GridPoint point) {
        return GridPoint{std::clamp(std::round(point.column), 0.0, double(m_place.cellsX)),
                         std::clamp(std::round(point.row), 0.0, double(m_terrain.rows() - 1))};
    };
    const GridPoint anchor = inside(m_geometry.locate(eye).grid);
    m_place.anchorColumn = int(anchor.column);
    m_place.anchorRow = int(anchor.row) + m_terrain.layout().firstGridRow;
    m_place.exaggeration = float(exaggeration);
    m_place.cellDiagonal = float(m_cellDiagonalMetres);
    m_place.lowestDrawn = -1e30F;
    if (!m_geometry.isCurved()) {
        m_origin = m_geometry.positionAtGrid(anchor, 0);
        return !std::exchange(m_originKnot, glm::ivec2(0));
    }

    const Figure &figure = m_geometry.figure();
    const double tightest = figure.equatorialRadiusMetres * (1 - figure.eccentricitySquared());
    const double lowest = std::max(m_terrain.minMetres() * exaggeration, -0.99 * tightest);
    const double growth = 1 + std::max(m_terrain.maxMetres() * exaggeration, 0.0) / tightest;
    m_place.lowestDrawn = float(-0.99 * tightest);
    m_place.mostCurvature = float(1 / (tightest + std::min(lowest, 0.0)));
    m_place.cellDiagonal = float(m_cellDiagonalMetres * growth);
    m_place.cellSag = float(m_cellSagMetres * growth);

    const int half = (1 << m_place.knotShift) / 2;
    const glm::ivec2 nearest =
        ((glm::ivec2(m_place.anchorColumn, m_place.anchorRow) + half) >> m_place.knotShift) + 1;
    if (std::exchange(m_originKnot, nearest) == nearest)
        return false;
    moveFrameTo(inside(pointOfKnot(nearest.x, nearest.y)));
    return true;
}

} // namespace tellurion
