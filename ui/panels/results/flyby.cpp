#include "ui/panels/results/flyby.h"

#include "core/orbits/constants.h"
#include "core/orbits/frames.h"
#include "ui/workspace/workspace.h"

namespace tellurion {

Camera cameraFrom(const SolarSystem &system, BodyIndex target, const glm::dvec3 &direction,
                  double distanceKm)
{
    const glm::dvec3 back = icrfToEcliptic(direction);
    return Camera{.target = system.queryFor(target),
                  .azimuthDegrees = glm::degrees(std::atan2(back.x, back.y)),
                  .elevationDegrees = glm::degrees(std::atan2(back.z, std::hypot(back.x, back.y))),
                  .distanceKm = distanceKm}
        .clamped();
}

void goToFlyby(Workspace &workspace, const std::shared_ptr<const SolarSystem> &system,
               const Approach &approach, double secondsBefore)
{
    constexpr double missesAway = 4.5;
    workspace.compute(
        "Going to the approach",
        [=, integration = integrationFrom(workspace.scene().settings)](Task &task) {
            const auto device = openDevice("cpu", Precision::Fp64, task);
            const BodyState body = trackBody(*device, *system, approach.body, {&approach.time, 1},
                                             integration, task)[0];
            const State planet = system->ephemeris().state(approach.with.massive(), body.time);
            const State flyby = body.state - planet;
            const glm::dvec3 pole = glm::cross(flyby.position, flyby.velocity);
            return cameraFrom(*system, approach.with,
                              glm::dot(pole, planet.position) > 0 ? -pole : pole,
                              missesAway * approach.distanceAu * kilometresPerAu);
        },
        [=, &workspace](const Camera &camera) {
            if (!workspace.scene().hasContent(ViewKind::Orbits))
                return;
            const int view = workspace.orbitView();
            workspace.setActiveView(view);
            workspace.edit("Go to the approach", [&](Scene &scene) {
                // A second of playing then moves the body by half its least distance.
                const double daysPerSecond = 0.5 * approach.distanceAu / approach.speedAuPerDay;
                scene.clock = {approach.time.plusDays(-secondsBefore * daysPerSecond),
                               daysPerSecond, false};
                scene.settings.set(setting::bodiesSelected, system->queryFor(approach.body));
                scene.view(view).flight.reset();
                scene.view(view).camera = camera;
            });
        });
}

} // namespace tellurion
