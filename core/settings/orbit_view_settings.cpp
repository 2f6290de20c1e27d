#include "core/settings/orbit_view_settings.h"

#include "core/base/error.h"
#include "core/settings/setting_keys.h"

namespace tellurion {

std::vector<SettingSpec> orbitViewSettings()
{
    using Kind = SettingSpec::Kind;
    // clang-format off
    return {
        {setting::bodiesColor.key, "Colour by", Kind::Choice, "class", "", 0, 0,
         {"class", "a", "e", "i", "magnitude"},
         "Colours small bodies by class, semi-major axis, eccentricity, inclination or absolute "
         "magnitude."},
        {setting::bodiesColorRange.key, "Colour range", Kind::Range, "auto", "", -1e9, 1e9, {"auto"},
         "The values at the two ends of the colour bar."},
        {setting::bodiesBrightness.key, "Brightness", Kind::Number, "1", "×", 0.01, 100, {},
         "Exposure of the small bodies."},
        {setting::bodiesPlace.key, "Draw at", Kind::Choice, "position", "", 0, 0, {"position", "a"},
         "Draws small bodies where they are, or in the ecliptic at their semi-major axis from the "
         "Sun, which opens the Kirkwood gaps into rings."},
        {setting::bodiesClasses.key, "Classes", Kind::Subset, "all", "", 0, 0, {"all", "none"},
         "The classes shown, with commas between.",
         {"near-earth", "mars-crossers", "main-belt", "hildas", "trojans", "centaurs",
          "trans-neptunian", "comets"}},
        {setting::bodiesARange.key, "Semi-major axis", Kind::Range, "all", "au", -1e9, 1e9, {"all"},
         "Shows only bodies with a semi-major axis in this range."},
        {setting::bodiesERange.key, "Eccentricity", Kind::Range, "all", "", 0, 1e9, {"all"},
         "Shows only bodies with an eccentricity in this range."},
        {setting::bodiesIRange.key, "Inclination", Kind::Range, "all", "°", 0, 180, {"all"},
         "Shows only bodies with an inclination to the ecliptic in this range."},
        {setting::bodiesMagnitudeRange.key, "Magnitude", Kind::Range, "all", "", -100, 100, {"all"},
         "Shows only bodies with a known absolute magnitude in this range."},
        {setting::bodiesSelected.key, "Selected", Kind::Text, "none", "", 0, 0, {"none"},
         "The body that is marked and has a trail: its name, number or designation."},
        {setting::bodiesPinned.key, "Pinned", Kind::Text, "auto", "", 0, 0, {"auto"},
         "Bodies that always have a label and a path, with commas between, or none. auto pins the "
         "files' own bodies if there are at most 12 and no filter is set."},
        {setting::bodiesTrailDays.key, "Trail", Kind::Number, "auto", "days", 0, 100000, {"auto"},
         "How far back the selected body's trail goes; it goes on a third as far ahead. "
         "0 draws none."},
        {setting::bodiesOrbitLines.key, "Orbit lines", Kind::Switch, "on", "", 0, 0, {},
         "The osculating orbits of the planets and the Moon."},
        {setting::bodiesGroundTracks.key, "Ground tracks", Kind::Switch, "on", "", 0, 0, {},
         "The way over the Earth of the selected and pinned satellites."},
        {setting::bodiesLabels.key, "Labels", Kind::Switch, "on", "", 0, 0, {},
"Names beside the Sun, the planets, and the selected and pinned bodies."},
        {setting::bodiesAtmosphere.key, "Atmosphere", Kind::Switch, "on", "", 0, 0, {},
         "The Earth's sky and the haze at its limb. A background colour of your own replaces the "
         "sky."},
    };
    // clang-format on
}

QStringList orbitClassTitles()
{
    return {"Near-Earth", "Mars-crossers", "Main belt",       "Hildas",
            "Trojans",    "Centaurs",      "Trans-Neptunian", "Comets"};
}

QStringList quantityTitles()
{
    return {"Semi-major axis (au)", "Eccentricity", "Inclination (°)", "Absolute magnitude"};
}

BodyStyle bodyStyleFrom(const Settings &settings)
{
    constexpr std::array<BodyStyle::Range, BodyQuantityCount> usualRanges{
        {{1.5, 5.5}, {0, 0.5}, {0, 30}, {8, 22}}};

    BodyStyle style;
    style.isAtSemiMajorAxis = settings[setting::bodiesPlace] == BodyPlace::SemiMajorAxis;
    style.classes = unsigned(settings[setting::bodiesClasses]);
    style.ranges = {settings[setting::bodiesARange], settings[setting::bodiesERange],
                    settings[setting::bodiesIRange], settings[setting::bodiesMagnitudeRange]};
    const int quantity = settings[setting::bodiesColor].index - 1;
    if (quantity >= 0) {
        style.colorBy = static_cast<BodyQuantity>(quantity);
        style.colorRange = settings[setting::bodiesColorRange].value_or(
            style.ranges[quantity].value_or(usualRanges[quantity]));
    }
    return style;
}

} // namespace tellurion
