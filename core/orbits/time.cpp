#include "core/orbits/time.h"

#include <QLocale>

#include <QRegularExpression>
#include <QStringList>

#include <erfa.h>
#include <erfam.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

namespace tellurion {
namespace {

/// ERFA's series has 800 terms, and a survey has a million dates. A line between its values at
/// whole days is within 0.1 µs.
double tdbMinusTtSeconds(double daysFromJ2000)
{
    constexpr std::size_t keptDays = 4096;
    thread_local std::vector<std::pair<double, double>> kept(keptDays, {NAN, 0});
    if (!std::isfinite(daysFromJ2000))
        return NAN;
    const auto at = [](double day) {
        auto &[keptDay, seconds] = kept[std::size_t(std::fmod(std::abs(day), keptDays))];
        if (std::exchange(keptDay, day) != day)
            seconds = eraDtdb(Time::j2000JulianDate, day, 0, 0, 0, 0);
        return seconds;
    };
    const double day = std::floor(daysFromJ2000);
    return std::lerp(at(day), at(day + 1), daysFromJ2000 - day);
}

/// What ΔT, or TT - UT1, adds to the TT - TAI that ERFA has before UTC began. From Morrison,
/// Stephenson, Hohenkerk and Zawilski (2021), within 3 s; before 1500 it grows as their parabola.
double earlyLagDays(Time::SplitJulianDate tai)
{
    constexpr std::array secondsByDecade{
        292.3, 273.0, 253.6, 234.3, 215.2, 196.3, 177.8, 159.7, 142.2, 125.3, 109.1, 93.8,
        79.5,  66.3,  54.4,  44.0,  35.0,  27.6,  21.6,  17.2,  14.1,  12.4,  12.1,  13.0,
        14.7,  16.9,  19.0,  20.7,  21.4,  20.8,  18.4,  15.7,  16.5,  10.8,  7.6,   9.3,
        9.0,   2.4,   -3.2,  -3.9,  -2.0,  11.1,  21.6,  24.4,  24.4,  28.9,  33.127};
    constexpr double utcBegan = 2436934.5 + 0.943 / Time::secondsPerDay;
    const double years = ((tai.first - utcBegan) + tai.second) / Time::daysPerYear;
    if (!(years < 0))
        return 0;
    const double decade = double(secondsByDecade.size() - 1) + years / 10;
    const auto parabola = [](double decades) {
        return 0.325 * (decades - 32.5) * (decades - 32.5);
    };
    const auto below = std::size_t(std::clamp(decade, 0.0, double(secondsByDecade.size() - 2)));
    const double seconds =
        decade < 0
            ? secondsByDecade[0] + parabola(decade) - parabola(0)
            : std::lerp(secondsByDecade[below], secondsByDecade[below + 1], decade - double(below));
    return (seconds - ERFA_TTMTAI) / Time::secondsPerDay;
}

std::optional<Time> parseIsoUtc(const QString &text)
{
    // QDateTime knows no leap second and stops at milliseconds.
    static const QRegularExpression iso(
        R"(^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d)(?::(\d\d)(?::(\d\d(?:\.\d+)?))?)?)"
        R"((?:Z|([+-])(\d\d)(?::?(\d\d))?)?)?$)",
        QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = iso.match(text);
    if (!match.hasMatch())
        return {};
    const auto field = [&](int index) { return match.captured(index).toInt(); };
    Time::SplitJulianDate utc;
    const int status = eraDtf2d("UTC", field(1), field(2), field(3), field(4), field(5),
                                match.captured(6).toDouble(), &utc.first, &utc.second);
    constexpr int pastEndOfDay = 2;
    if (status < 0 || status >= pastEndOfDay)
        return {};
    utc.second -= (match.captured(7) == "-" ? -1 : 1) * (field(8) * 60 + field(9)) / 1440.0;
    return Time::fromUtc(utc);
}

} // namespace

Time Time::fromUtc(SplitJulianDate utc)
{
    SplitJulianDate tai = utc;
    eraUtctai(utc.first, utc.second, &tai.first, &tai.second);
    return fromTai({tai.first, tai.second + earlyLagDays(tai)});
}

Time Time::fromTai(SplitJulianDate tai)
{
    SplitJulianDate tt;
    eraTaitt(tai.first, tai.second, &tt.first, &tt.second);
    const double daysTt = (tt.first - j2000JulianDate) + tt.second;
    return fromDays(daysTt + tdbMinusTtSeconds(daysTt) / secondsPerDay);
}

QString Time::toExactText() const
{
    for (const QString &text : {toUtcText().remove("T00:00:00Z"), toUtcText(3)}) {
        if (parse(text) == *this)
            return text;
    }
    return (m_days < 0 ? "J2000" : "J2000+")
           + QString::number(m_days, 'g', QLocale::FloatingPointShortest);
}

std::optional<Time> Time::parse(const QString &text)
{
    const QString trimmed = text.trimmed();
    const qsizetype prefix = trimmed.startsWith("MJD", Qt::CaseInsensitive)  ? 3
                             : trimmed.startsWith("JD", Qt::CaseInsensitive) ? 2
                                                                             : 0;
    bool isNumber = false;
    if (trimmed.startsWith("J2000+") || trimmed.startsWith("J2000-")) {
        const double count = trimmed.mid(5).toDouble(&isNumber);
        return isNumber && std::isfinite(count) ? std::optional(Time(count)) : std::nullopt;
    }
    const double days = trimmed.mid(prefix).toDouble(&isNumber);
    // A bare number is a Julian date only where it cannot be a year, an MJD or 20260101.
    if (isNumber && std::isfinite(days) && (prefix > 0 || (days > 1e6 && days < 4e6)))
        return prefix == 3 ? fromJulianDate(2400000.5).plusDays(days) : fromJulianDate(days);
    const qsizetype month = QString("jan feb mar apr may jun jul aug sep oct nov dec")
                                .split(' ')
                                .indexOf(trimmed.mid(5, 3).toLower());
    return parseIsoUtc(
        month < 0 ? trimmed
                  : QString(trimmed).replace(5, 3, QString::asprintf("%02d", int(month) + 1)));
}

std::optional<double> parseStepDays(const QString &text)
{
    constexpr std::array perDay{86400.0, 1440.0, 24.0, 1.0};
    const qsizetype unit = text.isEmpty() ? -1 : QString("smhd").indexOf(text.back());
    bool isNumber = false;
    const double number = text.chopped(unit < 0 ? 0 : 1).toDouble(&isNumber);
    return isNumber && std::isfinite(number) ? std::optional(number / (unit < 0 ? 1 : perDay[unit]))
                                             : std::nullopt;
}

Time::SplitJulianDate Time::tt() const
{
    return {j2000JulianDate, m_days - tdbMinusTtSeconds(m_days) / secondsPerDay};
}

Time::SplitJulianDate Time::utc() const
{
    const SplitJulianDate terrestrial = tt();
    SplitJulianDate tai;
    SplitJulianDate utc;
    eraTttai(terrestrial.first, terrestrial.second, &tai.first, &tai.second);
    tai.second -= earlyLagDays({tai.first, tai.second - earlyLagDays(tai)});
    return eraTaiutc(tai.first, tai.second, &utc.first, &utc.second) < 0 ? tai : utc;
}

QString Time::toUtcText(int decimals) const
{
    const SplitJulianDate date = utc();
    int year = 0;
    int month = 0;
    int day = 0;
    std::array<int, 4> clock{};
    if (eraD2dtf("UTC", decimals, date.first, date.second, &year, &month, &day, clock.data()) < 0)
        return "JD" + QString::number(julianDate(), 'f', 5);
    QString text = QString::asprintf("%04d-%02d-%02dT%02d:%02d:%02d", year, month, day, clock[0],
                                     clock[1], clock[2]);
    if (decimals > 0)
        text += QString(".%1").arg(clock[3], decimals, 10, QChar('0'));
    return text + 'Z';
}

} // namespace tellurion
