#pragma once

#include "core/settings/setting_keys.h"

/// The settings of what lies on the ground.
namespace tellurion {

enum class Shaded { Auto, On, Off };

namespace setting {

inline constexpr Setting<Shaded> layerShaded{"layer.shaded"};
inline constexpr Setting<bool> layerHideLow{"layer.hide_low"};
inline constexpr Setting<double> layerOpacity{"layer.opacity"};
inline constexpr Setting<std::optional<Rgb>> layerColor{"layer.color"};
inline constexpr Setting<double> layerWidth{"layer.width"};
inline constexpr Setting<double> layerFill{"layer.fill"};
inline constexpr Setting<std::optional<QString>> layerLabel{"layer.label"};

inline constexpr Setting<std::optional<Interval>> terrainSlopeRange{"terrain.slope_range"};
inline constexpr Setting<bool> terrainCoasts{"terrain.coasts"};
inline constexpr Setting<bool> terrainBorders{"terrain.borders"};
inline constexpr Setting<bool> terrainGraticule{"terrain.graticule"};

inline constexpr Setting<Word> resultColorMap{"result.color_map"};
inline constexpr Setting<std::optional<Interval>> resultColorRange{"result.color_range"};
inline constexpr Setting<double> resultOpacity{"result.opacity"};

} // namespace setting
} // namespace tellurion
