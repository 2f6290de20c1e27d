#include "core/io/tables/approach_tables.h"

#include "core/base/atomic_file.h"
#include "core/orbits/constants.h"
#include "core/orbits/solar_system.h"
#include "core/text/csv.h"
#include "core/text/numbers.h"
#include "core/text/text_input.h"

#include <QByteArrayList>
#include <QFile>
#include <map>
#include <tbb/parallel_for.h>

namespace tellurion {
namespace {

/// Small bodies have the even numbers.
std::size_t numberOfBody(BodyIndex body)
{
    return body.isMassive() ? 2 * body.massive() + 1 : 2 * body.small();
}

Column::Texts namesIn(const std::shared_ptr<const SolarSystem> &system)
{
    return [system](std::size_t number) {
        return system
            ->nameOf(number % 2 ? BodyIndex::ofMassive(number / 2) : BodyIndex::ofSmall(number / 2))
            .toStdString();
    };
}

/// The rows have a member `entry`.
void addEntries(auto &columns, const QString &speedName)
{
    for (const auto &[name, decimals, member] :
         {std::tuple(QString("latitude_deg"), 6, &Entry::latitudeDegrees),
          {"longitude_deg", 6, &Entry::longitudeDegrees},
          {"height_km", 3, &Entry::heightKm},
          {speedName, 6, &Entry::speedKmPerSecond},
          {"entry_angle_deg", 4, &Entry::angleDegrees},
          {"heading_deg", 4, &Entry::headingDegrees}})
        columns.number(name, decimals, [figure = member](auto &row) { return row.entry.*figure; });
}

} // namespace

Table tableOf(const std::shared_ptr<const SolarSystem> &system,
              std::span<const Approach> approaches)
{
    struct Row : Approach, BPlanePoint {
        Entry entry;
    };
    const Ephemeris &ephemeris = system->ephemeris();
    std::vector<Row> rows(approaches.size());
    tbb::parallel_for(std::size_t(0), rows.size(), [&](std::size_t i) {
        const Approach &one = approaches[i];
        rows[i] = {one, bPlanePointOf(ephemeris, one).value_or(BPlanePoint{NAN, NAN, NAN}),
                   one.isImpact ? entryOf(ephemeris, one)
                                : Entry{Time::fromDays(NAN), NAN, NAN, NAN, NAN, NAN, NAN}};
    });
    Tabulate columns(rows);
    columns
        .text(
            "body", [](const Row &row) { return numberOfBody(row.body); }, namesIn(system))
        .text(
            "with", [](const Row &row) { return numberOfBody(row.with); }, namesIn(system))
        .dates(&Row::time)
        .number("distance_km", 3, [](const Row &row) { return row.distanceAu * kilometresPerAu; })
        .number("speed_km_s", 6,
                [](const Row &row) {
                    return row.speedAuPerDay * kilometresPerAu / Time::secondsPerDay;
                })
        .flag("impact", &Row::isImpact)
        .number("v_infinity_km_s", 6, &Row::vInfinityKmPerSecond)
        .number("xi_km", 3, &Row::xiKm)
        .number("zeta_km", 3, &Row::zetaKm)
        .utc("entry_utc", [](const Row &row) { return row.entry.time; });
    addEntries(columns, "entry_speed_km_s");
    return columns.table();
}

Table tableOf(const std::shared_ptr<const SolarSystem> &system, BodyIndex body, BodyIndex with,
              std::span<const Impact> impacts)
{
    Tabulate columns(impacts);
    columns
        .text(
            "body", [&](const Impact &) { return numberOfBody(body); }, namesIn(system))
        .whole("clone", &Impact::clone)
        .text(
            "with", [&](const Impact &) { return numberOfBody(with); }, namesIn(system))
        .dates([](const Impact &impact) { return impact.entry.time; });
    addEntries(columns, "speed_km_s");
    return columns.table();
}

bool isApproachTable(const QString &path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) && file.read(64).startsWith("body,with,jd_tdb,utc,");
}

void joinApproachTables(const QStringList &paths, const QString &outputPath, Task &task)
{
    QByteArray header;
    std::multimap<double, QByteArray> rowsByDate;
    for (const QString &path : paths) {
        TextInput input(path, task);
        readCsv(input, ',', 1, [&](std::span<const std::string> cells, std::size_t line) {
            QByteArrayList row;
            for (const std::string &cell : cells)
                row << (row.size() < 2 ? csvCell(toQString(withoutFormulaGuard(cell)))
                                       : QByteArray::fromStdString(cell));
            if (line == 1 && header.isEmpty())
                header = row.join(',');
            const std::optional<double> date =
                cells.size() > 2 ? parseNumber(cells[2]) : std::nullopt;
            if (line == 1 ? row.join(',') != header : !date)
                input.fail(line, "this is not a table of encounters like the first.");
            if (line > 1)
                rowsByDate.emplace(*date, row.join(','));
        });
    }
    for (const auto &[date, row] : rowsByDate)
        header += '\n' + row;
    writeFile(outputPath, header + '\n');
}

} // namespace tellurion
