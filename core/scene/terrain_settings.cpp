#include "core/scene/color_map.h"
#include "core/scene/settings.h"

namespace tellurion {

std::vector<SettingSpec> terrainSettings()
{
    using Kind = SettingSpec::Kind;
    // clang-format off
    return {
        {"terrain.max_pixel_error", "Pixel error", Kind::Number, "1", "px", 0, 64, {},
         "The furthest that any sample may appear from its true place. 0 draws every sample."},
        {"terrain.exaggeration", "Exaggeration", Kind::Number, "1", "×", 0.01, 10000, {},
         "Multiplies the heights that are drawn. It never changes a measurement."},
        {"terrain.color_by", "Colour by", Kind::Choice, "height", "", 0, 0,
         {"height", "slope", "aspect", "level", "none"},
         "What the colours show. Level shows the patches of the mesh by their level of detail."},
        {"terrain.color_map", "Colour map", Kind::Choice, "auto", "", 0, 0,
         QStringList("auto") + ColorMap::names(),
         "relief and oleron have separate colours for sea and land."},
        {"terrain.color_range", "Colour range", Kind::Range, "auto", "m", -1e9, 1e9, {"auto"},
         "The heights at the two ends of the colour map."},
        {"terrain.sea_level", "Sea level", Kind::Number, "auto", "m", -1e6, 1e6, {"auto", "none"},
         "Ground below this height takes the colours of the sea. Auto is 0 for the colour maps that have a sea."},
        {"terrain.contours", "Contours", Kind::Number, "none", "m", 0.001, 1e6, {"none", "auto"},
         "The height between contour lines. Every fifth is stronger."},
        {"terrain.drape", "Drape", Kind::File, "none", "", 0, 0, {"none"},
         "An image laid over the ground in place of the colours."},
        {"terrain.shading", "Shading", Kind::Number, "auto", "×", 0, 1000, {"auto"},
         "Multiplies the slopes that are shaded. Auto brings out gentle relief; 1 is true; "
         "0 leaves the colours plain."},
        {"terrain.shadows", "Shadows", Kind::Switch, "on", "", 0, 0, {},
         "Shadows that the terrain casts on itself."},
        {"terrain.tile_memory", "Tile memory", Kind::Number, "400", "MB", 16, 540, {},
         "The most graphics memory that one terrain's heights take. A view that needs more is "
         "drawn with a larger error, which Timings shows."},
    };
    // clang-format on
}

} // namespace tellurion
