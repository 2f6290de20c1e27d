#pragma once

#include "app/invocation.h"
#include "operations/report.h"

namespace tellurion {

/// Each key and its value on a line, or with --json an object.
void printReport(const Invocation &invocation, const Report &report);

/// A header and one row, of the numbers alone.
QByteArray numbersAsCsv(const Report &report);

} // namespace tellurion
