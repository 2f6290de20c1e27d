#include "core/io/reading/date_column.h"

#include <QRegularExpression>

namespace tellurion {

std::optional<DateColumn> DateColumn::find(const TableHeader &header, const QStringList &aliases,
                                           const TextInput &input, Scale unstated)
{
    static const QRegularExpression knownWords(R"(m?jd|tdb|tdt|tt|et|tai|utc|days?|d|[\W_])");
    const std::optional<TableHeader::Quantity> found = header.findQuantity(aliases);
    if (!found)
        return {};
    const QString &name = header.names[qsizetype(found->column)];
    if (!QString(found->unit).remove(knownWords).isEmpty())
        input.fail(QString("the unit \"%1\" of column %2 is unknown. Dates are JD or MJD, in TDB, "
                           "TT, TAI or UTC.")
                       .arg(found->unit, name));
    const auto says = [text = name + ' ' + found->unit](const char *pattern) {
        return text.contains(QRegularExpression(pattern));
    };
    return DateColumn{found->column, says("jd") ? std::optional(says("mjd")) : std::nullopt,
                      says("utc")                    ? Scale::Utc
                      : says("tai")                  ? Scale::Tai
                      : says("td[bt]|(_| |jd)[te]t") ? Scale::Tdb
                                                     : unstated};
}

Time DateColumn::timeOf(double date, bool mayBeModified) const
{
    const Time::SplitJulianDate split = isModified.value_or(mayBeModified)
                                            ? Time::SplitJulianDate{2400000.5, date}
                                            : Time::SplitJulianDate{date, 0};
    if (scale == Scale::Tdb)
        return Time::fromJulianDate(split.first).plusDays(split.second);
    return scale == Scale::Tai ? Time::fromTai(split) : Time::fromUtc(split);
}

} // namespace tellurion
