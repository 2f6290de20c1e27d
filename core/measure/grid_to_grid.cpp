#include "core/measure/grid_to_grid.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/measure/ground_scale.h"
#include "core/sky/sky.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <cmath>

namespace tellurion {
namespace {

/// Turns a short body-fixed offset in metres into columns and rows.
glm::dmat3x2 cellsPerMetreAt(const GridDescription &grid, GridPoint point)
{
    const glm::dmat3 axes = eastNorthUp(lonLatOf(grid, point).value());
    return glm::inverse(trueSteps(grid, point)) * glm::transpose(glm::dmat2x3(axes[0], axes[1]));
}

GridPoint byMapCoordinates(const GridDescription &from, const GridDescription &to, GridPoint point)
{
    const MapPoint map = toMap(from.georeference, point);
    const double unit = to.georeference.isDegrees
                            ? 1
                            : from.georeference.metresPerUnit / to.georeference.metresPerUnit;
    return toGrid(to, {map.x * unit, map.y * unit});
}

} // namespace

QString GridToGrid::whyUnmatched(const GridDescription &from, const GridDescription &to)
{
    const Georeference &a = from.georeference;
    const Georeference &b = to.georeference;
    if (lonLatOf(from, {}) && lonLatOf(to, {})) {
        if (a.body.isEmpty() || b.body.isEmpty() || a.body == b.body)
            return {};
        return QString("%1 is on %2 and %3 is on %4. If one is wrong, correct it with --crs.")
            .arg(from.name, a.body, to.name, b.body);
    }
    if (a.isDegrees == b.isDegrees)
        return {};
    return QString("%1 is in degrees and %2 has no CRS, so they cannot be matched. Give it one "
                   "with --crs.")
        .arg(a.isDegrees ? from.name : to.name, a.isDegrees ? to.name : from.name);
}

GridToGrid::GridToGrid(GridDescription from, GridDescription to, Task &task)
    : m_from(std::move(from)), m_to(std::move(to))
{
    if (const QString why = whyUnmatched(m_from, m_to); !why.isEmpty())
        throw Error(why);
    const Georeference &a = m_from.georeference;
    const Georeference &b = m_to.georeference;
    const bool isFromPlaced = lonLatOf(m_from, {}).has_value();
    const bool isToPlaced = lonLatOf(m_to, {}).has_value();
    if (isFromPlaced != isToPlaced)
        task.warn(QString("%1 has no CRS, and is taken to be in that of %2. --crs overrides that.")
                      .arg(isFromPlaced ? m_to.name : m_from.name,
                           isFromPlaced ? m_from.name : m_to.name));
    if (!isFromPlaced || !isToPlaced)
        return;
    if (!b.isDegrees) {
        const GridPoint centre = centreOf(m_to);
        m_centre = verticalAt(lonLatOf(m_to, centre).value());
        m_reachChord = 3 * glm::distance(m_centre, verticalAt(lonLatOf(m_to, {}).value()));
        m_cellsPerMetre = cellsPerMetreAt(m_to, centre);
    }
    m_isAffine = a.isDegrees == b.isDegrees
                 && (a.isDegrees || (!a.crs.isEmpty() && a.crs == b.crs) || mapCoordinatesAgree());
}

/// One CRS has many spellings, so the places are compared, not the texts.
bool GridToGrid::mapCoordinatesAgree() const
{
    // The smaller grid's corners, since a lattice is exact at its own and poor far outside them.
    const auto size = [](const GridDescription &grid) {
        const MapBounds bounds = boundsOf(grid);
        return (bounds.east - bounds.west) * grid.georeference.metresPerUnit;
    };
    const bool isFromSmaller = size(m_from) <= size(m_to);
    const GridDescription &small = isFromSmaller ? m_from : m_to;
    const GridDescription &large = isFromSmaller ? m_to : m_from;
    for (const double column : {0.0, double(small.columns - 1)}) {
        for (const double row : {0.0, double(small.rows - 1)}) {
            const GridPoint same = byMapCoordinates(small, large, {column, row});
            const double apartMetres = glm::distance(
                onEllipsoid(small.georeference, lonLatOf(small, {column, row}).value()),
                onEllipsoid(small.georeference, lonLatOf(large, same).value()));
            if (!(apartMetres < 0.01 * cellSizeAt(large.georeference, same).rowMetres))
                return false;
        }
    }
    return true;
}

std::optional<GridPoint> GridToGrid::operator()(GridPoint point) const
{
    if (m_isAffine)
        return byMapCoordinates(m_from, m_to, point);
    const MapPoint lonLat = lonLatOf(m_from, point).value();
    return m_to.georeference.isDegrees ? toGrid(m_to, lonLat) : projected(lonLat);
}

/// Newton's method on the lattice. The centre's derivative serves while it converges quickly.
std::optional<GridPoint> GridToGrid::projected(MapPoint lonLatDegrees) const
{
    if (glm::distance(verticalAt(lonLatDegrees), m_centre) > m_reachChord)
        return {};
    constexpr int mostRounds = 20;
    constexpr int roundsWithCentre = 4;
    const glm::dvec3 goal = onEllipsoid(m_to.georeference, lonLatDegrees);
    GridPoint point = centreOf(m_to);
    for (int round = 0; round < mostRounds; ++round) {
        const glm::dvec3 miss =
            goal - onEllipsoid(m_to.georeference, lonLatOf(m_to, point).value());
        const glm::dvec2 step =
            (round < roundsWithCentre ? m_cellsPerMetre : cellsPerMetreAt(m_to, point)) * miss;
        point = {point.column + step.x, point.row + step.y};
        if (glm::length(step) < 1e-4)
            return point;
    }
    return {};
}

} // namespace tellurion
