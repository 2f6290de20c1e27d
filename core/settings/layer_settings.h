#pragma once

#include "core/settings/setting_keys.h"

/// The settings of what lies on the ground.
namespace tellurion {

enum class Shaded { Auto, On, Off };
enum class Scale { Linear, Log };

namespace setting {

inline constexpr Setting<Shaded> layerShaded{"layer.shaded"};
/// As the user gave it. A renderer reads layerColorRange, once percentiles have become values.
inline constexpr Setting<std::variant<std::monostate, Interval, Percentiles>> layerLimits{
    layerColorRange.key};
inline constexpr Setting<Scale> layerScale{"layer.scale"};
inline constexpr Setting<bool> layerReverse{"layer.reverse"};
inline constexpr Setting<std::optional<double>> viewSwipe{"view.swipe"};
inline constexpr Setting<bool> layerHideLow{"layer.hide_low"};
inline constexpr Setting<double> layerOpacity{"layer.opacity"};
inline constexpr Setting<std::optional<Rgb>> layerColor{"layer.color"};
inline constexpr Setting<double> layerWidth{"layer.width"};
inline constexpr Setting<std::optional<double>> layerFill{"layer.fill"};
inline constexpr Setting<std::optional<std::vector<double>>> layerClasses{"layer.classes"};
inline constexpr Setting<std::optional<QString>> layerClip{"layer.clip"};
inline constexpr Setting<std::optional<QString>> layerArrows{"layer.arrows"};
inline constexpr Setting<std::optional<QString>> layerColorBy{"layer.color_by"};
inline constexpr Setting<std::optional<double>> layerHighlight{"layer.highlight"};
inline constexpr Setting<bool> layerOnGround{"layer.on_ground"};
inline constexpr Setting<std::optional<QString>> layerLabel{"layer.label"};

inline constexpr Setting<std::optional<Interval>> terrainSlopeRange{"terrain.slope_range"};
inline constexpr Setting<bool> terrainCoasts{"terrain.coasts"};
inline constexpr Setting<bool> terrainBorders{"terrain.borders"};
inline constexpr Setting<bool> terrainGraticule{"terrain.graticule"};

} // namespace setting
} // namespace tellurion
