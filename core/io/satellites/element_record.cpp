#include "core/io/satellites/element_record.h"

#include "core/base/error.h"
#include "core/io/satellites/satellite_readers.h"
#include "core/orbits/satellite.h"

#include <QDate>

#include <algorithm>
#include <map>
#include <numeric>

namespace tellurion {

void addElementRecord(RowLog &log, ElementRecord record, std::size_t place)
{
    const Time::SplitJulianDate utc = record.epochUtc;
    record.elements.epochDaysUtc = (utc.first - Time::j2000JulianDate) + utc.second;
    record.elements.epochDaysTt = Time::fromUtc(utc).tt().second;
    if (record.name.isEmpty() && record.number != 0)
        record.name = QString("NORAD %1").arg(record.number);
    try {
        addSatellite(log.bodies(), record.name, record.number, record.elements);
    } catch (const Error &error) {
        log.skip(place, error.message());
    }
}

Bodies withLatestSetsFirst(Bodies read)
{
    std::vector<std::uint32_t> order(read.size());
    std::iota(order.begin(), order.end(), 0);
    std::map<int, std::size_t> firstRows;
    for (std::size_t row = 0; row < read.size(); ++row) {
        const int number = read.identities[row].number;
        const std::size_t first = firstRows.try_emplace(number, row).first->second;
        if (number != 0 && read.epochs[row] > read.epochs[order[first]])
            std::swap(order[first], order[row]);
    }
    if (std::ranges::is_sorted(order))
        return read;
    Bodies ordered;
    ordered.append(read, order);
    return ordered;
}

std::optional<int> parseCatalogueNumber(const QString &text)
{
    const qsizetype letter =
        text.size() == 5 ? QLatin1String("ABCDEFGHJKLMNPQRSTUVWXYZ").indexOf(text[0]) : -1;
    bool isWhole = false;
    const int number = text.mid(letter < 0 ? 0 : 1).toInt(&isWhole);
    if (!isWhole || number < 0)
        return {};
    return number + (letter < 0 ? 0 : 10'000 * int(10 + letter));
}

void refuseOtherTheory(const QString &ephemerisType)
{
    if (ephemerisType == "4")
        throw Error("its ephemeris type is 4, so these are elements of SGP4-XP and not of SGP4");
}

Time::SplitJulianDate dateOfYearDay(int year, double day)
{
    const QDate first(year, 1, 1);
    // Some catalogues count on into the next year's first day.
    if (!first.isValid() || day >= first.daysInYear() + 2)
        throw Error(QString("the epoch is on day %1 of %2").arg(int(day)).arg(year));
    return {double(first.toJulianDay()) - 1.5 + std::floor(day), day - std::floor(day)};
}

} // namespace tellurion
