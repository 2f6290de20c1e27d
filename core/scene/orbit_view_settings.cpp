#include "core/scene/orbit_view_settings.h"

#include "core/base/error.h"
#include "core/scene/settings.h"

namespace tellurion {
namespace {

unsigned classesFrom(const QString &text)
{
    if (text == "all")
        return BodyStyle::allClasses;
    if (text == "none")
        return 0;
    unsigned classes = 0;
    for (const QString &word : text.split(',', Qt::SkipEmptyParts)) {
        const qsizetype index = orbitClassKeys().indexOf(word.trimmed().toLower());
        if (index < 0) {
            throw UsageError(QString("bodies.classes has no class \"%1\". Choose from: %2.")
                                 .arg(word.trimmed(), orbitClassKeys().join(", ")));
        }
        classes |= 1U << index;
    }
    return classes;
}

} // namespace

std::vector<SettingSpec> orbitViewSettings()
{
    using Kind = SettingSpec::Kind;
    // clang-format off
    return {
        {"bodies.color", "Colour by", Kind::Choice, "class", "", 0, 0,
         {"class", "a", "e", "i", "magnitude"},
         "Colours small bodies by class, semi-major axis, eccentricity, inclination or absolute "
         "magnitude."},
        {"bodies.color_range", "Colour range", Kind::Range, "auto", "", -1e9, 1e9, {"auto"},
         "The values at the two ends of the colour bar."},
        {"bodies.brightness", "Brightness", Kind::Number, "1", "×", 0.01, 100, {},
         "Exposure of the small bodies."},
        {"bodies.place", "Draw at", Kind::Choice, "position", "", 0, 0, {"position", "a"},
         "Draws small bodies where they are, or in the ecliptic at their semi-major axis from the "
         "Sun, which opens the Kirkwood gaps into rings."},
        {"bodies.classes", "Classes", Kind::Text, "all", "", 0, 0, {"all", "none"},
         "The classes shown, with commas between: near-earth, mars-crossers, main-belt, hildas, "
         "trojans, centaurs, trans-neptunian, comets."},
        {"bodies.a_range", "Semi-major axis", Kind::Range, "all", "au", -1e9, 1e9, {"all"},
         "Shows only bodies with a semi-major axis in this range."},
        {"bodies.e_range", "Eccentricity", Kind::Range, "all", "", 0, 1e9, {"all"},
         "Shows only bodies with an eccentricity in this range."},
        {"bodies.i_range", "Inclination", Kind::Range, "all", "°", 0, 180, {"all"},
         "Shows only bodies with an inclination to the ecliptic in this range."},
        {"bodies.magnitude_range", "Magnitude", Kind::Range, "all", "", -100, 100, {"all"},
         "Shows only bodies with a known absolute magnitude in this range."},
        {"bodies.selected", "Selected", Kind::Text, "none", "", 0, 0, {"none"},
         "The body that is marked and has a trail: its name, number or designation."},
        {"bodies.trail_days", "Trail", Kind::Number, "auto", "days", 0, 100000, {"auto"},
         "How far back the selected body's trail goes; it goes on a third as far ahead. "
         "0 draws none."},
        {"bodies.orbit_lines", "Orbit lines", Kind::Switch, "on", "", 0, 0, {},
         "The osculating orbits of the planets and the Moon."},
        {"bodies.labels", "Labels", Kind::Switch, "on", "", 0, 0, {},
         "Names beside the Sun, the planets and the selected body."},
        {"bodies.atmosphere", "Atmosphere", Kind::Switch, "on", "", 0, 0, {},
         "The Earth's sky and the haze at its limb. A background colour of your own replaces the "
         "sky."},
    };
    // clang-format on
}

QStringList orbitClassKeys()
{
    return {"near-earth", "mars-crossers", "main-belt",       "hildas",
            "trojans",    "centaurs",      "trans-neptunian", "comets"};
}

QStringList orbitClassTitles()
{
    return {"Near-Earth", "Mars-crossers", "Main belt",       "Hildas",
            "Trojans",    "Centaurs",      "Trans-Neptunian", "Comets"};
}

QStringList quantityRangeKeys()
{
    return {"bodies.a_range", "bodies.e_range", "bodies.i_range", "bodies.magnitude_range"};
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
    style.isAtSemiMajorAxis = settings.text("bodies.place") == "a";
    style.classes = classesFrom(settings.text("bodies.classes"));
    for (int quantity = 0; quantity < BodyQuantityCount; ++quantity)
        style.ranges[quantity] = settings.range(quantityRangeKeys()[quantity]);

    const qsizetype quantity =
        settingSpec("bodies.color").choices.indexOf(settings.text("bodies.color")) - 1;
    if (quantity >= 0) {
        style.colorBy = static_cast<BodyQuantity>(quantity);
        style.colorRange = settings.range("bodies.color_range")
                               .value_or(style.ranges[quantity].value_or(usualRanges[quantity]));
    }
    return style;
}

QString classesText(unsigned classes)
{
    QStringList keys;
    for (int index = 0; index < OrbitClassCount; ++index) {
        if (classes & (1U << index))
            keys << orbitClassKeys()[index];
    }
    if (keys.isEmpty())
        return "none";
    return classes == BodyStyle::allClasses ? "all" : keys.join(',');
}

} // namespace tellurion
