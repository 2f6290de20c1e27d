#pragma once

#include "core/orbits/time.h"
#include "core/text/table_header.h"

namespace tellurion {

/// A column of Julian dates, as its title and its unit describe them: "jd_tdb", "epoch (MJD UTC)".
struct DateColumn {
    /// TT is read as TDB, which is within 2 ms of it.
    enum class Scale { Tdb, Tai, Utc };

    std::size_t column = 0;
    std::optional<bool> isModified; ///< empty unless it says JD or MJD
    Scale scale = Scale::Tdb;

    /// The first that the table has of these. Throws Error for a unit that is no Julian date on a
    /// known scale.
    static std::optional<DateColumn> find(const TableHeader &header, const QStringList &aliases,
                                          const TextInput &input, Scale unstated = Scale::Tdb);

    /// `mayBeModified` decides where the column does not.
    Time timeOf(double date, bool mayBeModified = false) const;
};

} // namespace tellurion
