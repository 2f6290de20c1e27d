#pragma once

#include "app/invocation.h"
#include "core/measure/grid_windows.h"

#include <QJsonObject>

/// What the modes of `tellurion measure` share. Wrong usage throws UsageError.
namespace tellurion {

/// X,Y
MapPoint pointArgument(const Invocation &invocation, const QString &flag);
/// X,Y:X,Y. Empty if the flag is absent.
std::optional<MapRegion> pointPairArgument(const Invocation &invocation, const QString &flag);
Time requiredTime(const Invocation &invocation);

/// FILE, the one operand.
const Operand &measuredFile(const Invocation &invocation);
/// The value of `flag`, or empty. It must have one of `suffixes`, and must not name an input.
QString outputArgument(const Invocation &invocation, const QString &flag,
                       const QStringList &suffixes);

/// Throws Error unless the file holds exactly one terrain.
std::shared_ptr<const Terrain> openTerrain(const Operand &file, Task &task);

/// Named results, in the order in which they are printed. A number that is not finite is null.
using Results = std::vector<std::pair<QString, QJsonValue>>;
QJsonValue orNull(std::optional<double> value);
QJsonObject toJsonObject(const Results &results);
/// Each key and its value on a line, or with --json an object.
void printResults(const Invocation &invocation, const Results &results);

} // namespace tellurion
