#pragma once

#include "core/io/bodies/row_log.h"
#include "core/orbits/sgp4_setup.h"

#include <QString>

#include <vector>

namespace tellurion {

class TextInput;

struct ElementRecord {
    QString name;   ///< may be empty
    int number = 0; ///< NORAD's, or 0
    Time::SplitJulianDate epochUtc;
    ElementSet elements; ///< but for its epoch
};

/// Collects the element sets of one file, and accounts for those that cannot be read.
class ElementLog {
public:
    /// `placeWord` is what a place counts in messages.
    ElementLog(const TextInput &input, bool isStrict, const char *placeWord = "line")
        : m_rows(logOf(input, isStrict, placeWord))
    {
    }

    RowLog &rows() { return m_rows; }
    /// Elements that are no orbit are skipped as RowLog does.
    void add(ElementRecord record, std::size_t place);
    /// Of several sets for one satellite the latest comes first, so a system takes that one.
    Bodies finish();

private:
    static RowLog logOf(const TextInput &input, bool isStrict, const char *placeWord);

    RowLog m_rows;
};

/// From "25544", or "A0001" for 100001. Empty if it is neither.
std::optional<int> parseCatalogueNumber(const QString &text);

/// Throws Error for SGP4-XP, whose elements look like SGP4's and are not.
void refuseOtherTheory(const QString &ephemerisType);

/// Day 1.0 is the first midnight of the year. Throws Error for a day that the year lacks.
Time::SplitJulianDate dateOfYearDay(int year, double day);

} // namespace tellurion
