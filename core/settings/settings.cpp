#include "core/settings/settings.h"

#include "core/base/error.h"


#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace tellurion {
namespace {

struct Declared {
    const SettingSpec *spec;
    SettingValue defaultValue;
};

const std::unordered_map<std::string_view, Declared> &declaredSettings()
{
    static const auto byKey = [] {
        std::unordered_map<std::string_view, Declared> index;
        for (const SettingSpec &spec : settingSpecs())
            index.emplace(spec.key, Declared{&spec, spec.parse(spec.defaultValue).value()});
        return index;
    }();
    return byKey;
}

} // namespace

SettingSpec::Scope SettingSpec::scope() const
{
    const std::string_view name(key);
    return name.starts_with("camera.")  ? Scope::Camera
           : name.starts_with("view.")  ? Scope::View
           : name.starts_with("layer.") ? Scope::Layer
                                        : Scope::Scene;
}

const std::vector<SettingSpec> &settingSpecs()
{
    static const std::vector<SettingSpec> specs = [] {
        std::vector<SettingSpec> all;
        for (const std::vector<SettingSpec> &table : allSettingTables())
            all.insert(all.end(), table.begin(), table.end());
        return all;
    }();
    return specs;
}

const SettingSpec &settingSpec(const QString &key)
{
    if (const auto found = declaredSettings().find(key.toStdString());
        found != declaredSettings().end())
        return *found->second.spec;
    QStringList similar;
    for (const SettingSpec &spec : settingSpecs()) {
        if (QString(spec.key).contains(key.section('.', -1).left(5), Qt::CaseInsensitive))
            similar << spec.key;
    }
    throw UsageError(
        QString("there is no setting \"%1\". %2`tellurion settings` lists them all.")
            .arg(key, similar.isEmpty() ? "" : "Similar: " + similar.mid(0, 4).join(", ") + ". "));
}

void Settings::set(const QString &key, const QString &value)
{
    const SettingSpec &spec = settingSpec(key);
    const std::optional<SettingValue> valid = spec.parse(value);
    if (!valid) {
        throw UsageError(
            QString("%1 cannot be \"%2\". It takes: %3.").arg(key, value, spec.rangeText()));
    }
    m_values[&spec] = *valid;
}

QString Settings::text(const QString &key) const
{
    const SettingSpec &spec = settingSpec(key);
    return spec.print(valueOf(spec.key));
}

void Settings::overlay(const Settings &other, std::optional<SettingSpec::Scope> scope)
{
    for (const auto &[spec, value] : other.m_values) {
        if (!scope || spec->scope() == scope)
            m_values[spec] = value;
    }
}

const SettingValue &Settings::valueOf(const char *key) const
{
    const Declared &declared = declaredSettings().at(key);
    const auto found = m_values.find(declared.spec);
    return found == m_values.end() ? declared.defaultValue : found->second;
}

void Settings::store(const char *key, SettingValue value)
{
    const SettingSpec &spec = *declaredSettings().at(key).spec;
    if (auto *number = std::get_if<double>(&value))
        *number = std::clamp(*number, spec.minimum, spec.maximum);
    if (auto *word = std::get_if<Word>(&value))
        word->text = spec.choices.at(word->index);
    m_values[&spec] = std::move(value);
}

} // namespace tellurion
