#include "core/settings/layer_settings.h"

#include "core/settings/color_map.h"

namespace tellurion {

std::vector<SettingSpec> layerSettings()
{
    using Kind = SettingSpec::Kind;
    // clang-format off
    return {
        {setting::layerHideLow.key, "Hide low values", Kind::Switch, "off", "", 0, 0, {},
         "Lets the ground show where values do not exceed the low end of the colour range."},
        {setting::layerOpacity.key, "Opacity", Kind::Number, "1", "", 0, 1, {},
         "How much values, an image or vectors hide of what lies below them."},
        {setting::layerShaded.key, "Shaded", Kind::Choice, "auto", "", 0, 0, {"auto", "on", "off"},
         "Whether light and shadow fall on this layer. With auto they do, but on a map only on "
         "images and on the colours of height."},
        {setting::layerColor.key, "Colour", Kind::Color, "auto", "", 0, 0, {"auto"},
         "The colour of this layer's lines, fills and points."},
        {setting::layerWidth.key, "Line width", Kind::Number, "1.5", "px", 0, 30, {},
         "The width of this layer's lines. Points grow with it."},
        {setting::layerFill.key, "Fill", Kind::Number, "0", "", 0, 1, {},
         "The opacity of the inside of this layer's polygons."},
        {setting::layerLabel.key, "Label", Kind::Text, "auto", "", 0, 0, {"auto", "none"},
         "The attribute that labels this layer's features. Auto labels points by their names."},


        {setting::resultColorMap.key, "Colour map", Kind::Choice, "auto", "", 0, 0,
         QStringList("auto") + ColorMap::names(),
         "The colours of a measured change, viewshed or sunlight."},
        {setting::resultColorRange.key, "Colour range", Kind::Range, "auto", "", -1e30, 1e30, {"auto"},
         "The measured values at the two ends of that colour map."},
        {setting::resultOpacity.key, "Opacity", Kind::Number, "1", "", 0, 1, {},
         "How much a measured result hides of what lies below it."},
    };
    // clang-format on
}

} // namespace tellurion
