#include "core/settings/setting_keys.h"

namespace tellurion {

std::vector<SettingSpec> riskSettings()
{
    using Kind = SettingSpec::Kind;
    // clang-format off
    return {
        {setting::riskCloud.key, "Clones drawn", Kind::Number, "5000", "", 0, 1e7, {},
         "How many of the clones the orbit view draws."},
        {setting::riskCorridor.key, "Corridor", Kind::Switch, "on", "", 0, 0, {},
         "Marks where the clones come in, on the ground of the body that they strike."},
    };
    // clang-format on
}

} // namespace tellurion
