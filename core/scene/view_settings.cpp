#include "core/scene/settings.h"

namespace tellurion {

std::vector<SettingSpec> viewSettings()
{
    using Kind = SettingSpec::Kind;
    // clang-format off
    return {
        {"sun.mode", "Light", Kind::Choice, "fixed", "", 0, 0, {"fixed", "date"},
         "Light terrain from a fixed direction, as maps do, or from the Sun's place at the date. "
         "A view with orbits always uses the date."},
        {"sun.azimuth", "Azimuth", Kind::Number, "315", "°", 0, 360, {},
         "Where the fixed light comes from; 0 is north, 90 east."},
        {"sun.elevation", "Elevation", Kind::Number, "40", "°", 0, 90, {},
         "Height of the fixed light above the horizon."},

        {"camera.target", "Target", Kind::Text, "auto", "", 0, 0, {"auto"},
         "What the camera looks at: X,Y on a terrain, or a body's name or number."},
        {"camera.mode", "Stance", Kind::Choice, "orbit", "", 0, 0, {"orbit", "ground"},
         "Circle the target, or stand on the terrain at the target and look out from it."},
        {"camera.azimuth", "Azimuth", Kind::Number, "180", "°", -360, 360, {},
         "Direction of the camera seen from its target; 0 is north, 90 east. "
         "On the ground, the direction in which it looks."},
        {"camera.elevation", "Elevation", Kind::Number, "auto", "°", -90, 90, {"auto"},
         "Height of the camera seen from its target. On the ground, how far up it looks."},
        {"camera.zoom", "Zoom", Kind::Number, "1", "×", 1e-6, 1e13, {},
         "1 fits the data; 2 halves the distance to the target."},
        {"camera.field_of_view", "Field of view", Kind::Number, "40", "°", 0.1, 120, {},
         "The angle from the bottom of the picture to its top."},
        {"camera.offset", "Offset", Kind::Text, "0,0,0", "m", 0, 0, {},
         "Shift of the point looked at from the target, as east,north,up."},
        {"camera.eye_height", "Eye height", Kind::Number, "2", "m", 0.1, 100000, {},
         "Height above the terrain when the camera stands on the ground."},
        {"camera.frame", "Turn with", Kind::Text, "inertial", "", 0, 0, {"inertial"},
         "A planet whose motion about the Sun the view turns with, such as Jupiter."},

        {"view.background", "Background", Kind::Color, "auto", "", 0, 0, {"auto"},
         "The colour behind everything."},
        {"view.overlays", "Overlays", Kind::Switch, "on", "", 0, 0, {},
         "Labels, colour bar, scale bar and clock."},
        {"view.antialiasing", "Anti-aliasing", Kind::Switch, "on", "", 0, 0, {},
         "Smooths the edges of terrain with four samples a pixel."},
        {"view.stereo", "Stereo", Kind::Choice, "off", "", 0, 0, {"off", "anaglyph", "side-by-side"},
         "Draws a picture for each eye: red and cyan, or left and right."},
    };
    // clang-format on
}

} // namespace tellurion
