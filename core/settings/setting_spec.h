#pragma once

#include "core/orbits/time.h"
#include "core/terrain/georeference.h"

#include <QStringList>

#include <glm/vec3.hpp>

#include <variant>
#include <vector>

namespace tellurion {

/// One of a setting's choices.
struct Word {
    int index = 0;
    QString text;
    bool operator==(const Word &) const = default;
};
using Interval = std::pair<double, double>;
/// The ends of a range, as shares of some values, from 0 to 100.
struct Percentiles {
    double low = 0;
    double high = 100;
    bool operator==(const Percentiles &) const = default;
};
enum class Rgb : std::uint32_t {};
/// A bit for each of a setting's members.
enum class Subset : std::uint32_t {};

/// A point that is NaN parts two runs of a line.
using Points = std::vector<MapPoint>;

using SettingValue =
    std::variant<Word, bool, double, Interval, Rgb, Subset, glm::dvec3, MapPoint, QString, Time,
                 QStringList, Points, Percentiles, std::vector<double>>;

/// The one declaration of a setting, or of an operation's parameter. Forms, flags, Python's
/// arguments, sessions and the reference derive from it.
struct SettingSpec {
    enum class Kind {
        Number,  ///< between minimum and maximum
        Whole,   ///< the same, with no fraction
        Choice,  ///< one of choices
        Switch,  ///< on or off
        Color,   ///< #rrggbb
        Range,   ///< LOW,HIGH
        Limits,  ///< the same, or LOW%,HIGH%
        Classes, ///< a whole number up to maximum, or as many rising numbers
        Subset,  ///< some of `members`, with commas between
        Vector,  ///< X,Y,Z
        Place,   ///< X,Y, or text
        Text,
        File, ///< a path
        Date,
        Duration, ///< in days, between minimum and maximum
        Point,    ///< X,Y
        Region,   ///< X,Y:X,Y
        Line,     ///< X,Y:X,Y and so on, with ; between its parts
        Names,    ///< with commas between, or each on a line that is ended
        Data      ///< no text, but a file or a dataset
    };

    const char *key = nullptr;   ///< "terrain.exaggeration"; the part before the dot is its group
    const char *label = nullptr; ///< "Exaggeration"
    Kind kind = Kind::Text;
    QString defaultValue = {};
    const char *unit = "";
    double minimum = 0;
    double maximum = 0;
    /// The values of a Choice. For other kinds, words accepted beside a value: "auto", "none".
    QStringList choices = {};
    const char *help = "";

    QStringList members = {};

    /// What has a value of its own, by the key's group.
    enum class Scope { Scene, View, Camera, Layer };
    Scope scope() const;
    /// What is accepted, in words.
    QString rangeText() const;
    /// Empty if the text is not accepted.
    std::optional<SettingValue> parse(const QString &given) const;
    /// Text that parse() takes back to the same value.
    QString print(const SettingValue &value) const;
};

} // namespace tellurion
