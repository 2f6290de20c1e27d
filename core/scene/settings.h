#pragma once

#include <QMap>
#include <QStringList>

#include <optional>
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

    /// Each view has its own camera.* and view.* settings; the others belong to the scene.
    bool isPerView() const;
    /// What is accepted, in words.
    QString rangeText() const;
};

/// Every setting, in the order in which panels and the reference show them.
const std::vector<SettingSpec> &settingSpecs();
/// Throws UsageError, with the nearest keys, if there is no such setting.
const SettingSpec &settingSpec(const QString &key);

/// Values of settings, as validated text. A plain value: it copies, compares and saves.
/// Reading a key that is not declared is a bug.
class Settings {
public:
    /// Throws UsageError naming the key and what it accepts.
    void set(const QString &key, const QString &value);
    /// Clamps to the setting's range.
    void setNumber(const QString &key, double value);
    void reset(const QString &key) { m_values.remove(key); }
    /// Takes every value that `other` sets.
    void overlay(const Settings &other) { m_values.insert(other.m_values); }

    QString text(const QString &key) const;
    double number(const QString &key) const;
    /// Empty while the setting holds a word such as "auto".
    std::optional<double> optionalNumber(const QString &key) const;
    /// Empty while the setting holds a word such as "auto".
    std::optional<std::pair<double, double>> range(const QString &key) const;
    bool isOn(const QString &key) const { return text(key) == "on"; }

    /// The values that were set, defaults aside.
    const QMap<QString, QString> &explicitValues() const { return m_values; }

    bool operator==(const Settings &) const = default;

private:
    QMap<QString, QString> m_values;
};

/// The tables behind settingSpecs(). core/scene/some_settings.cpp defines
/// `std::vector<SettingSpec> someSettings()`.
std::vector<std::vector<SettingSpec>> allSettingTables();

} // namespace tellurion
