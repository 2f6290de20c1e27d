#include "core/measure/sight_frame.h"

#include "core/sky/sky.h"

namespace tellurion {

SightFrame::SightFrame(const GridDescription &grid, const GridPlace &place, GridPoint origin)
    : m_grid(grid), m_place(place), m_mapOrigin(toMap(grid.georeference, origin)),
      m_radiusMetres(grid.georeference.equatorialRadiusMetres)
{
    if (!place)
        return;
    const MapPoint lonLat = place.lonLatOf(origin).value();
    m_radiusMetres = place.figure().curvatureRadiusMetres(lonLat.y);
    m_axes = eastNorthUp(lonLat);
    m_centre = place.figure().position(lonLat) - m_radiusMetres * m_axes[2];
}

std::optional<glm::dvec3> SightFrame::positionOf(GridPoint point) const
{
    if (m_place) {
        const std::optional<MapPoint> lonLat = m_place.lonLatOf(point);
        return lonLat ? std::optional(toFrame(m_place.figure().position(*lonLat))) : std::nullopt;
    }
    const MapPoint map = toMap(m_grid.georeference, point);
    return glm::dvec3(glm::dvec2(map.x - m_mapOrigin.x, map.y - m_mapOrigin.y)
                          * m_grid.georeference.metresPerUnit,
                      m_radiusMetres);
}

std::optional<SightFrame::Standpoint> SightFrame::standAt(GridPoint point) const
{
    constexpr double reach = 0.25;
    const auto here = positionOf(point);
    const auto left = positionOf({point.column - reach, point.row});
    const auto right = positionOf({point.column + reach, point.row});
    const auto above = positionOf({point.column, point.row - reach});
    const auto below = positionOf({point.column, point.row + reach});
    if (!here || !left || !right || !above || !below || !(here->z > glm::length(*here) / 2))
        return {};
    Standpoint found;
    found.place = glm::dvec2(*here) * (m_radiusMetres / here->z);
    found.up =
        m_place ? eastNorthUp(m_place.lonLatOf(point).value())[2] * m_axes : glm::normalize(*here);
    found.level[0] = glm::normalize(glm::dvec3(1, 0, 0) - found.up * found.up.x);
    found.level[1] = glm::cross(found.up, found.level[0]);
    found.steps = {(*right - *left) * found.level / (2 * reach),
                   (*below - *above) * found.level / (2 * reach)};
    return found;
}

glm::dvec2 SightFrame::placeSeen(const Standpoint &from, glm::dvec2 bearing, double metres) const
{
    const glm::dvec3 seen = glm::normalize(glm::dvec3(from.place, m_radiusMetres)) * m_radiusMetres
                            + from.level * bearing * metres;
    return glm::dvec2(seen) * (m_radiusMetres / seen.z);
}

MapPoint SightFrame::lonLatAt(glm::dvec2 place) const
{
    const glm::dvec3 direction = m_axes * glm::normalize(glm::dvec3(place, m_radiusMetres));
    return m_place.figure().locate(m_centre + m_radiusMetres * direction).lonLatDegrees;
}

std::optional<GridPoint> SightFrame::pointAt(glm::dvec2 place) const
{
    if (m_place)
        return m_place.pointAt(lonLatAt(place));
    place /= m_grid.georeference.metresPerUnit;
    return toGrid(m_grid, {m_mapOrigin.x + place.x, m_mapOrigin.y + place.y});
}

} // namespace tellurion
