#pragma once

#include "core/settings/settings.h"

namespace tellurion::setting {

inline constexpr Setting<double> riskCloud{"risk.cloud"};
inline constexpr Setting<bool> riskCorridor{"risk.corridor"};

} // namespace tellurion::setting
