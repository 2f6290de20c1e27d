#pragma once

#include "core/orbits/bodies.h"
#include "core/orbits/constants.h"

#include <QRegularExpression>

#include <functional>
#include <optional>

/// Units, frames, dates and elements as files of bodies give them.
namespace tellurion {

enum class StateQuantity { Position, Velocity, Gm };

/// The factor from a unit ("km", "km/s", "m s-1", "km^3/s^2") to au, au/day or au³/day². Empty text
/// gives 1. Empty if the unit is unknown.
std::optional<double> factorToAuAndDays(const QString &unit, StateQuantity quantity);

/// True for the J2000 ecliptic, false for ICRF, empty for any other frame.
std::optional<bool> isEclipticFrame(const QString &frame);

/// OrbFit, which ESA, NEODyS and the MPC use, gives A2 in this many au/day², and the area-to-mass
/// ratio in this many m²/kg.
inline constexpr double orbFitYarkovskyUnit = 1e-10;
inline constexpr double orbFitAreaToMassUnit = 1e-3;

/// Empty text, unless the body is faster than light, as where columns or units are mistaken.
QString problemOfSpeed(const State &state);

/// Whether a time scale is TDB or TT, which differ by under 2 ms and are read alike.
bool isDynamicalTime(const QString &scale);

Time timeOfModifiedDate(double modifiedJulianDate);

/// The calendar is Julian before 15 October 1582, and year 0 is 1 BC. Empty for no such date.
std::optional<Time> timeOfCalendarDate(int year, int month, double dayTdb);
/// From the groups year, month, day, day of the year, hour, minute and second. Empty if invalid.
std::optional<Time::SplitJulianDate> dateOfCcsdsMatch(const QRegularExpressionMatch &match,
                                                      bool isUtc);

/// What elements are about, and on which axes.
struct ElementsFrame {
    std::uint16_t center = Bodies::sun; ///< as Body has it
    double gm = sunGm;
    bool isEcliptic = true;

    /// About one of the built-in bodies, or the barycentre of them all. `bodies` gains the centre's
    /// name. Throws Error for any other centre.
    static ElementsFrame about(const QString &center, bool isEcliptic, Bodies &bodies);
};

/// Elements as catalogues print them, with angles in degrees. They need a or q, and the mean
/// anomaly with the epoch or else the time of perihelion.
struct CatalogElements {
    std::optional<double> semiMajorAxisAu;
    std::optional<double> perihelionAu;
    double eccentricity = 0;
    double inclination = 0;
    double node = 0;
    double argumentOfPerihelion = 0;
    std::optional<double> meanAnomaly;
    std::optional<Time> perihelionTime;
    std::optional<Time> epoch; ///< the time of perihelion if there is none
};

/// Sets the state, epoch and centre of `body`. Returns the problem, or empty text.
QString placeOnOrbit(Body &body, const CatalogElements &elements, const ElementsFrame &frame = {});

struct Magnitudes {
    std::optional<double> h, g;
    std::optional<double> m1, k1; ///< a comet's total magnitude: M1 + 5 log Δ + K1 log r
};

/// A comet's own law wins, with K1 = 10 where that is not given. A body with M1 and no H is a
/// comet.
void setMagnitudes(Body &body, const Magnitudes &given);

/// The force whose parameters `valueOf` gives, by their index in NonGravitational::names. Unless it
/// gives another law, an asteroid's falls off as 1/r², and a comet's as the sublimation of ice.
NonGravitational forceFrom(bool isComet,
                           const std::function<std::optional<double>(std::size_t)> &valueOf);

} // namespace tellurion
