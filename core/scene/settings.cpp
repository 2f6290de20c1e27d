#include "core/scene/settings.h"

#include "core/base/error.h"

#include <QHash>
#include <QLocale>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

using Kind = SettingSpec::Kind;

QString shortestText(double number)
{
    return QString::number(number, 'g', QLocale::FloatingPointShortest);
}

std::optional<double> finiteNumber(const QString &text)
{
    bool isNumber = false;
    const double number = text.toDouble(&isNumber);
    return isNumber && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::optional<std::pair<double, double>> risingPair(const QString &text)
{
    const QStringList parts = text.split(',');
    const std::optional<double> low = finiteNumber(parts.front());
    const std::optional<double> high = finiteNumber(parts.back());
    if (parts.size() != 2 || !low || !high || *low >= *high)
        return {};
    return std::pair(*low, *high);
}

/// The one spelling of a valid value; empty if `given` is not valid.
std::optional<QString> normalised(const SettingSpec &spec, const QString &given)
{
    static const QRegularExpression color("^#[0-9a-f]{6}$");
    const QString word = given.trimmed().toLower();
    for (const QString &choice : spec.choices) {
        if (choice.toLower() == word)
            return choice;
    }
    switch (spec.kind) {
    case Kind::Number:
        if (const auto number = finiteNumber(word);
            number && *number >= spec.minimum && *number <= spec.maximum)
            return shortestText(*number);
        break;
    case Kind::Switch:
        if (word == "on" || word == "off")
            return word;
        break;
    case Kind::Color:
        if (color.match(word).hasMatch())
            return word;
        break;
    case Kind::Range:
        if (const auto range = risingPair(word))
            return shortestText(range->first) + ',' + shortestText(range->second);
        break;
    case Kind::Text:
    case Kind::File:
        return given;
    case Kind::Choice:
        break;
    }
    return {};
}

const SettingSpec *findSpec(const QString &key)
{
    static const QHash<QString, const SettingSpec *> byKey = [] {
        QHash<QString, const SettingSpec *> index;
        for (const SettingSpec &spec : settingSpecs())
            index.insert(spec.key, &spec);
        return index;
    }();
    return byKey.value(key);
}

} // namespace

bool SettingSpec::isPerView() const
{
    const QLatin1String name(key);
    return name.startsWith(QLatin1String("camera.")) || name.startsWith(QLatin1String("view."));
}

QString SettingSpec::rangeText() const
{
    QStringList accepted = choices;
    if (kind == Kind::Number)
        accepted << shortestText(minimum) + " to " + shortestText(maximum);
    else if (kind == Kind::Switch)
        accepted << "on, off";
    else if (kind == Kind::Color)
        accepted << "#rrggbb";
    else if (kind == Kind::Range)
        accepted << "LOW,HIGH";
    else if (kind == Kind::Text)
        accepted << "text";
    else if (kind == Kind::File)
        accepted << "a file";
    return accepted.join(", ");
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
    if (const SettingSpec *spec = findSpec(key))
        return *spec;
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
    const std::optional<QString> valid = normalised(spec, value);
    if (!valid) {
        throw UsageError(
            QString("%1 cannot be \"%2\". It takes: %3.").arg(key, value, spec.rangeText()));
    }
    m_values.insert(key, *valid);
}

void Settings::setNumber(const QString &key, double value)
{
    const SettingSpec &spec = settingSpec(key);
    set(key, shortestText(std::clamp(value, spec.minimum, spec.maximum)));
}

QString Settings::text(const QString &key) const
{
    const auto found = m_values.find(key);
    return found != m_values.end() ? *found : QString(settingSpec(key).defaultValue);
}

double Settings::number(const QString &key) const
{
    return optionalNumber(key).value();
}

std::optional<double> Settings::optionalNumber(const QString &key) const
{
    return finiteNumber(text(key));
}

std::optional<std::pair<double, double>> Settings::range(const QString &key) const
{
    return risingPair(text(key));
}

} // namespace tellurion
