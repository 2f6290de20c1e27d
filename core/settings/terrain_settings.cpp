#include "core/settings/color_map.h"
#include "core/settings/layer_settings.h"
#include "core/settings/setting_keys.h"
#include "core/settings/terrain_style.h"

namespace tellurion {

std::vector<SettingSpec> terrainSettings()
{
    using Kind = SettingSpec::Kind;
    // clang-format off
    return {
        {setting::terrainMaxPixelError.key, "Pixel error", Kind::Number, "1", "px", 0, 64, {},
         "The furthest that any sample may appear from its true place. 0 draws every sample."},
        {setting::terrainExaggeration.key, "Exaggeration", Kind::Number, "1", "×", 0.01, 10000, {},
         "Multiplies the heights that are drawn. It never changes a measurement."},
        {setting::terrainColorBy.key, "Colour by", Kind::Choice, "height", "", 0, 0,
         {"height", "slope", "aspect", "level", "none"},
         "What the colours show. Level shows the patches of the mesh by their level of detail."},
        {setting::terrainColorMap.key, "Colour map", Kind::Choice, "auto", "", 0, 0,
         QStringList("auto") + ColorMap::names(),
         "relief and oleron have separate colours for sea and land."},
        {setting::terrainColorRange.key, "Colour range", Kind::Range, "auto", "m", -1e9, 1e9, {"auto"},
         "The heights at the two ends of the colour map."},
        {setting::terrainSlopeRange.key, "Slope range", Kind::Range, "auto", "°", 0, 90, {"auto"},
         "The slopes at the two ends of the colour map, when colours show slope."},
        {setting::terrainSeaLevel.key, "Sea level", Kind::Number, "auto", "m", -1e6, 1e6, {"auto", "none"},
         "Ground below this height takes the colours of the sea. Auto is 0 for the colour maps that have a sea."},
        {setting::terrainContours.key, "Contours", Kind::Number, "none", "m", 0.001, 1e6, {"none", "auto"},
         "The height between contour lines. Every fifth is stronger."},
        {setting::terrainCoasts.key, "Coasts", Kind::Switch, "off", "", 0, 0, {},
         "The Earth's coasts, which may be 20 km out."},
        {setting::terrainBorders.key, "Borders", Kind::Switch, "off", "", 0, 0, {},
         "The borders of countries, which may be 20 km out."},
        {setting::terrainGraticule.key, "Graticule", Kind::Switch, "off", "", 0, 0, {},
         "Meridians and parallels on any terrain that has a place on a body."},
        {setting::terrainShading.key, "Shading", Kind::Number, "auto", "×", 0, 1000, {"auto"},
         "Multiplies the slopes that are shaded. Auto brings out gentle relief; 1 is true; "
         "0 leaves the colours plain."},
        {setting::terrainShadows.key, "Shadows", Kind::Switch, "on", "", 0, 0, {},
         "Shadows that terrains cast on themselves and on each other, with the Sun's true width."},
        {setting::terrainSkyLight.key, "Sky light", Kind::Switch, "on", "", 0, 0, {},
         "Lights each place by how much of the sky it sees, so that valleys have depth."},
        {setting::terrainTileMemory.key, "Tile memory", Kind::Number, "400", "MB", 16, 4000, {},
         "The most graphics memory that one terrain's heights take. A view that needs more is "
         "drawn with a larger error, which Timings shows."},
        {setting::terrainDrawing.key, "Drawing", Kind::Choice, "auto", "", 0, 0, {"auto", "kernels", "opengl"},
         "What rasterises and lights the ground: the device's kernels, or OpenGL. Auto takes the faster."},
        {setting::layerColorMap.key, "Colour map", Kind::Choice, "auto", "", 0, 0,
         QStringList("auto") + ColorMap::names(),
         "This layer's own colour map. Auto is terrain.color_map."},
        {setting::layerColorRange.key, "Colour range", Kind::Limits, "auto", "", -1e30, 1e30, {"auto"},
         "The values at the two ends of this layer's colour map."},
        {setting::layerTitle.key, "Title", Kind::Text, "auto", "", 0, 0, {"auto"},
         "The title of this layer's colour bar."},
    };
    // clang-format on
}

} // namespace tellurion
