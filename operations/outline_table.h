#pragma once

#include "core/geodata/vectors.h"
#include "core/table/table.h"

#include <memory>

namespace tellurion {

/// Outlines with the numbers of a table as further attributes. The table has at most one row for
/// each `feature`, which counts from 1.
std::shared_ptr<const Vectors> withFigures(const Vectors &outlines, const Table &table);

inline bool isGeoJsonName(const QString &path)
{
    return path.endsWith(".geojson", Qt::CaseInsensitive);
}

} // namespace tellurion
