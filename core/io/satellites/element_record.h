#pragma once

#include "core/io/bodies/row_log.h"
#include "core/orbits/sgp4_setup.h"

#include <QString>

namespace tellurion {

struct ElementRecord {
    QString name;   ///< may be empty
    int number = 0; ///< NORAD's, or 0
    Time::SplitJulianDate epochUtc;
    ElementSet elements; ///< but for its epoch
};

/// Elements that are no orbit are skipped, as the row `place`.
void addElementRecord(RowLog &log, ElementRecord record, std::size_t place);

/// From "25544", or "A0001" for 100001. Empty if it is neither.
std::optional<int> parseCatalogueNumber(const QString &text);

/// Throws Error for SGP4-XP, whose elements look like SGP4's and are not.
void refuseOtherTheory(const QString &ephemerisType);

/// Day 1.0 is the first midnight of the year. Throws Error for a day that the year lacks.
Time::SplitJulianDate dateOfYearDay(int year, double day);

} // namespace tellurion
