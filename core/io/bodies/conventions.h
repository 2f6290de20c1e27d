#pragma once

#include "core/orbits/bodies.h"

#include <optional>

/// Units, frames, dates and elements as files of bodies give them.
namespace tellurion {

enum class Quantity { Position, Velocity, Gm };

/// The factor from a unit ("km", "km/s", "m s-1", "km^3/s^2") to au, au/day or au³/day². Empty text
/// gives 1. Empty if the unit is unknown.
std::optional<double> factorToAuAndDays(const QString &unit, Quantity quantity);

/// True for the J2000 ecliptic, false for ICRF, empty for any other frame.
std::optional<bool> isEclipticFrame(const QString &frame);

/// The calendar is Julian before 15 October 1582, and year 0 is 1 BC. Empty for no such date.
std::optional<Time> timeOfCalendarDate(int year, int month, double dayTdb);

/// Heliocentric J2000 ecliptic elements as catalogues print them, with angles in degrees. They need
/// a or q, and the mean anomaly with the epoch or else the time of perihelion.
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
QString placeOnOrbit(Body &body, const CatalogElements &elements);

/// Asteroids' A1, A2 and A3 fall off as 1/r²; comets' follow the sublimation of water ice.
NonGravitational nonGravitationalModel(bool isComet);

} // namespace tellurion
