#include "core/settings/camera_settings.h"
#include "core/settings/layer_settings.h"

namespace tellurion {

std::vector<SettingSpec> viewSettings()
{
    using Kind = SettingSpec::Kind;
    // clang-format off
    return {
        {setting::sunMode.key, "Light", Kind::Choice, "fixed", "", 0, 0, {"fixed", "date"},
         "Light terrain from a fixed direction, as maps do, or from the Sun's place at the date. "
         "A view with orbits always uses the date."},
        {setting::sunAzimuth.key, "Azimuth", Kind::Number, "315", "°", 0, 360, {},
         "Where the fixed light comes from; 0 is north, 90 east."},
        {setting::sunElevation.key, "Elevation", Kind::Number, "40", "°", 0, 90, {},
         "Height of the fixed light above the horizon."},

        {setting::cameraTarget.key, "Target", Kind::Place, "auto", "", 0, 0, {"auto"},
         "What the camera looks at: X,Y on a terrain, or a body's name or number."},
        {setting::cameraMode.key, "Stance", Kind::Choice, "orbit", "", 0, 0, {"orbit", "ground", "map"},
         "Circle the target, stand on the terrain at the target and look out from it, or look "
         "straight down with no perspective, in a frame of coordinates."},
        {setting::cameraAzimuth.key, "Azimuth", Kind::Number, "180", "°", -360, 360, {},
         "Direction of the camera seen from its target; 0 is north, 90 east. "
         "On the ground, the direction in which it looks."},
        {setting::cameraElevation.key, "Elevation", Kind::Number, "auto", "°", -90, 90, {"auto"},
         "Height of the camera seen from its target. On the ground, how far up it looks."},
        {setting::cameraPlace.key, "Place", Kind::Place, "centre", "", 0, 0, {"centre"},
"LON,LAT[,HEIGHT_M] on the planet or moon that is the target, or an observatory's code or "
         "name. It needs no terrain."},
        {setting::cameraDistance.key, "Distance", Kind::Number, "auto", "km", 1e-3, 1e14, {"auto"},
         "From the target at zoom 1, as 60000, 60000km or 2.5au. auto fits the data."},
        {setting::cameraZoom.key, "Zoom", Kind::Number, "1", "×", 1e-6, 1e13, {},
         "1 fits the data; 2 halves the distance to the target."},
        {setting::cameraExtent.key, "Extent", Kind::Region, "auto", "", 0, 0, {"auto"},
         "Two corners of a map, in the terrain's coordinates. Setting it makes the view that map."},
        {setting::cameraFieldOfView.key, "Field of view", Kind::Number, "40", "°", 0.1, 120, {},
         "The angle from the bottom of the picture to its top."},
        {setting::cameraOffset.key, "Offset", Kind::Vector, "0,0,0", "m", 0, 0, {},
         "Shift of the point looked at from the target, as east,north,up."},
        {setting::cameraEyeHeight.key, "Eye height", Kind::Number, "2", "m", 0.1, 100000, {},
         "Height above the terrain when the camera stands on the ground."},
        {setting::cameraFrame.key, "Turn with", Kind::Text, "inertial", "", 0, 0, {"inertial"},
         "A planet whose motion about the Sun the view turns with, such as Jupiter."},

        {setting::viewBackground.key, "Background", Kind::Color, "auto", "", 0, 0, {"auto"},
         "The colour behind everything."},
        {setting::viewTitle.key, "Title", Kind::Text, "none", "", 0, 0, {"none"},
         "A caption above the picture."},
        {setting::viewOverlays.key, "Overlays", Kind::Switch, "on", "", 0, 0, {},
         "Labels, colour bar, scale bar and clock."},
        {setting::viewSwipe.key, "Swipe", Kind::Number, "off", "", 0, 1, {"off"},
         "Shows the top grid or image only left of this share of the width, and what lies below it "
         "on the right."},
        {setting::viewAntialiasing.key, "Anti-aliasing", Kind::Switch, "on", "", 0, 0, {},
         "Smooths the edges of terrain with four samples a pixel."},
        {setting::viewStereo.key, "Stereo", Kind::Choice, "off", "", 0, 0, {"off", "anaglyph", "side-by-side"},
         "Draws a picture for each eye: red and cyan, or left and right."},
    };
    // clang-format on
}

namespace {

/// Calls `link` with each member of a camera and its setting.
void linkMembers(auto &camera, const auto &link)
{
    link(camera.target, setting::cameraTarget);
    link(camera.mode, setting::cameraMode);
    link(camera.azimuthDegrees, setting::cameraAzimuth);
    link(camera.elevationDegrees, setting::cameraElevation);
    link(camera.place, setting::cameraPlace);
    link(camera.distanceKm, setting::cameraDistance);
    link(camera.zoom, setting::cameraZoom);
    link(camera.fieldOfViewDegrees, setting::cameraFieldOfView);
    link(camera.offsetMetres, setting::cameraOffset);
    link(camera.eyeHeightMetres, setting::cameraEyeHeight);
    link(camera.turnsWith, setting::cameraFrame);
    link(camera.extent, setting::cameraExtent);
}

} // namespace

Camera Camera::of(const Settings &settings)
{
    Camera camera;
    linkMembers(camera, [&](auto &member, auto setting) { member = settings[setting]; });
    return camera;
}

Settings Camera::settings() const
{
    Settings settings;
    linkMembers(*this, [&](const auto &member, auto setting) { settings.set(setting, member); });
    return settings;
}

} // namespace tellurion
