#include "ui/render/orbits/sky_ellipses.h"

#include "core/sky/figures.h"
#include "ui/models/simulation.h"
#include "ui/models/spreads.h"
#include "ui/render/orbits/body_colors.h"
#include "ui/render/orbits/strokes.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tellurion {

void followSkyEllipses(Spreads &spreads, const Frame &frame, std::vector<BodyIndex> bodies)
{
    const Simulation &simulation = frame.bodies->simulation();
    std::erase_if(bodies, [&](BodyIndex body) {
        return !SpreadTracer::hasCovariance(*simulation.system(), body);
    });
    if (bodies.empty())
        return;
    spreads.ask(
        {simulation.system(), simulation.inputs().integration, bodies, frame.bodies->time()});
    if (frame.quality == Quality::Final)
        spreads.wait(frame.task);
}

void addSkyEllipse(Strokes &strokes, std::vector<Label> &labels, const Spreads &spreads,
                   const Frame &frame, const GroundObserver &observer, BodyIndex body,
                   const glm::vec3 &ink)
{
    constexpr double leastLabelledPoints = 20;
    const Spreads::Tracing::Answer &answer = spreads.answer();
    const Spreads::Question &asked = answer.question;
    const auto listed = std::ranges::find(asked.bodies, body);
    if (!answer.result || listed == asked.bodies.end()
        || asked.system != frame.bodies->simulation().system())
        return;
    Circumstances ellipse;
    setEllipse(ellipse, answer.result->at(listed - asked.bodies.begin()),
               observerAt(observer.site, asked.time, asked.system->ephemeris()));
    const double major = glm::radians(ellipse.sigmaMajorArcsec / 3600);
    const double minor = glm::radians(ellipse.sigmaMinorArcsec / 3600);
    const BodyState found = frame.bodies->state(body);
    if (!(major > 0) || found.hasEnded())
        return;

    const glm::dvec3 offset = observer.apparentPlace(found.state) - observer.world;
    const glm::dvec3 centre = glm::normalize(offset);
    const glm::dvec3 east = directionOf(raDecOf(centre).x + 90, 0);
    const double angle = glm::radians(ellipse.sigmaAngleDegrees);
    const glm::dvec3 along = glm::cross(centre, east) * std::cos(angle) + east * std::sin(angle);
    const auto pointAt = [&](double turn) {
        // On the tangent plane, so that an ellipse of any size stays on its body's side of the sky.
        const glm::dvec3 direction = centre + along * (major * std::cos(turn))
                                     + glm::cross(centre, along) * (minor * std::sin(turn));
        return observer.world + glm::normalize(direction) * glm::length(offset);
    };
    strokes.addCurve(pointAt, {ink, 0.9}, 0, 2 * std::numbers::pi, 64, 1.2);
    if (major * frame.projection.focalPixels() > leastLabelledPoints * frame.projection.pixelScale)
        labels.push_back({pointAt(0), "1σ", colorOf(ink), 2});
}

} // namespace tellurion
