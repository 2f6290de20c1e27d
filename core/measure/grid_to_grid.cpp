#include "core/measure/grid_to_grid.h"

#include "core/base/error.h"
#include "core/base/task.h"
#include "core/io/pyramids/pyramid_cache.h"
#include "core/terrain/vertical_datum.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <cmath>

namespace tellurion {

std::shared_ptr<const Terrain> onVerticalDatumOf(const Terrain &base,
                                                 std::shared_ptr<const Terrain> other, Task &task)
{
    const QString &datum = base.georeference().verticalDatum;
    if (!datumsDiffer(datum, other->georeference().verticalDatum))
        return other;
    return loadTerrain(*convertHeights(asGridSource(std::move(other)), datum), task);
}

QString GridToGrid::whyUnmatched(const GridDescription &from, const GridDescription &to)
{
    const Georeference &a = from.georeference;
    const Georeference &b = to.georeference;
    if (isPlaced(from) && isPlaced(to)) {
        if (a.body.isEmpty() || b.body.isEmpty() || a.body == b.body)
            return {};
        return QString("%1 is on %2 and %3 is on %4. If one is wrong, correct it with ⟦crs⟧.")
            .arg(from.name, a.body, to.name, b.body);
    }
    if (a.isDegrees == b.isDegrees)
        return {};
    return QString("%1 is in degrees and %2 has no CRS, so they cannot be matched. Give it one "
                   "with ⟦crs⟧.")
        .arg(a.isDegrees ? from.name : to.name, a.isDegrees ? to.name : from.name);
}

GridToGrid::GridToGrid(GridDescription from, GridDescription to, Task &task)
    : m_from(std::move(from)), m_to(std::move(to))
{
    if (const QString why = whyUnmatched(m_from, m_to); !why.isEmpty())
        throw Error(why);
    const Georeference &a = m_from.georeference;
    const Georeference &b = m_to.georeference;
    const bool isFromPlaced = isPlaced(m_from);
    const bool isToPlaced = isPlaced(m_to);
    if (isFromPlaced != isToPlaced)
        task.warn(QString("%1 has no CRS, and is taken to be in that of %2. ⟦crs⟧ overrides that.")
                      .arg(isFromPlaced ? m_to.name : m_from.name,
                           isFromPlaced ? m_from.name : m_to.name));
    if (isFromPlaced && isToPlaced && !isSameCrs(crsOf(a), crsOf(b))) {
        // The datum shift is chosen for where the two meet: the middle of the smaller one.
        const auto size = [](const GridDescription &grid) {
            return middleCellOf(grid).rowMetres * double(grid.rows);
        };
        GridPoint middle = centreOf(m_from);
        if (const auto lonLat = lonLatOf(m_to, centreOf(m_to)); lonLat && size(m_to) < size(m_from))
            middle = GridPlace(m_from).pointAt(*lonLat).value_or(middle);
        m_transform = CrsTransform::between(crsOf(a), crsOf(b), toMap(a, middle));
        if (!m_transform)
            throw Error(QString("PROJ knows no way from the CRS of %1 to that of %2. Correct one "
                                "with ⟦crs⟧.")
                            .arg(m_from.name, m_to.name));
    }
    const std::optional<DatumShift> shift = datumShift();
    const double cellMetres =
        std::min(middleCellOf(m_from).rowMetres, middleCellOf(m_to).rowMetres);
    // Few datums are further than this from WGS 84.
    constexpr double unknownShiftMetres = 1000;
    if (shift && shift->accuracyMetres.value_or(unknownShiftMetres) > cellMetres)
        task.warn(
            QString("%1 and %2 may be misplaced by more than a cell of %3 m: their datum "
                    "shift is %4.")
                .arg(m_from.name, m_to.name, QString::number(cellMetres, 'g', 3), shift->text()));
}

std::optional<DatumShift> GridToGrid::datumShift() const
{
    return m_transform ? m_transform->datumShift() : std::nullopt;
}

std::optional<GridPoint> GridToGrid::anywhere(MapPoint point) const
{
    if (!m_transform) {
        const Georeference &to = m_to.georeference;
        const double unit = to.isDegrees ? 1 : m_from.georeference.metresPerUnit / to.metresPerUnit;
        return toGrid(m_to, {point.x * unit, point.y * unit});
    }
    const std::optional<MapPoint> map = m_transform->forward(point);
    return map ? std::optional(toGrid(m_to, *map)) : std::nullopt;
}

std::optional<GridPoint> GridToGrid::operator()(GridPoint point) const
{
    const std::optional<GridPoint> any = anywhere(toMap(m_from.georeference, point));
    if (!any || !m_transform)
        return any;
    const GridPoint found = *any;
    const GridPoint centre = centreOf(m_to);
    const bool isFar = std::hypot(found.column - centre.column, found.row - centre.row)
                       > 3 * std::hypot(centre.column, centre.row);
    return isFar && !m_to.georeference.isDegrees ? std::nullopt : std::optional(found);
}

} // namespace tellurion
