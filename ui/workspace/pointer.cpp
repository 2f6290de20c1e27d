#include "ui/workspace/pointer.h"

#include "core/measure/grid_to_grid.h"

namespace tellurion {

std::optional<MapPoint> Pointer::placeOn(const Scene &scene, int dataset) const
{
    const Dataset *from = ground ? scene.dataset(ground->dataset) : nullptr;
    const Dataset *to = scene.dataset(dataset);
    if (!from || !from->terrain() || !to || !to->terrain())
        return {};
    const GridDescription &own = from->terrain()->description();
    const GridDescription &other = to->terrain()->description();
    if (from == to)
        return ground->point;
    if (!GridToGrid::whyUnmatched(own, other).isEmpty())
        return {};
    Task unheard;
    const std::optional<GridPoint> at = GridToGrid(own, other, unheard)(toGrid(own, ground->point));
    return at && contains(other, *at) ? std::optional(toMap(other.georeference, *at))
                                      : std::nullopt;
}

QString placeText(const Georeference &place, MapPoint point)
{
    const int decimals = std::clamp(
        2 - int(std::floor(std::log10(std::hypot(place.rowStep.x, place.rowStep.y)))), 0, 12);
    return QString::number(point.x, 'f', decimals) + ',' + QString::number(point.y, 'f', decimals);
}

} // namespace tellurion
