#pragma once

#include "core/settings/setting_spec.h"

#include <map>

namespace tellurion {

/// Every setting, in the order in which panels and the reference show them.
const std::vector<SettingSpec> &settingSpecs();
/// Throws UsageError, with the nearest keys, if there is no such setting.
const SettingSpec &settingSpec(const QString &key);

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
