#include "core/io/encounter_csv.h"

#include "core/base/atomic_file.h"
#include "core/io/text/csv.h"
#include "core/io/text/numbers.h"
#include "core/io/text/text_input.h"
#include "core/orbits/constants.h"
#include "core/orbits/solar_system.h"

#include <QByteArrayList>
#include <QFile>
#include <map>

namespace tellurion {

QByteArray encounterCsv(const SolarSystem &system, std::span<const Approach> approaches)
{
    QByteArray text = "body,with,jd_tdb,utc,distance_km,speed_km_s,impact\n";
    for (const Approach &approach : approaches) {
        const QByteArrayList cells{
            csvCell(system.nameOf(approach.body)),
            csvCell(system.nameOf(approach.with)),
            QByteArray::number(approach.time.julianDate(), 'f', 8),
            approach.time.toUtcText(3).toLatin1(),
            QByteArray::number(approach.distanceAu * kilometresPerAu, 'f', 3),
            QByteArray::number(approach.speedAuPerDay * kilometresPerAu / Time::secondsPerDay, 'f',
                               6),
            approach.isImpact ? "1" : "0"};
        text += cells.join(',') + '\n';
    }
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
