#pragma once

#include "core/orbits/sgp4_terms.h"

#include <array>
#include <optional>

namespace tellurion {

/// A satellite's mean elements, as a TLE or an OMM gives them. They mean something only to SGP4.
struct ElementSet {
    double epochDaysTt = 0;  ///< from J2000
    double epochDaysUtc = 0; ///< the same instant, from 2000-01-01T12:00Z in days of the calendar
    double turnsPerDay = 0;
    double eccentricity = 0;
    double inclinationDegrees = 0;
    double nodeDegrees = 0;
    double perigeeDegrees = 0;
    double anomalyDegrees = 0;
    double bStar = 0; ///< drag, per Earth radius

    bool operator==(const ElementSet &) const = default;
};

/// All that SGP4 derives from an element set before it is given a date.
struct Sgp4Terms {
    /// The mean motion must be positive, and the eccentricity from 0 to under 1.
    explicit Sgp4Terms(const ElementSet &set);

    std::array<double, Sgp4TermCount> common{};
    std::optional<std::array<double, Sgp4DeepTermCount>> deep;
};

/// Greenwich mean sidereal time of 1982, in radians: from TEME's x axis to the prime meridian.
double siderealAngleAt(double daysUt);

} // namespace tellurion
