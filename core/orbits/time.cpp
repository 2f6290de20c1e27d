#include "core/orbits/time.h"

#include <QRegularExpression>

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
    if (!trimmed.startsWith("JD", Qt::CaseInsensitive))
        return parseIsoUtc(trimmed);
    bool isNumber = false;
    const double julianDate = trimmed.mid(2).toDouble(&isNumber);
    if (!isNumber || !std::isfinite(julianDate))
        return {};
    return fromJulianDate(julianDate);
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
