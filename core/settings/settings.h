#pragma once

#include "core/terrain/georeference.h"

#include <QMap>
#include <QStringList>

#include <glm/glm.hpp>
#include <map>
#include <optional>
#include <variant>
#include <vector>

namespace tellurion {

/// The one declaration of a setting. Panels, --set, sessions and the reference derive from it.
struct SettingSpec {
    enum class Kind {
        Number, ///< between minimum and maximum
        Choice, ///< one of choices
        Switch, ///< on or off
        Color,  ///< #rrggbb
        Range,  ///< LOW,HIGH
        Subset, ///< some of `members`, with commas between
        Vector, ///< X,Y,Z
        Place,  ///< X,Y, or text
        Text,
        File ///< a path
    };

    const char *key = nullptr;   ///< "terrain.exaggeration"; the part before the dot is its group
    const char *label = nullptr; ///< "Exaggeration"
    Kind kind = Kind::Text;
    const char *defaultValue = "";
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
};

/// Every setting, in the order in which panels and the reference show them.
const std::vector<SettingSpec> &settingSpecs();
/// Throws UsageError, with the nearest keys, if there is no such setting.
const SettingSpec &settingSpec(const QString &key);

/// One of a setting's choices.
struct Word {
    int index = 0;
    QString text;
    bool operator==(const Word &) const = default;
};
using Interval = std::pair<double, double>;
enum class Rgb : std::uint32_t {};
/// A bit for each of a setting's members.
enum class Subset : std::uint32_t {};

using SettingValue =
    std::variant<Word, bool, double, Interval, Rgb, Subset, glm::dvec3, MapPoint, QString>;

/// Names a setting and the type that it is read as: one of SettingValue's, an enum of its choices,
/// or an optional or a variant that is empty while the setting holds a word such as "auto".
template<typename Value>
struct Setting {
    const char *key;
};

/// Values of settings. A plain value: it copies, compares and saves.
class Settings {
public:
    template<typename Value>
    Value operator[](Setting<Value> setting) const
    {
        return std::visit(
            [](const auto &held) -> Value {
                using Held = std::decay_t<decltype(held)>;
                if constexpr (isReadAs<Held, Value>)
                    return held;
                else if constexpr (std::is_same_v<Held, Word> && std::is_enum_v<Value>)
                    return Value(held.index);
                else
                    return Q_ASSERT((std::is_same_v<Held, Word>)), Value{};
            },
            valueOf(setting.key));
    }

    /// A number is clamped to the setting's range. An empty value is the setting's first word.
    template<typename Value>
    void set(Setting<Value> setting, const std::type_identity_t<Value> &value)
    {
        store(setting.key, stored(value));
    }

    template<typename Value>
    bool isAuto(Setting<Value> setting) const
    {
        const Word *word = std::get_if<Word>(&valueOf(setting.key));
        return word && word->text == u"auto";
    }

    /// From text. Throws UsageError naming the key and what it accepts.
    void set(const QString &key, const QString &text);
    QString text(const QString &key) const;

    /// Takes every value that `other` sets, or those of one scope.
    void overlay(const Settings &other, std::optional<SettingSpec::Scope> scope = {});
    bool operator==(const Settings &) const = default;

private:
    template<typename Held, typename Value>
    static constexpr bool isReadAs =
        std::is_same_v<Held,
                       Value> || std::is_same_v<std::optional<Held>, Value> || requires(Value value)
    {
        value.index();
        requires std::is_convertible_v<Held, Value>;
    };

    template<typename Value>
    static SettingValue stored(const Value &value)
    {
        if constexpr (std::is_constructible_v<SettingValue, Value>)
            return value;
        else if constexpr (std::is_enum_v<Value>)
            return Word{int(value), {}};
        else if constexpr (requires { value.has_value(); })
            return value ? stored(*value) : Word();
        else if constexpr (requires { value.index(); })
            return std::visit([](const auto &held) { return stored(held); }, value);
        else
            return Word();
    }

    const SettingValue &valueOf(const char *key) const;
    void store(const char *key, SettingValue value);

    std::map<const SettingSpec *, SettingValue> m_values;
};

/// The tables behind settingSpecs(). core/scene/some_settings.cpp defines
/// `std::vector<SettingSpec> someSettings()`.
std::vector<std::vector<SettingSpec>> allSettingTables();

} // namespace tellurion
