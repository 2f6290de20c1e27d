#include "ui/views/journeys.h"

#include "core/scene/camera.h"
#include "core/sky/sky.h"
#include "core/terrain/terrain.h"

#include <numbers>

namespace tellurion {
namespace {

/// Every camera setting, at its default unless `camera` has another value.
Settings wholeCamera(const Settings &camera)
{
    Settings whole;
    for (const SettingSpec &spec : settingSpecs()) {
        if (QString(spec.key).startsWith("camera."))
            whole.set(spec.key, camera.text(spec.key));
    }
    return whole;
}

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
        return workspace.notify(
            {Notice::Kind::Warning, "It is night there at this date.", "Go to noon",
             [&workspace, noon] {
                 workspace.setClock({noon, workspace.scene().clock.daysPerSecond, false});
             }});
    }
}

} // namespace

void flyHome(Workspace &workspace, int view)
{
    workspace.flyTo(view, wholeCamera({}));
}

void flyToViewpoint(Workspace &workspace, const Viewpoint &viewpoint)
{
    workspace.setActiveView(viewpoint.view);
    workspace.setClock({viewpoint.time, workspace.scene().clock.daysPerSecond, false});
    workspace.flyTo(viewpoint.view, wholeCamera(viewpoint.camera));
}

void flyToTerrain(Workspace &workspace, int view, int dataset)
{
    const std::shared_ptr<const Shot> shot = workspace.shot(view);
    if (!shot)
        return;
    for (const PlacedTerrain &placed : shot->stage.terrains) {
        if (placed.dataset != dataset)
            continue;
        const GridDescription &grid = placed.terrain->description();
        const double radius = placed.geometry.boundingSphere(0, 0).radiusMetres;
        return flyToGround(workspace, view, toMap(grid.georeference, centreOf(grid)), 2.4 * radius);
    }
    workspace.notify({Notice::Kind::Warning,
                      QString("%1 is hidden in the %2 view, or has no place in it.")
                          .arg(workspace.scene().dataset(dataset)->name, viewName(view))});
}

void flyToGround(Workspace &workspace, int view, MapPoint point, double distanceMetres)
{
    const std::shared_ptr<const Shot> shot = workspace.shot(view);
    if (!shot)
        return;
    const Anchor &anchor = shot->stage.anchor;
    Settings changes;
    changes.set("camera.target", targetText(point));
    changes.set("camera.offset", "0,0,0");
    changes.set("camera.mode", "orbit");
    changes.setNumber("camera.zoom", anchor.fitDistanceMetres / distanceMetres);
    constexpr double spaceMetres = 1e6;
    if (!anchor.terrain || anchor.isOnGround
        || (shot->stage.eye.distanceMetres > spaceMetres && distanceMetres < spaceMetres)) {
        changes.setNumber("camera.azimuth", 180);
        changes.setNumber("camera.elevation", distanceMetres > spaceMetres ? 90 : 40);
    }
    if (shot->stage.bodies) {
        slowClockForGround(workspace);
        if (distanceMetres < spaceMetres)
            offerNoonAtNight(workspace, shot->stage, point);
    }
    workspace.flyTo(view, changes);
}

void standOnGround(Workspace &workspace, MapPoint point)
{
    Settings camera;
    camera.set("camera.target", targetText(point));
    camera.set("camera.mode", "ground");
    camera.setNumber("camera.field_of_view", 70);
    camera.setNumber("camera.elevation", 20);
    camera.setNumber("camera.eye_height", 10);
    slowClockForGround(workspace);
    workspace.setActiveView(OrbitView);
    workspace.moveCamera(OrbitView,
                         [&](Settings &settings) { settings.overlay(wholeCamera(camera)); });
}

} // namespace tellurion
