#pragma once

#include "core/orbits/approach.h"

#include <QStringList>
#include <span>

namespace tellurion {

class SolarSystem;

/// A whole file with the columns body, with, jd_tdb, utc, distance_km, speed_km_s and impact.
QByteArray encounterCsv(const SolarSystem &system, std::span<const Approach> approaches);

class Task;

bool isEncounterTable(const QString &path);

/// Joins such files into one, in the order of their dates. Throws Error.
void joinEncounterTables(const QStringList &paths, const QString &outputPath, Task &task);

} // namespace tellurion
