#include "core/settings/setting_keys.h"

namespace tellurion {

std::vector<SettingSpec> skySettings()
{
    using Kind = SettingSpec::Kind;
    // clang-format off
    return {
        {setting::skySite.key, "Site", Kind::Text, "auto", "", 0, 0, {"auto"},
         "Where the Observe and Bodies docks look from: an observatory's code or name, "
         "LON,LAT,HEIGHT_M, or X,Y on a terrain. auto is where the camera stands, else the "
         "Earth's centre."},
        {setting::skyLimit.key, "Limiting magnitude", Kind::Number, "14", "", -5, 40, {},
         "From the ground, the faintest small bodies that are drawn."},
        {setting::skyStars.key, "Stars", Kind::Switch, "on", "", 0, 0, {},
         "From the ground, the stars to magnitude 6.5."},
        {setting::skyGrid.key, "Grid", Kind::Switch, "on", "", 0, 0, {},
         "From the ground at night, lines of ICRF right ascension and declination; or of altitude and "
         "azimuth, where a wide view shows a track through the night."},
        {setting::skyStep.key, "Table step", Kind::Choice, "1h", "", 0, 0, {"10m", "1h", "1d", "10d"},
         "The interval between the rows of the Observe dock's table."},
    };
    // clang-format on
}

} // namespace tellurion
