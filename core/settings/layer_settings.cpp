#include "core/settings/layer_settings.h"

namespace tellurion {

std::vector<SettingSpec> layerSettings()
{
    using Kind = SettingSpec::Kind;
    // clang-format off
    return {
        {setting::layerScale.key, "Scale", Kind::Choice, "linear", "", 0, 0, {"linear", "log"},
         "How a layer of values is spread over its colours. With log, a range that reaches 0 starts "
         "at a thousandth of its top."},
        {setting::layerReverse.key, "Reverse", Kind::Switch, "off", "", 0, 0, {},
         "Runs this layer's colour map from its other end."},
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
        {setting::layerFill.key, "Fill", Kind::Number, "auto", "", 0, 1, {"auto"},
         "The opacity of the inside of this layer's polygons. Auto is 1 with color_by, and else 0."},
        {setting::layerClasses.key, "Classes", Kind::Classes, "none", "", 0, 32, {"none"},
         "Colours values, points or vectors in steps: so many equal ones, or between these breaks."},
        {setting::layerColorBy.key, "Colour by", Kind::Text, "auto", "", 0, 0, {"auto"},
         "The attribute of vectors, or the column of points, that their colours show. Outlines also "
         "take a column of a result that was measured inside them."},
        {setting::layerClip.key, "Clip to", Kind::Text, "none", "", 0, 0, {"none"},
         "Shows values or an image only inside the polygons of this layer, or of this file."},
        {setting::layerArrows.key, "Arrows", Kind::Text, "none", "", 0, 0, {"none"},
         "X,Y: two layers or files with the components of arrows along their grid's axes. They are "
         "drawn where this layer has values."},
        {setting::layerHighlight.key, "Highlight", Kind::Whole, "none", "", 1, 1e9, {"none"},
         "A feature of vectors that stands out, counted from 1."},
        {setting::layerOnGround.key, "On the ground", Kind::Switch, "off", "", 0, 0, {},
         "Draws points on the terrain, and not at their own heights."},
        {setting::layerLabel.key, "Label", Kind::Text, "auto", "", 0, 0, {"auto", "none"},
         "The attribute that labels this layer's features. Auto labels points by their names."},
    };
    // clang-format on
}

} // namespace tellurion
