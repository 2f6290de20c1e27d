#include "ui/render/orbits/picking.h"

#include "ui/render/orbits/planets.h"

#include <QLineF>

namespace tellurion {

std::optional<BodyIndex> pickBody(const DrawnView &drawn, const Snapshot &snapshot,
                                  const BodyStyle &style, QPointF place)
{
    constexpr double reachPoints = 8;
    if (!drawn.stage.bodies || drawn.stage.bodies->system != snapshot.simulation().system())
        return {};
    const Projection &projection = drawn.projection;
    const double focalPoints = projection.focalPixels() / projection.pixelScale;
    const Anchor &anchor = drawn.stage.anchor;
    const std::vector<PlanetLooks> looks = planetLooks(snapshot.system());

    std::optional<BodyIndex> nearest;
    double nearestMiss = reachPoints;
    for (std::size_t body = 0; body < looks.size(); ++body) {
        const glm::dvec3 world = snapshot.massive()[body].position * metresPerAu;
        const std::optional<QPointF> seen = projection.project(world);
        const BodyIndex index = BodyIndex::ofMassive(body);
        if (!seen
            || !(looks[body].isMajor || looks[body].isListed
                 || std::ranges::count(drawn.stage.bodies->pinned, index) > 0))
            continue;
        const double discPoints = focalPoints * looks[body].radiusMetres
                                  / glm::distance(world, projection.eye.pose.origin);
        // A click on the planet that fills the view means a place on it.
        if (anchor.body == index && (anchor.terrain || discPoints > largestMarkedPoints))
            continue;
        const double miss =
            QLineF(*seen, place).length() - std::max(discPoints, looks[body].dotPoints);
        // The margin gives a click on two dots that overlap to the earlier: the Earth, not the
        // Moon.
        if (miss < nearestMiss - (nearest ? 2 : 4)) {
            nearest = index;
            nearestMiss = miss;
        }
    }
    if (nearest || !snapshot.small() || anchor.isOnGround)
        return nearest;
    const glm::dvec3 ray = projection.rayThrough(place) * projection.eye.pose.rotation;
    return snapshot.pick(style, projection.eye.pose, glm::dvec2(ray), reachPoints / focalPoints);
}

} // namespace tellurion
