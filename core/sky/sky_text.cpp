#include "core/sky/sky_text.h"

#include "core/sky/circumstances.h"
#include "core/text/numbers.h"

#include <QRegularExpression>

#include <cmath>

namespace tellurion {
namespace {

/// All three parts are needed: a spreadsheet cuts 12:34:56.7 down to 34:56.7.
std::optional<double> parseAngle(QString text, bool isInHours)
{
    static const QRegularExpression sexagesimal(
        R"(^([+-]?) ?(\d{1,3}) ?([:hd° ]) ?([0-5]?\d) ?[:m'′’ ] ?([0-5]?\d(?:[.,]\d+)?) ?(?:[s"″”]|'')?$)");
    text = text.simplified().replace(u'−', '-');
    if (const std::optional<double> degrees = parseNumber(text.toStdString()))
        return degrees;
    const QRegularExpressionMatch match = sexagesimal.match(text);
    const QString unit = match.captured(3);
    if (!match.hasMatch() || (unit == "h" && !isInHours))
        return {};
    const double size = match.captured(2).toInt() + match.captured(4).toInt() / 60.0
                        + match.captured(5).replace(',', '.').toDouble() / 3600;
    return (match.captured(1) == "-" ? -size : size)
           * (isInHours && unit != "d" && unit != "°" ? 15 : 1);
}

QString sexagesimalText(double size, int decimals, int turn)
{
    const qint64 perSecond = std::llround(std::pow(10, decimals));
    const qint64 ticks = std::llround(size * 3600 * double(perSecond));
    const qint64 minutes = ticks / perSecond / 60;
    return QString::asprintf("%02d %02d %0*.*f", int(minutes / 60 % turn), int(minutes % 60),
                             decimals > 0 ? decimals + 3 : 2, decimals,
                             double(ticks % (60 * perSecond)) / double(perSecond));
}

} // namespace

std::optional<double> parseRightAscension(const QString &text)
{
    const std::optional<double> degrees = parseAngle(text, true);
    // Some logs run from -180 to 180.
    return degrees && *degrees >= -180 && *degrees <= 360 ? degrees : std::nullopt;
}

std::optional<double> parseDeclination(const QString &text)
{
    const std::optional<double> degrees = parseAngle(text, false);
    return degrees && std::abs(*degrees) <= 90 ? degrees : std::nullopt;
}

QString rightAscensionText(double degrees, int decimals)
{
    return sexagesimalText((degrees < 0 ? degrees + 360 : degrees) / 15, decimals, 24);
}

QString declinationText(double degrees, int decimals)
{
    return (degrees < 0 ? '-' : '+') + sexagesimalText(std::abs(degrees), decimals, 360);
}

QStringList figureTitles()
{
    return {"RA (h m s)", "Dec (° ′ ″)", "dRA (″/h)", "dDec (″/h)", "Az (°)",   "Alt (°)",
            "Mag",        "Δ (au)",      "r (au)",    "Elong (°)",  "Phase (°)"};
}

QStringList figureTexts(const SkyFigures &seen)
{
    const auto fixed = [](double number, int decimals) {
        return std::isfinite(number) ? QString::number(number, 'f', decimals) : QString("-");
    };
    return {rightAscensionText(seen.raDegrees), declinationText(seen.decDegrees),
            fixed(seen.raArcsecPerHour, 2),     fixed(seen.decArcsecPerHour, 2),
            fixed(seen.azimuthDegrees, 2),      fixed(seen.altitudeDegrees, 2),
            fixed(seen.magnitude, 2),           fixed(seen.distanceAu, 6),
            fixed(seen.sunDistanceAu, 4),       fixed(seen.elongationDegrees, 1),
            fixed(seen.phaseDegrees, 1)};
}

QStringList circumstanceTitles(bool hasEllipse)
{
    const QStringList titles{"Sunlit", "Moon (°)", "σ max (″)", "σ min (″)", "σ PA (°)"};
    return hasEllipse ? titles : titles.first(2);
}

QStringList circumstanceTexts(const Circumstances &circumstances, bool hasEllipse)
{
    const auto text = [](double number, char format, int digits) {
        return std::isfinite(number) ? QString::number(number, format, digits) : QString("-");
    };
    const QStringList texts{circumstances.isSunlit > 0 ? "yes" : "no",
                            text(circumstances.moonSeparationDegrees, 'f', 1),
                            text(circumstances.sigmaMajorArcsec, 'g', 4),
                            text(circumstances.sigmaMinorArcsec, 'g', 4),
                            text(circumstances.sigmaAngleDegrees, 'f', 1)};
    return hasEllipse ? texts : texts.first(2);
}

} // namespace tellurion
