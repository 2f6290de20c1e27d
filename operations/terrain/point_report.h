#pragma once

#include "core/measure/point_reading.h"
#include "operations/run.h"

namespace tellurion {

Report reportOf(const PointReading &reading, bool isInDegrees);
/// As one row of a table, or as JSON. The path may be empty.
void writeFigures(const QString &path, const Report &figures, Run &run);

} // namespace tellurion
