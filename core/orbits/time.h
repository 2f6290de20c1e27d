#pragma once

#include <QString>

#include <compare>
#include <optional>

namespace tellurion {

/// An instant, as TDB days from J2000. UTC and Julian dates exist only at the edges.
class Time {
public:
    static constexpr double j2000JulianDate = 2451545.0;
    static constexpr double secondsPerDay = 86400.0;
    static constexpr double daysPerYear = 365.25;

    /// A Julian date in two parts, as ERFA takes it.
    struct SplitJulianDate {
        double first = 0;
        double second = 0;
    };

    constexpr Time() = default;
    static constexpr Time fromDays(double daysTdb) { return Time(daysTdb); }
    static constexpr Time fromJulianDate(double jdTdb) { return Time(jdTdb - j2000JulianDate); }
    /// Reads an ISO 8601 date or date-time in UTC, Horizons' "2026-Mar-01 00:00", or in TDB
    /// "JD2461041.5", "2461041.5" or "MJD61041". "J2000+9496.5" counts days. Empty if it is none of
    /// these. Before 1960 UTC stands for UT1; after the last known leap second, no more are
    /// assumed.
    static std::optional<Time> parse(const QString &text);
    /// The inverse of utc().
    static Time fromUtc(SplitJulianDate utc);
    static Time fromTai(SplitJulianDate tai);

    constexpr double days() const { return m_days; }
    constexpr double julianDate() const { return m_days + j2000JulianDate; }
    /// The same instant in Terrestrial Time.
    SplitJulianDate tt() const;
    /// The same instant in UTC, as ERFA's quasi Julian date.
    SplitJulianDate utc() const;
    /// "2029-04-13T21:45:04Z", with `decimals` digits of the second.
    QString toUtcText(int decimals = 0) const;
    /// "2029-04-13", in UTC.
    QString toDateText() const { return toUtcText().section('T', 0, 0); }
    /// "2029-04-13 21:45:04", in UTC.
    QString toClockText() const { return toUtcText().replace('T', ' ').remove('Z'); }

    /// Text that parse() takes back to the bit: in UTC if that can be, else as days from J2000.
    QString toExactText() const;

    constexpr Time plusDays(double days) const { return Time(m_days + days); }
    constexpr double daysSince(Time earlier) const { return m_days - earlier.m_days; }
    constexpr auto operator<=>(const Time &) const = default;

private:
    constexpr explicit Time(double days) : m_days(days) {}

    double m_days = 0;
};

/// Reads a number of days, or a number with s, m, h or d after it.
std::optional<double> parseStepDays(const QString &text);

struct TimeSpan {
    Time first;
    Time last;

    bool holds(Time time) const { return time >= first && time <= last; }
    bool operator==(const TimeSpan &) const = default;
};

/// 2026-01-01 00:00 TDB: the epoch of the built-in solar system and of generated bodies.
inline constexpr Time builtInEpoch = Time::fromJulianDate(2461041.5);

} // namespace tellurion
