#include "core/io/grids/cf_time.h"

#include <QDate>
#include <QMap>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

constexpr double farthestYears = 1e8;

/// Days in years of one length.
struct ModelCalendar {
    int yearDays;

    int daysIn(int month) const
    {
        return yearDays == 360 ? 30 : QDate(yearDays == 366 ? 2000 : 2001, month, 1).daysInMonth();
    }
};

/// The Julian date at 00:00. Year 0 exists, as in ISO 8601.
double julianDateOf(double year, int month, int day, bool isGregorian)
{
    const double years = year + 4800 - (month < 3 ? 1 : 0);
    const int daysFromMarch = (153 * ((month + 9) % 12) + 2) / 5 + day;
    const double leapCorrection =
        isGregorian ? std::floor(years / 400) - std::floor(years / 100) + 38 : 0;
    return daysFromMarch + 365 * years + std::floor(years / 4) + leapCorrection - 32083.5;
}

double gregorianMonthStart(double months)
{
    const double year = std::floor(months / 12);
    return julianDateOf(year, int(months - 12 * year) + 1, 1, true);
}

double afterMonths(double months)
{
    const double whole = std::floor(months);
    return std::lerp(gregorianMonthStart(whole), gregorianMonthStart(whole + 1), months - whole);
}

double afterModelDays(ModelCalendar calendar, double year, int month, double days)
{
    for (int before = 1; before < month; ++before)
        days += calendar.daysIn(before);
    const double years = std::floor(days / calendar.yearDays);
    days -= years * calendar.yearDays;
    for (month = 1; month < 12 && days >= calendar.daysIn(month); ++month)
        days -= calendar.daysIn(month);
    const double months = 12 * (year + years) + month - 1;
    const double start = gregorianMonthStart(months);
    // The 30th of February has no namesake, so a month that is too long is squeezed.
    return start
           + days
                 * std::min(1.0,
                            (gregorianMonthStart(months + 1) - start) / calendar.daysIn(month));
}

} // namespace

std::function<std::optional<Time>(double)> cfDates(const QString &units, const QString &calendar)
{
    // UDUNITS takes a date and a time with their separators or packed, and a zone with no sign.
    static const QRegularExpression form(
        R"(^([a-zµ_]+)(?: +(?:since|after|from|ref|@) +)"
        R"((?|(\d{4})(\d\d)(\d\d)|(-?\d{1,8})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?))"
        R"((?:[t_ ] *(?|(\d\d)(\d\d)([\d.]+)?|(\d\d?)(?::(\d\d?)(?::([\d.]+))?)?))?)"
        R"( *(?:z|utc|gmt)? *(?:([-+ ]\d\d?):?(\d\d)?)?)?$)");
    static const QMap<QString, double> unitsInADay{
        {"day", 1},       {"d", 1},         {"hour", 24},           {"hr", 24},
        {"h", 24},        {"minute", 1440}, {"min", 1440},          {"second", 86400},
        {"sec", 86400},   {"s", 86400},     {"millisecond", 864e5}, {"millisec", 864e5},
        {"msec", 864e5},  {"ms", 864e5},    {"microsecond", 864e8}, {"microsec", 864e8},
        {"usec", 864e8},  {"us", 864e8},    {"µs", 864e8},          {"nanosecond", 864e11},
        {"nsec", 864e11}, {"ns", 864e11},   {"week", 1.0 / 7}};
    static const QMap<QString, double> monthsInAUnit{
        {"month", 1}, {"year", 12}, {"yr", 12}, {"a", 12}, {"common_year", 12}};
    static const QMap<QString, int> modelYears{
        {"noleap", 365}, {"365_day", 365}, {"all_leap", 366}, {"366_day", 366}, {"360_day", 360}};

    const QRegularExpressionMatch match = form.match(units.trimmed().toLower());
    QString unit = match.captured(1);
    if (unit.endsWith('s') && !unitsInADay.contains(unit))
        unit.chop(1);
    const auto number = [&](int group) { return match.captured(group).toDouble(); };
    const double year = number(2);
    const int month = std::clamp(int(number(3)), 1, 12);
    const int day = std::max(int(number(4)), 1);
    const double zoneHours =
        number(8) + (match.captured(8).startsWith('-') ? -1 : 1) * number(9) / 60;
    const double dayPart = (number(5) - zoneHours + number(6) / 60 + number(7) / 3600) / 24;
    const bool hasOrigin = match.hasCaptured(2);

    if (monthsInAUnit.contains(unit) && (hasOrigin || unit != "month")) {
        return [=, perUnit = monthsInAUnit[unit]](double value) -> std::optional<Time> {
            const double months = 12 * year + month - 1 + value * perUnit;
            if (!(std::abs(months) < 12 * farthestYears))
                return {};
            return Time::fromUtc({afterMonths(months) + day - 1 + dayPart, 0});
        };
    }
    const QString kind = calendar.trimmed().toLower();
    const int modelDays = modelYears.value(kind);
    const bool isGregorian =
        kind == "proleptic_gregorian"
        || (kind != "julian" && std::tuple(year, month, day) >= std::tuple(1582.0, 10, 15));
    return [=, perDay = unitsInADay.value(unit, NAN)](double value) -> std::optional<Time> {
        const double days = value / perDay + dayPart;
        if (!hasOrigin || !(std::abs(days) < 365 * farthestYears))
            return {};
        const double julianDate = modelDays > 0
                                      ? afterModelDays({modelDays}, year, month, day - 1 + days)
                                      : julianDateOf(year, month, day, isGregorian) + days;
        return Time::fromUtc({julianDate, 0});
    };
}

std::vector<Time> readDates(const Variable &axis)
{
    constexpr std::uint64_t mostSteps = 1 << 20;
    if (!axis.isNumeric || axis.shape.size() != 1 || axis.shape[0] > mostSteps)
        return {};
    std::vector<double> values(axis.shape[0]);
    axis.read({0}, axis.shape, values);
    const Attributes &attributes = axis.attributes;
    const double scale = attributes.number("scale_factor").value_or(1);
    const double offset = attributes.number("add_offset").value_or(0);
    const QString given = attributes.text("units");
    const QString units = given.isEmpty() && axis.name() == "year" ? "year" : given;
    const auto dateOf = cfDates(units, attributes.text("calendar"));
    const std::optional<double> fill = attributes.number("_FillValue");
    std::vector<Time> dates;
    for (const double value : values) {
        const std::optional<Time> date = dateOf(value * scale + offset);
        if (!date || value == fill)
            return {};
        dates.push_back(*date);
    }
    return dates;
}

} // namespace tellurion
