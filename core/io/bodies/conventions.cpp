#include "core/io/bodies/conventions.h"

#include "core/orbits/built_in_bodies.h"
#include "core/orbits/elements.h"
#include "core/orbits/frames.h"
#include "core/orbits/massive_system.h"

#include <QDate>
#include <QtMath>
#include <erfa.h>

#include <glm/geometric.hpp>

namespace tellurion {

std::optional<double> factorToAuAndDays(const QString &unit, StateQuantity quantity)
{
    static const QRegularExpression decoration("per|[^a-z]");
    static const QRegularExpression parts(
        "^(au|astronomicalunits?|km|kilomet(?:er|re)s?|m|met(?:er|re)s?)"
        "(d|days?|s|sec|seconds?|yr|years?)?$");
    if (unit.trimmed().isEmpty())
        return 1;
    // A factor, as in "1e6 km" or "1000 km", is no decoration.
    static const QRegularExpression factor(R"(^\W*\d|\d\d)");
    if (unit.contains(factor))
        return {};
    const auto match = parts.match(unit.toLower().remove(decoration));
    const QString length = match.captured(1);
    const QString time = match.captured(2);
    if (!match.hasMatch() || time.isEmpty() != (quantity == StateQuantity::Position))
        return {};
    const double au = length[0] == 'a' ? 1 : (length[0] == 'k' ? 1 : 1e-3) / kilometresPerAu;
    if (quantity == StateQuantity::Position)
        return au;
    const double perDay = time[0] == 'd'   ? 1
                          : time[0] == 's' ? Time::secondsPerDay
                                           : 1 / Time::daysPerYear;
    return quantity == StateQuantity::Velocity ? au * perDay : au * au * au * perDay * perDay;
}

std::optional<bool> isEclipticFrame(const QString &frame)
{
    static const QStringList equatorial{"icrf", "icrs", "equatorial", "j2000", "eme2000"};
    static const QStringList ecliptic{"ecliptic", "eclipj2000", "ecliptic j2000"};
    if (equatorial.contains(frame.simplified(), Qt::CaseInsensitive))
        return false;
    if (ecliptic.contains(frame.simplified(), Qt::CaseInsensitive))
        return true;
    return {};
}

QString problemOfSpeed(const State &state)
{
    const double speed = glm::length(state.velocity);
    return speed < lightSpeedAuPerDay
               ? QString()
               : QString("the speed is %1 au/day, which is faster than light").arg(speed);
}

bool isDynamicalTime(const QString &scale)
{
    return QStringList{"TDB", "TDT", "TT", "ET"}.contains(scale, Qt::CaseInsensitive);
}

Time timeOfModifiedDate(double modifiedJulianDate)
{
    return Time::fromJulianDate(2400000.5).plusDays(modifiedJulianDate);
}

std::optional<Time> timeOfCalendarDate(int year, int month, double dayTdb)
{
    if (year < -4712 || month < 1 || month > 12 || dayTdb < 0 || dayTdb >= 33)
        return {};
    // Years start in March here, so that the leap day is the last.
    const int years = year + 4800 - (month <= 2 ? 1 : 0);
    const int months = (month + 9) % 12;
    const bool isGregorian = std::tuple(year, month, dayTdb) >= std::tuple(1582, 10, 15.0);
    const int dayNumber = (153 * months + 2) / 5 + 365 * years + years / 4
                          - (isGregorian ? years / 100 - years / 400 + 32045 : 32083);
    return Time::fromJulianDate(dayNumber - 0.5).plusDays(dayTdb);
}

std::optional<Time::SplitJulianDate> dateOfCcsdsMatch(const QRegularExpressionMatch &match,
                                                      bool isUtc)
{
    const auto field = [&](int index) { return match.captured(index).toInt(); };
    const QDate date = field(4) > 0 ? QDate(field(1), 1, 1).addDays(field(4) - 1)
                                    : QDate(field(1), field(2), field(3));
    if (!date.isValid() || date.year() != field(1))
        return {};
    constexpr int pastEndOfDay = 2;
    Time::SplitJulianDate jd;
    const int status =
        eraDtf2d(isUtc ? "UTC" : "TT", date.year(), date.month(), date.day(), field(5), field(6),
                 match.captured(7).replace(',', '.').toDouble(), &jd.first, &jd.second);
    return status >= 0 && status < pastEndOfDay ? std::optional(jd) : std::nullopt;
}

ElementsFrame ElementsFrame::about(const QString &center, bool isEcliptic, Bodies &bodies)
{
    static const std::vector<Body> massive = builtInBodies(true);
    const std::uint16_t index = bodies.centerIndex(center);
    return {index, gmOfCenter(massive, findCenter(massive, bodies.centerNames[index])), isEcliptic};
}

QString placeOnOrbit(Body &body, const CatalogElements &given, const ElementsFrame &frame)
{
    // Near e = 1, a and the mean anomaly are printed with too few digits; q and tp are not.
    const bool isNearParabolic = given.eccentricity > 0.9;
    Elements elements;
    elements.eccentricity = given.eccentricity;
    if (given.eccentricity < 0)
        return "the eccentricity is negative";
    if (std::abs(given.inclination) > 180)
        return "the inclination is over 180 degrees";
    if (given.perihelionAu && (isNearParabolic || !given.semiMajorAxisAu))
        elements.perihelionAu = *given.perihelionAu;
    else if (given.semiMajorAxisAu)
        elements.perihelionAu = *given.semiMajorAxisAu * (1 - given.eccentricity);
    else
        return "there is neither a semi-major axis nor a perihelion distance";
    if (elements.perihelionAu <= 0)
        return "the elements give a perihelion distance that is not above 0";
    elements.inclination = qDegreesToRadians(given.inclination);
    elements.node = qDegreesToRadians(given.node);
    elements.argumentOfPerihelion = qDegreesToRadians(given.argumentOfPerihelion);

    const bool hasAnomaly = given.meanAnomaly && given.epoch && given.eccentricity != 1;
    if (given.perihelionTime && (isNearParabolic || !hasAnomaly)) {
        body.epoch = given.epoch.value_or(*given.perihelionTime);
        elements.daysSincePerihelion = body.epoch.daysSince(*given.perihelionTime);
    } else if (hasAnomaly) {
        body.epoch = *given.epoch;
        elements.setMeanAnomaly(qDegreesToRadians(*given.meanAnomaly), frame.gm);
    } else {
        return "there is neither a mean anomaly with an epoch nor a time of perihelion";
    }
    body.state = stateFromElements(elements, frame.gm);
    if (frame.isEcliptic)
        body.state = eclipticToIcrf(body.state);
    body.center = frame.center;
    return isFiniteState(body.state) ? QString() : "the elements describe no orbit";
}

void setMagnitudes(Body &body, const Magnitudes &given)
{
    constexpr double usualK1 = 10;
    body.isComet |= given.m1 && !given.h;
    const bool hasCometsLaw = body.isComet && given.m1;
    body.absoluteMagnitude = float((hasCometsLaw ? given.m1 : given.h).value_or(NAN));
    body.magnitudeSlope = float(hasCometsLaw   ? given.k1.value_or(usualK1)
                                : body.isComet ? NAN
                                               : given.g.value_or(NAN));
}

NonGravitational forceFrom(bool isComet,
                           const std::function<std::optional<double>(std::size_t)> &valueOf)
{
    NonGravitational force =
        isComet ? NonGravitational{} : NonGravitational{.alpha = 1, .r0Au = 1, .m = 2, .k = 0};
    for (std::size_t i = 0; i < NonGravitational::members.size(); ++i)
        force.*NonGravitational::members[i] =
            valueOf(i).value_or(force.*NonGravitational::members[i]);
    return force;
}

} // namespace tellurion
