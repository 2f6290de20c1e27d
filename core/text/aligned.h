#pragma once

#include <QStringList>

namespace tellurion {

/// Rows of cells as lines, in columns that are as wide as they need to be.
QString aligned(const QList<QStringList> &rows);

} // namespace tellurion
