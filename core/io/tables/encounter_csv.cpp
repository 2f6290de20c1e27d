#include "core/io/tables/encounter_csv.h"

#include "core/base/atomic_file.h"
#include "core/io/tables/impact_writer.h"
#include "core/orbits/constants.h"
#include "core/orbits/solar_system.h"
#include "core/text/csv.h"
#include "core/text/fixed_point.h"
#include "core/text/numbers.h"
#include "core/text/text_input.h"

#include <QByteArrayList>
#include <QFile>
#include <map>
#include <tbb/parallel_for.h>

namespace tellurion {
namespace {

void appendApproach(std::string &line, const SolarSystem &system, const Approach &approach)
{
    appendCsvCell(line, system.nameOf(approach.body).toStdString());
    appendCsvCell(line += ',', system.nameOf(approach.with).toStdString());
    appendFixed(line += ',', approach.time.julianDate(), 8);
    (line += ',') += approach.time.toUtcText(3).toStdString();
    appendFixed(line += ',', approach.distanceAu * kilometresPerAu, 3);
    appendFixed(line += ',', approach.speedAuPerDay * kilometresPerAu / Time::secondsPerDay, 6);
    line += approach.isImpact ? ",1" : ",0";
    if (const std::optional<BPlanePoint> point = bPlanePointOf(system.ephemeris(), approach)) {
        appendFixed(line += ',', point->vInfinityKmPerSecond, 6);
        appendFixed(line += ',', point->xiKm, 3);
        appendFixed(line += ',', point->zetaKm, 3);
    } else {
        line += ",,,";
    }
    if (approach.isImpact) {
        const Entry entry = entryOf(system.ephemeris(), approach);
        (line += ',') += entry.time.toUtcText(3).toStdString();
        appendEntryCells(line, entry);
    } else {
        line += ",,,,,,,";
    }
    line += '\n';
}

} // namespace

QByteArray encounterCsv(const SolarSystem &system, std::span<const Approach> approaches)
{
    constexpr std::size_t blockSize = 1024;
    std::vector<std::string> blocks((approaches.size() + blockSize - 1) / blockSize);
    tbb::parallel_for(std::size_t(0), blocks.size(), [&](std::size_t block) {
        const std::size_t end = std::min((block + 1) * blockSize, approaches.size());
        for (std::size_t row = block * blockSize; row < end; ++row)
            appendApproach(blocks[block], system, approaches[row]);
    });
    QByteArray text = "body,with,jd_tdb,utc,distance_km,speed_km_s,impact,v_infinity_km_s,xi_km,"
                      "zeta_km,entry_utc,latitude_deg,longitude_deg,height_km,entry_speed_km_s,"
                      "entry_angle_deg,heading_deg\n";
    for (const std::string &block : blocks)
        text.append(block.data(), qsizetype(block.size()));
    return text;
}

bool isEncounterTable(const QString &path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) && file.read(64).startsWith("body,with,jd_tdb,utc,");
}

void joinEncounterTables(const QStringList &paths, const QString &outputPath, Task &task)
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
