#pragma once

#include "core/sky/impact.h"
#include "core/table/table.h"

namespace tellurion {

class SolarSystem;
class Task;

/// A row for each approach: its time, distance and speed, its point on the b-plane, and for an
/// impact its entry.
Table tableOf(const std::shared_ptr<const SolarSystem> &system,
              std::span<const Approach> approaches);

/// A row for each impact of a body's clones on one target.
Table tableOf(const std::shared_ptr<const SolarSystem> &system, BodyIndex body, BodyIndex with,
              std::span<const Impact> impacts);

bool isApproachTable(const QString &path);
/// Joins CSV files of approaches into one, in the order of their dates. Throws Error.
void joinApproachTables(const QStringList &paths, const QString &outputPath, Task &task);

} // namespace tellurion
