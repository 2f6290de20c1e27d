#include "core/settings/settings.h"

#include "core/base/error.h"
#include "core/orbits/constants.h"

#include <QLocale>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <unordered_map>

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

/// A length in km may say so, or be in au.
std::optional<double> numberIn(const QString &text, std::string_view unit)
{
    if (unit != "km" || !(text.endsWith("km") || text.endsWith("au")))
        return finiteNumber(text);
    const std::optional<double> number = finiteNumber(text.chopped(2));
    return number && text.endsWith("au") ? *number * kilometresPerAu : number;
}

/// Exactly `count` numbers with commas between; empty for any other text.
std::vector<double> numbersIn(const QString &text, qsizetype count)
{
    const QStringList parts = text.split(',');
    std::vector<double> numbers;
    for (const QString &part : parts) {
        if (const std::optional<double> number = finiteNumber(part))
            numbers.push_back(*number);
    }
    return parts.size() == count && std::ssize(numbers) == count ? numbers : std::vector<double>();
}

std::optional<SettingValue> subsetOf(const SettingSpec &spec, const QString &text)
{
    std::uint32_t bits = text == "all" ? (1U << spec.members.size()) - 1 : 0;
    for (const QString &member :
         spec.choices.contains(text) ? QStringList() : text.split(',', Qt::SkipEmptyParts)) {
        if (!spec.members.contains(member.trimmed()))
            return {};
        bits |= 1U << spec.members.indexOf(member.trimmed());
    }
    return Subset(bits);
}

std::optional<SettingValue> parsed(const SettingSpec &spec, const QString &given)
{
    static const QRegularExpression color("^#[0-9a-f]{6}$");
    const QString word = given.trimmed().toLower();
    for (int i = 0; i < spec.choices.size() && spec.kind != Kind::Subset; ++i) {
        if (spec.choices[i].toLower() == word)
            return Word{i, spec.choices[i]};
    }
    switch (spec.kind) {
    case Kind::Number:
        if (const auto number = numberIn(word, spec.unit);
            number && *number >= spec.minimum && *number <= spec.maximum)
            return *number;
        break;
    case Kind::Switch:
        if (word == "on" || word == "off")
            return word == "on";
        break;
    case Kind::Color:
        if (color.match(word).hasMatch())
            return Rgb(word.mid(1).toUInt(nullptr, 16));
        break;
    case Kind::Range:
        if (const auto ends = numbersIn(word, 2); !ends.empty() && ends[0] < ends[1])
            return Interval(ends[0], ends[1]);
        break;
    case Kind::Subset:
        return subsetOf(spec, word);
    case Kind::Vector:
        if (const auto parts = numbersIn(word, 3); !parts.empty())
            return glm::dvec3(parts[0], parts[1], parts[2]);
        break;
    case Kind::Place:
        if (const auto parts = numbersIn(word, 2); !parts.empty())
            return MapPoint{parts[0], parts[1]};
        return given;
    case Kind::Text:
    case Kind::File:
        return given;
    case Kind::Choice:
        break;
    }
    return {};
}

struct Printer {
    const SettingSpec &spec;

    QString operator()(const Word &word) const { return word.text; }
    QString operator()(const QString &text) const { return text; }
    QString operator()(bool isOn) const { return isOn ? "on" : "off"; }
    QString operator()(double number) const { return shortestText(number); }
    QString operator()(Rgb color) const { return QString::asprintf("#%06x", unsigned(color)); }
    QString operator()(Interval ends) const { return (*this)(MapPoint{ends.first, ends.second}); }
    QString operator()(MapPoint point) const
    {
        return shortestText(point.x) + ',' + shortestText(point.y);
    }
    QString operator()(const glm::dvec3 &v) const
    {
        return (*this)(MapPoint{v.x, v.y}) + ',' + shortestText(v.z);
    }
    QString operator()(Subset subset) const
    {
        QStringList members;
        for (int i = 0; i < spec.members.size(); ++i) {
            if (std::uint32_t(subset) >> i & 1)
                members << spec.members[i];
        }
        return members.isEmpty() ? "none" : members == spec.members ? "all" : members.join(',');
    }
};

struct Declared {
    const SettingSpec *spec;
    SettingValue defaultValue;
};

const std::unordered_map<std::string_view, Declared> &declaredSettings()
{
    static const auto byKey = [] {
        std::unordered_map<std::string_view, Declared> index;
        for (const SettingSpec &spec : settingSpecs())
            index.emplace(spec.key, Declared{&spec, parsed(spec, spec.defaultValue).value()});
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
    else if (kind == Kind::Subset)
        accepted << "some of " + members.join(',');
    else if (kind == Kind::Vector)
        accepted << "X,Y,Z";
    else if (kind == Kind::Text || kind == Kind::Place)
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
    const std::optional<SettingValue> valid = parsed(spec, value);
    if (!valid) {
        throw UsageError(
            QString("%1 cannot be \"%2\". It takes: %3.").arg(key, value, spec.rangeText()));
    }
    m_values[&spec] = *valid;
}

QString Settings::text(const QString &key) const
{
    const SettingSpec &spec = settingSpec(key);
    return std::visit(Printer{spec}, valueOf(spec.key));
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
