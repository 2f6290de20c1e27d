#pragma once

#include "core/io/grids/variable.h"
#include "core/orbits/time.h"

namespace tellurion {

/// The date of a number on an axis with CF's "UNIT since DATE" and calendar, or in bare years. A
/// date of a model's calendar becomes the Gregorian one of the same name. Empty for other units.
std::optional<Time> cfDate(double value, const QString &units, const QString &calendar);

/// The dates of a coordinate variable. None unless it is a time axis that rises.
std::vector<Time> readDates(const Variable &axis);

} // namespace tellurion
