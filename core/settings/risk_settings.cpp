#include "core/settings/risk_settings.h"

namespace tellurion {

std::vector<SettingSpec> riskSettings()
{
    using Kind = SettingSpec::Kind;
    // clang-format off
    return {
        {setting::riskBody.key, "Body", Kind::Text, "none", "", 0, 0, {"none"},
         "The body whose clones are followed and drawn. It needs a covariance."},
        {setting::riskTo.key, "Until", Kind::Text, "auto", "", 0, 0, {"auto"},
         "The date to which they are followed. auto is ten years after the orbit's epoch, and 2036 "
         "at the earliest."},
        {setting::riskClones.key, "Clones", Kind::Number, "100000", "", 1, 4e9, {},
         "How many clones give the probabilities and the corridor."},
        {setting::riskSeed.key, "Seed", Kind::Number, "1", "", 0, 4294967295.0, {},
         "One seed gives the same clones on every device."},
        {setting::riskWith.key, "With", Kind::Text, "auto", "", 0, 0, {"auto"},
         "The massive bodies that they may strike, with commas between. auto is the Earth and the "
         "Moon."},
        {setting::riskWithin.key, "Within", Kind::Number, "0.05", "au", 1e-4, 1, {},
         "The greatest distance that counts as an encounter."},
        {setting::riskCloud.key, "Drawn", Kind::Number, "5000", "", 0, 1e7, {},
         "How many of the clones the orbit view draws."},
        {setting::riskCorridor.key, "Corridor", Kind::Switch, "on", "", 0, 0, {},
         "Marks where the clones come in, on the ground of the body that they strike."},
    };
    // clang-format on
}

} // namespace tellurion
