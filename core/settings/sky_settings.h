#pragma once

#include "core/settings/settings.h"

namespace tellurion {

namespace setting {

inline constexpr Setting<std::optional<QString>> skySite{"sky.site"};
inline constexpr Setting<double> skyLimit{"sky.limit"};
inline constexpr Setting<bool> skyStars{"sky.stars"};
inline constexpr Setting<bool> skyGrid{"sky.grid"};
inline constexpr Setting<Word> skyStep{"sky.step"};

} // namespace setting

} // namespace tellurion
