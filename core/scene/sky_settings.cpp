#include "core/scene/sky_settings.h"

#include "core/scene/camera.h"
#include "core/terrain/terrain.h"

namespace tellurion {

std::vector<SettingSpec> skySettings()
{
    using Kind = SettingSpec::Kind;
    // clang-format off
    return {
        {setting::skySite.key, "Site", Kind::Text, "auto", "", 0, 0, {"auto"},
         "Where the Observe and Bodies docks look from: an observatory's code or name, "
         "LON,LAT,HEIGHT_M, or X,Y on a terrain. auto is where the camera stands, else the "
         "Earth's centre."},
        {setting::skyLimit.key, "Limiting magnitude", Kind::Number, "14", "", -5, 40, {},
         "From the ground, the faintest small bodies that are drawn."},
        {setting::skyStars.key, "Stars", Kind::Switch, "on", "", 0, 0, {},
         "From the ground, the stars to magnitude 6.5."},
        {setting::skyGrid.key, "RA and Dec grid", Kind::Switch, "on", "", 0, 0, {},
         "From the ground at night, lines of ICRF right ascension and declination."},
        {setting::skyStep.key, "Table step", Kind::Choice, "1h", "", 0, 0, {"10m", "1h", "1d", "10d"},
         "The interval between the rows of the Observe dock's table."},
    };
    // clang-format on
}

SiteChoice SiteChoice::of(const Scene &scene)
{
    const Camera &camera = scene.views[OrbitView].camera;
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
        const double cellMetres = cellSizeAt(grid.georeference, centreOf(grid)).rowMetres;
        if (at && contains(grid, *at) && cellMetres < finestMetres) {
            finestMetres = cellMetres;
            choice.terrain = dataset.terrain();
            choice.point = given.value_or(toMap(grid.georeference, *at));
        }
    }
    return choice;
}

NamedSite SiteChoice::resolve() const
{
    return terrain && terrainPointIn(text) ? siteOn(*terrain, point) : siteNamed(text, body);
}

} // namespace tellurion
