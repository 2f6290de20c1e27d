#pragma once

#include "core/io/grids/variable.h"
#include "core/orbits/time.h"

namespace tellurion {

/// Turns the numbers of an axis with CF's "UNIT since DATE" and calendar, or in bare years, into
/// dates. A date of a model's calendar becomes the Gregorian one of the same name. It gives none
/// for other units.
std::function<std::optional<Time>(double)> cfDates(const QString &units, const QString &calendar);

/// The dates of a coordinate variable, in its own order. None unless each of its values is one.
std::vector<Time> readDates(const Variable &axis);

} // namespace tellurion
