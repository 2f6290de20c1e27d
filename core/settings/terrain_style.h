#pragma once

#include "core/settings/color_map.h"
#include "core/settings/setting_keys.h"

#include <optional>
#include <span>
#include <vector>

namespace tellurion {

class Terrain;

namespace setting {
inline constexpr Setting<bool> terrainSkyLight{"terrain.sky_light"};
}

/// How terrains that show together are coloured: the terrain.* settings with every "auto" resolved.
struct TerrainStyle {

    /// `terrains` is not empty. `steepness` is the largest of their typicalSlopes() at level 0.
    TerrainStyle(const Settings &settings, std::span<const Terrain *const> terrains,
                 double steepness);

    /// Whether a layer's settings set it apart from the other terrains.
    static bool isOwnStyle(const Settings &layer);

    glm::vec3 colorOf(double value) const;

    ColorBy colorBy = ColorBy::Height;
    /// In metres, degrees or levels. `below` runs from low to the hinge, and `above` on to high.
    double low = 0;
    double hinge = 0;
    double high = 1;
    ColorMap below;
    ColorMap above;
    std::optional<double> contourIntervalMetres;
    std::optional<QString> title; ///< of the legend, if a layer gives its own

private:
    void colorHeights(const Settings &settings, const Terrain &first);
};

/// For each level, the mean over its nodes of their relief over their width.
std::vector<double> typicalSlopes(const Terrain &terrain);

/// What shading multiplies slopes by, for terrain.shading, where they are typically `drawnSlope`.
double shadingFactor(const Settings &settings, double drawnSlope);

} // namespace tellurion
