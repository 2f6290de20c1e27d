#pragma once

#include "core/settings/settings.h"

namespace tellurion::setting {

inline constexpr Setting<std::optional<QString>> riskBody{"risk.body"};
inline constexpr Setting<std::optional<QString>> riskTo{"risk.to"};
inline constexpr Setting<double> riskClones{"risk.clones"};
inline constexpr Setting<double> riskSeed{"risk.seed"};
inline constexpr Setting<std::optional<QString>> riskWith{"risk.with"};
inline constexpr Setting<double> riskWithin{"risk.within"};
inline constexpr Setting<double> riskCloud{"risk.cloud"};
inline constexpr Setting<bool> riskCorridor{"risk.corridor"};

} // namespace tellurion::setting
