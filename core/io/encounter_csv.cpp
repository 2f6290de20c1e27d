#include "core/io/encounter_csv.h"

#include "core/io/text/csv.h"
#include "core/orbits/constants.h"
#include "core/orbits/solar_system.h"

#include <QByteArrayList>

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

} // namespace tellurion
