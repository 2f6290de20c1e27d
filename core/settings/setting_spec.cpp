#include "core/settings/setting_spec.h"

#include "core/orbits/constants.h"
#include "core/text/angles.h"

#include <QLocale>
#include <QRegularExpression>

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

/// Empty for text that is no line.
Points pointsIn(const QString &text)
{
    constexpr double largest = 1e15;
    Points points;
    for (const QString &run : text.split(';')) {
        if (!points.empty())
            points.push_back({NAN, NAN});
        for (const QString &pair : run.split(':')) {
            const QStringList parts = pair.split(',');
            points.push_back({parseLongitude(parts.value(0)).value_or(NAN),
                              parseLatitude(parts.value(1)).value_or(NAN)});
            if (parts.size() != 2 || !(std::hypot(points.back().x, points.back().y) < largest))
                return {};
        }
    }
    return points;
}

QString durationText(double days)
{
    for (const auto &[perDay, unit] : {std::pair(1, 'd'), {24, 'h'}, {1440, 'm'}, {86400, 's'}}) {
        if (const double count = std::round(days * perDay); count / perDay == days)
            return QString::number(count, 'f', 0) + unit;
    }
    return shortestText(days);
}

struct Printer {
    const SettingSpec &spec;

    QString operator()(const Word &word) const { return word.text; }
    QString operator()(const QString &text) const { return text; }
    QString operator()(bool isOn) const { return isOn ? "on" : "off"; }
    QString operator()(double number) const
    {
        return spec.kind == Kind::Duration ? durationText(number)
               : spec.kind == Kind::Whole  ? QString::number(number, 'f', 0)
                                           : shortestText(number);
    }
    QString operator()(Time time) const { return time.toExactText(); }
    QString operator()(const QStringList &names) const
    {
        return names.filter(",").isEmpty() ? names.join(',') : names.join('\n') + '\n';
    }
    QString operator()(const Points &points) const
    {
        QStringList texts;
        for (const MapPoint point : points)
            texts << (std::isnan(point.x) ? QString() : (*this)(point));
        return texts.join(':').replace("::", ";");
    }
    QString operator()(const std::vector<double> &numbers) const
    {
        QStringList texts;
        std::ranges::transform(numbers, std::back_inserter(texts), shortestText);
        return texts.join(',');
    }
    QString operator()(Rgb color) const { return QString::asprintf("#%06x", unsigned(color)); }
    QString operator()(Interval ends) const
    {
        return (*this)(std::vector{ends.first, ends.second});
    }
    QString operator()(Percentiles ends) const
    {
        return shortestText(ends.low) + "%," + shortestText(ends.high) + '%';
    }
    QString operator()(MapPoint point) const { return (*this)(std::vector{point.x, point.y}); }
    QString operator()(const glm::dvec3 &v) const { return (*this)(std::vector{v.x, v.y, v.z}); }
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

} // namespace

std::optional<SettingValue> SettingSpec::parse(const QString &given) const
{
    static const QRegularExpression color("^#[0-9a-f]{6}$");
    const QString word = given.trimmed().toLower();
    for (int i = 0; i < choices.size() && kind != Kind::Subset; ++i) {
        if (choices[i].toLower().replace('_', '-') == QString(word).replace('_', '-'))
            return Word{i, choices[i]};
    }
    switch (kind) {
    case Kind::Number:
    case Kind::Whole:
    case Kind::Duration:
        if (const auto number = kind == Kind::Duration ? parseStepDays(word) : numberIn(word, unit);
            number && *number >= minimum && *number <= maximum
            && (kind != Kind::Whole || *number == std::floor(*number)))
            return *number;
        break;
    case Kind::Date:
        return Time::parse(given);
    case Kind::Point:
    case Kind::Region:
    case Kind::Line:
        if (const Points points = pointsIn(given); kind == Kind::Point && points.size() == 1)
            return points.front();
        else if (kind == Kind::Region ? points.size() == 2
                                      : kind == Kind::Line && points.size() > 1)
            return points;
        break;
    case Kind::Names:
        if (const QStringList names =
                given.split(given.endsWith('\n') ? '\n' : ',', Qt::SkipEmptyParts);
            !names.isEmpty())
            return names;
        break;
    case Kind::Switch:
        if (word == "on" || word == "off")
            return word == "on";
        break;
    case Kind::Color:
        if (color.match(word).hasMatch())
            return Rgb(word.mid(1).toUInt(nullptr, 16));
        break;
    case Kind::Limits:
        if (const auto ends = numbersIn(word.chopped(!word.isEmpty()).replace("%,", ","), 2);
            word.endsWith('%') && word.count('%') == 2 && !ends.empty() && ends[0] >= 0
            && ends[0] < ends[1] && ends[1] <= 100)
            return Percentiles{ends[0], ends[1]};
        [[fallthrough]];
    case Kind::Range:
        if (const auto ends = numbersIn(word, 2); !ends.empty() && ends[0] < ends[1])
            return Interval(ends[0], ends[1]);
        break;
    case Kind::Classes:
        if (const auto numbers = numbersIn(word, word.count(',') + 1); numbers.size() == 1) {
            if (numbers[0] >= 2 && numbers[0] <= maximum && numbers[0] == std::floor(numbers[0]))
                return numbers;
        } else if (!numbers.empty() && double(numbers.size()) <= maximum
                   && std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end()) {
            return numbers;
        }
        break;
    case Kind::Subset:
        return subsetOf(*this, word);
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
    case Kind::Data:
        break;
    }
    return {};
}

QString SettingSpec::print(const SettingValue &value) const
{
    return std::visit(Printer{*this}, value);
}

QString SettingSpec::rangeText() const
{
    const QString span = print(minimum) + " to " + print(maximum);
    const std::map<Kind, QString> texts{
        {Kind::Number, span},
        {Kind::Whole, span},
        {Kind::Switch, "on, off"},
        {Kind::Color, "#rrggbb"},
        {Kind::Range, "LOW,HIGH"},
        {Kind::Limits, "LOW,HIGH or percentiles such as 2%,98%"},
        {Kind::Subset, "some of " + members.join(',')},
        {Kind::Classes,
         "a count from 2 to " + print(maximum) + ", or rising breaks such as 0,10,50"},
        {Kind::Vector, "X,Y,Z"},
        {Kind::Place, "text"},
        {Kind::Text, "text"},
        {Kind::File, "a file"},
        {Kind::Data, "a file"},
        {Kind::Date, "a UTC date such as 2029-04-13T21:46, or JD2461041.5"},
        {Kind::Duration, "a number of days above 0, or a step such as 10m, 1h or 30d"},
        {Kind::Point, "X,Y, such as -119.53,37.75"},
        {Kind::Region, "two points, X,Y:X,Y"},
        {Kind::Line, "two points or more, X,Y:X,Y"},
        {Kind::Names, "at least one number, name or designation"}};
    return (kind == Kind::Choice ? choices : choices + QStringList(texts.at(kind))).join(", ");
}

} // namespace tellurion
