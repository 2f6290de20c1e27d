#include "core/stage/site_choice.h"

#include "core/settings/setting_keys.h"
#include "core/stage/camera.h"
#include "core/terrain/terrain.h"

namespace tellurion {

SiteChoice SiteChoice::of(const Scene &scene)
{
    const Camera &camera = scene.viewOf(ViewKind::Orbits).camera;
    const bool stands = camera.mode == CameraMode::Ground;
    SiteChoice choice{"500"};
    if (const std::optional<QString> chosen = scene.settings[setting::skySite]) {
        choice.text = *chosen;
    } else if (const auto *point = std::get_if<MapPoint>(&camera.target); stands && point) {
        choice.text = targetText(*point);
    } else if (stands && camera.place != CameraTarget()) {
        const auto *lonLat = std::get_if<MapPoint>(&camera.place);
        choice.text = lonLat ? targetText(*lonLat) + ",0" : std::get<QString>(camera.place);
        if (const auto *name = std::get_if<QString>(&camera.target))
            choice.body = rotatingBodyNamed(*name).value_or(choice.body);
    }

    const std::optional<MapPoint> given = terrainPointIn(choice.text);
    const NamedSite named = given ? NamedSite() : siteNamed(choice.text, choice.body);
    double finestMetres = HUGE_VAL;
    for (const Dataset &dataset : scene.datasets) {
        if (!dataset.terrain())
            continue;
        const GridDescription &grid = dataset.terrain()->description();
        std::optional<GridPoint> at;
        if (given)
            at = toGrid(grid, *given);
        else if (!named.isCentre() && rotatingBodyNamed(grid.georeference.body) == choice.body)
            at = GridPlace(grid).pointAt(named.place.lonLatDegrees);
        const double cellMetres = middleCellOf(grid).rowMetres;
        if (at && contains(grid, *at) && cellMetres < finestMetres) {
            finestMetres = cellMetres;
            choice.terrain = dataset.terrain();
            choice.point = given.value_or(toMap(grid.georeference, *at));
        }
    }
    return choice;
}

std::vector<std::shared_ptr<const Terrain>> SiteChoice::surroundingsIn(const Scene &scene) const
{
    std::vector<std::shared_ptr<const Terrain>> far;
    if (terrain) {
        for (const Dataset *around : scene.terrainsAround(*terrain))
            far.push_back(around->terrain());
    }
    return far;
}

NamedSite SiteChoice::resolve() const
{
    return terrain && terrainPointIn(text) ? siteOn(*terrain, point) : siteNamed(text, body);
}

} // namespace tellurion
