#include "core/stage/stage.h"

#include "core/base/error.h"
#include "core/orbits/ephemeris.h"
#include "core/orbits/solar_system.h"
#include "core/sky/rotation.h"
#include "core/sky/sky.h"
#include "core/stage/camera.h"
#include "core/stage/map_camera.h"
#include "core/stage/pinned_bodies.h"
#include "core/terrain/terrain.h"

namespace tellurion {
namespace {

std::vector<const Dataset *> visibleTerrains(const Scene &scene, const View &view)
{
    std::vector<const Dataset *> visible = scene.shownIn(view.id);
    std::erase_if(visible, [](const Dataset *dataset) { return !dataset->terrain(); });
    if (!visible.empty() || view.showsOrbits())
        return visible;
    for (const Dataset *dataset : scene.shownIn(view.id))
        visible = dataset->ground() ? std::vector{dataset} : visible;
    // A grid that was made of points still needs their frame when they are hidden.
    for (const Dataset &dataset : scene.datasets) {
        if (visible.empty() && !scene.hasTerrain() && dataset.ground())
            visible = {&dataset};
    }
    return visible;
}

bool shareABody(const Georeference &a, const Georeference &b)
{
    return canLieOnBody(a) && canLieOnBody(b) && a.body == b.body;
}

bool shareAMap(const Georeference &a, const Georeference &b)
{
    return !a.isDegrees && !b.isDegrees && (a.crs == b.crs || !canLieOnBody(a) || !canLieOnBody(b));
}

/// The newest terrain chooses the world: its map if all share that, else its body.
void placeInOwnWorld(Stage &stage, const std::vector<const Dataset *> &datasets)
{
    if (datasets.empty())
        return;
    const Georeference &newest = datasets.back()->ground()->georeference();
    const bool isOnBody = std::any_of(datasets.begin(), datasets.end(), [&](const Dataset *other) {
        const Georeference &place = other->ground()->georeference();
        return shareABody(newest, place) && !shareAMap(newest, place);
    });
    for (const Dataset *dataset : datasets) {
        if (!(isOnBody ? shareABody : shareAMap)(newest, dataset->ground()->georeference())) {
            stage.warnings << QString(
                                  "%1 cannot be drawn, because it shares no map or body with %2. "
                                  "Leave one of them out, or place it with ⟦crs⟧.")
                                  .arg(dataset->name, datasets.back()->name);
            continue;
        }
        stage.terrains.push_back(
            {dataset->id, dataset->ground(),
             TerrainGeometry(dataset->ground()->description(),
                             isOnBody ? TerrainFrame::Body : TerrainFrame::Map)});
    }
}

/// The body under a terrain, if it has a place on one whose turning is known.
std::optional<RotatingBody> homeOf(const Terrain &terrain)
{
    const Georeference &place = terrain.georeference();
    return canLieOnBody(place) ? rotatingBodyNamed(place.body) : std::nullopt;
}

void shineOn(PlacedTerrain &placed, RotatingBody home, Time time, const Ephemeris &ephemeris)
{
    placed.isSunByDate = true;
    placed.toSun = placed.toSunOnBody = sunDirection(home, time, ephemeris);
    placed.eclipse = eclipseOn(home, time, ephemeris);
    if (const std::optional<std::size_t> body = ephemeris.indexOf(builtInIndexOf(home)))
        placed.sunDistanceAu =
            glm::distance(ephemeris.state(*body, time).position, ephemeris.state(0, time).position);
}

void placeOnBodies(Stage &stage, const std::vector<const Dataset *> &datasets)
{
    const Ephemeris &ephemeris = stage.bodies->system->ephemeris();
    for (const Dataset *dataset : datasets) {
        const std::optional<RotatingBody> home = homeOf(*dataset->terrain());
        const std::optional<std::size_t> body =
            home ? ephemeris.indexOf(builtInIndexOf(*home)) : std::nullopt;
        if (!body)
            continue;
        stage.terrains.push_back(
            {.dataset = dataset->id,
             .terrain = dataset->terrain(),
             .geometry = TerrainGeometry(dataset->terrain()->description(), TerrainFrame::Body),
             .pose = {bodyFixedToIcrf(*home, stage.time),
                      stage.bodies->positionAu(BodyIndex::ofMassive(*body)) * metresPerAu},
             .body = body});
        shineOn(stage.terrains.back(), *home, stage.time, ephemeris);
    }
}

void lightByDate(Stage &stage, PlacedTerrain &placed, const Ephemeris &almanac)
{
    const std::optional<RotatingBody> home = homeOf(*placed.terrain);
    if (!home) {
        stage.warnings << QString("%1 has no place on the Moon or an inner planet, so the Sun of a "
                                  "date cannot light it. Give it one with ⟦crs⟧.")
                              .arg(placed.terrain->name());
        return;
    }
    shineOn(placed, *home, stage.time, almanac);
    if (placed.geometry.isCurved())
        return;
    // A map's north is not the true north, so the Sun goes by way of the grid's own axes.
    const TerrainGeometry onBody(placed.terrain->description(), TerrainFrame::Body);
    const GridPoint centre = centreOf(placed.terrain->description());
    placed.toSun = glm::normalize(placed.geometry.cellAxes(centre)
                                  * (glm::inverse(onBody.cellAxes(centre)) * placed.toSun));
}

} // namespace

Stage setStage(const Scene &scene, const StageRequest &request)
{
    const View &view = scene.view(request.view);
    const Settings &settings = scene.settings;
    Stage stage;
    stage.bodies = request.bodies;
    stage.time = request.bodies ? request.bodies->time : request.time;
    if (stage.bodies)
        placeOnBodies(stage, visibleTerrains(scene, view));
    else if (!view.showsOrbits())
        placeInOwnWorld(stage, visibleTerrains(scene, view));
    for (PlacedTerrain &placed : stage.terrains) {
        placed.exaggeration = placed.litExaggeration = settings[setting::terrainExaggeration];
        placed.probe = request.probe;
    }
    if (isMap(view)) {
        flattenForMap(stage);
        stage.extent = view.camera.extent;
    }

    if (stage.bodies)
        stage.bodies->pinned = pinnedBodies(*stage.bodies->system, settings, stage.warnings);
    const PlacedCamera camera = placeCamera(view.camera, stage, request.aspect);
    stage.anchor = camera.anchor;
    stage.eye = camera.eye;
    if (view.flight) {
        const Eye from = placeCamera(view.flight->from, stage, request.aspect).eye;
        stage.eye = eyeBetween(from, camera.eye, view.flight->fraction, stage);
        stage.anchor.isOnGround = stage.anchor.isOnGround && view.flight->fraction > 0.9;
    }

    for (PlacedTerrain &placed : stage.terrains) {
        if (stage.bodies)
            break;
        placed.toSun = stage.anchor.pose.rotation
                       * eyeAxes(settings[setting::sunAzimuth], settings[setting::sunElevation])[2];
        if (request.almanac && settings[setting::sunMode] == SunMode::Date)
            lightByDate(stage, placed, *request.almanac);
    }
    if (request.isStrict && !stage.bodies && !stage.warnings.isEmpty())
        throw Error(stage.warnings.front());
    return stage;
}

} // namespace tellurion
