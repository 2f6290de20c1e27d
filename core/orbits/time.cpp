#include "core/orbits/time.h"

#include <QRegularExpression>
#include <QStringList>

#include <erfa.h>

#include <array>
#include <cmath>

namespace tellurion {
namespace {

double tdbMinusTtSeconds(double daysFromJ2000)
{
    return eraDtdb(Time::j2000JulianDate, daysFromJ2000, 0, 0, 0, 0);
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

    Time::SplitJulianDate tai;
    Time::SplitJulianDate tt;
    eraUtctai(utc.first, utc.second, &tai.first, &tai.second);
    eraTaitt(tai.first, tai.second, &tt.first, &tt.second);
    const double daysTt = (tt.first - Time::j2000JulianDate) + tt.second;
    return Time::fromDays(daysTt + tdbMinusTtSeconds(daysTt) / Time::secondsPerDay);
}

} // namespace

std::optional<Time> Time::parse(const QString &text)
{
    const QString trimmed = text.trimmed();
    const qsizetype prefix = trimmed.startsWith("MJD", Qt::CaseInsensitive)  ? 3
                             : trimmed.startsWith("JD", Qt::CaseInsensitive) ? 2
                                                                             : 0;
    bool isNumber = false;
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
