#pragma once

#include "core/orbits/approach.h"

#include <QStringList>
#include <span>

namespace tellurion {

class SolarSystem;

/// A whole file, with a row for each approach: its time, distance and speed, its point on the
/// b-plane, and for an impact its entry.
QByteArray encounterCsv(const SolarSystem &system, std::span<const Approach> approaches);

class Task;

bool isEncounterTable(const QString &path);

/// Joins such files into one, in the order of their dates. Throws Error.
void joinEncounterTables(const QStringList &paths, const QString &outputPath, Task &task);

} // namespace tellurion
