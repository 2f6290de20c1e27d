#include "ui/views/journeys.h"

#include "core/settings/setting_keys.h"
#include "core/stage/camera.h"
#include "core/stage/site_choice.h"
#include "core/terrain/terrain.h"
#include "operations/night.h"

#include <numbers>

namespace tellurion {
namespace {

/// On the ground, a clock that suits orbits would make day and night flash.
void slowClockForGround(Workspace &workspace)
{
    constexpr double tenMinutes = 1.0 / 144;
    Clock clock = workspace.scene().clock;
    clock.daysPerSecond = std::clamp(clock.daysPerSecond, -tenMinutes, tenMinutes);
    workspace.setClock(clock);
}

/// Says why the ground is dark, if it is.
void offerNoonAtNight(Workspace &workspace, const Stage &stage, MapPoint point)
{
    for (const PlacedTerrain &placed : stage.terrains) {
        const GridDescription &grid = placed.terrain->description();
        const glm::dvec3 place = placed.geometry.position(point, 0);
        if (!contains(grid, toGrid(grid, point)) || glm::dot(place, placed.toSun) > 0)
            continue;
        const double turn = 2 * std::numbers::pi;
        const double westwards =
            std::atan2(placed.toSun.y, placed.toSun.x) - std::atan2(place.y, place.x);
        const Time noon = stage.time.plusDays(std::remainder(westwards, turn) / turn
                                              * solarDayDays(rotatingBodyOf(grid)));
        return workspace.notify({Notice::Kind::Warning, "It is night there at this date.",
                                 "Go to noon", [&workspace, noon] { workspace.pauseAt(noon); }});
    }
}

/// Says where the camera stands, and turns it once the selected body is found.
void faceSelectedBody(Workspace &workspace, const NamedSite &site)
{
    const QString where = "You stand at " + site.description() + '.';
    const std::optional<QString> name = workspace.scene().settings[setting::bodiesSelected];
    const std::shared_ptr<const Snapshot> &shown = workspace.models().orbits.shown();
    if (!name || !shown)
        return workspace.notify({Notice::Kind::Done, where});
    const SkySubject subject{shown->simulation().system(), shown->simulation().inputs().integration,
                             shown->system().find(*name)};
    workspace.compute(
        "Turning to the body",
        [=, time = workspace.scene().clock.now](Task &task) {
            const BodyIndex underfoot =
                BodyIndex::ofMassive(indexOf(site.site.body, subject.system->ephemeris()));
            return subject.body == underfoot ? std::vector<TrackPoint>()
                                             : trackInSky(subject, site.site, {&time, 1}, task);
        },
        [=, &workspace](const std::vector<TrackPoint> &track) {
            if (track.empty())
                return workspace.notify({Notice::Kind::Done, where});
            const SkyFigures &seen = track.front().seen;
            faceFromGround(workspace, {seen.azimuthDegrees, seen.altitudeDegrees});
            workspace.notify({Notice::Kind::Done,
                              QString("%1 %2 is %3° %4 the horizon.")
                                  .arg(where, subject.system->nameOf(subject.body),
                                       QString::number(std::abs(seen.altitudeDegrees), 'f', 0),
                                       seen.altitudeDegrees < 0 ? "below" : "above")});
        });
}

} // namespace

void flyHome(Workspace &workspace, int view)
{
    const CameraMode mode = workspace.scene().view(view).camera.mode;
    workspace.flyTo(view,
                    {.target = {}, .mode = mode == CameraMode::Map ? mode : CameraMode::Orbit});
}

void addViewpoint(Workspace &workspace)
{
    workspace.edit("Add a viewpoint", [view = workspace.activeView()](Scene &scene) {
        scene.viewpoints.push_back({QString("Viewpoint %1").arg(scene.viewpoints.size() + 1), view,
                                    scene.view(view).camera, scene.clock.now});
    });
}

void flyToViewpoint(Workspace &workspace, const Viewpoint &viewpoint)
{
    workspace.setActiveView(viewpoint.view);
    workspace.pauseAt(viewpoint.time);
    workspace.flyTo(viewpoint.view, viewpoint.camera);
}

void flyToTerrain(Workspace &workspace, int view, int dataset)
{
    const std::shared_ptr<const DrawnView> drawn = workspace.drawn(view);
    if (!drawn)
        return;
    for (const PlacedTerrain &placed : drawn->stage.terrains) {
        if (placed.dataset != dataset)
            continue;
        const GridDescription &grid = placed.terrain->description();
        const double radius = placed.geometry.boundingSphere(0, 0).radiusMetres;
        return flyToGround(workspace, view, toMap(grid.georeference, centreOf(grid)), 2.4 * radius);
    }
    workspace.notify(
        {Notice::Kind::Warning,
         QString("%1 is hidden in the %2 view, or has no place in it.")
             .arg(workspace.scene().dataset(dataset)->name, workspace.scene().view(view).name)});
}

void flyToGround(Workspace &workspace, int view, MapPoint point, double distanceMetres)
{
    const std::shared_ptr<const DrawnView> drawn = workspace.drawn(view);
    if (!drawn)
        return;
    const Anchor &anchor = drawn->stage.anchor;
    Camera camera = workspace.scene().view(view).camera;
    camera.target = point;
    camera.offsetMetres = {};
    camera.mode = CameraMode::Orbit;
    camera.zoom = anchor.fitDistanceMetres / distanceMetres;
    // A camera that fits pinned bodies would fit something else at its new target.
    if (drawn->stage.bodies && !drawn->stage.bodies->pinned.empty())
        camera.distanceKm = anchor.fitDistanceMetres / 1000;
    constexpr double spaceMetres = 1e6;
    if (!anchor.terrain || anchor.isOnGround
        || (drawn->stage.eye.distanceMetres > spaceMetres && distanceMetres < spaceMetres)) {
        camera.azimuthDegrees = 180;
        camera.elevationDegrees = distanceMetres > spaceMetres ? 90 : 40;
    }
    if (drawn->stage.bodies) {
        slowClockForGround(workspace);
        if (distanceMetres < spaceMetres)
            offerNoonAtNight(workspace, drawn->stage, point);
    }
    workspace.flyTo(view, camera);
}

void standAtSite(Workspace &workspace)
{
    workspace.attempt([&] {
        const SiteChoice choice = SiteChoice::of(workspace.scene());
        const NamedSite site = choice.resolve();
        if (site.isCentre())
            throw Error("Nobody can stand at the Earth's centre. Type a site on the ground, such "
                        "as 950 or La Palma.");
        slowClockForGround(workspace);
        workspace.setActiveView(workspace.orbitView());
        workspace.moveCamera(workspace.orbitView(), [&](Camera &camera) {
            camera = {.target = choice.point,
                      .mode = CameraMode::Ground,
                      .elevationDegrees = 20,
                      .fieldOfViewDegrees = 70,
                      .eyeHeightMetres = 10};
            if (!terrainPointIn(choice.text)) {
                camera.target = nameOf(choice.body);
                camera.place = choice.text;
            }
        });
        faceSelectedBody(workspace, site);
    });
}

void standOnGround(Workspace &workspace, MapPoint point)
{
    if (workspace.set(setting::skySite.key, targetText(point)))
        standAtSite(workspace);
}

void faceFromGround(Workspace &workspace, const Horizontal &direction)
{
    if (workspace.scene().view(workspace.orbitView()).camera.mode != CameraMode::Ground
        || std::isnan(direction.altitudeDegrees))
        return;
    workspace.moveCamera(workspace.orbitView(), [&](Camera &camera) {
        camera.azimuthDegrees = direction.azimuthDegrees;
        camera.elevationDegrees = std::max(direction.altitudeDegrees, 0.0);
    });
}

} // namespace tellurion
