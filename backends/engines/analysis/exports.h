#pragma once

#include "backends/engines/analysis/difference.h"
#include "backends/engines/analysis/sun_hours.h"
#include "backends/engines/analysis/viewshed.h"

/// Each analysis with its grid written to `path`, HDF5 or GeoTIFF; an empty path writes nothing.
/// The grid is the terrain's own, or the part of it in `region`.
namespace tellurion {

/// The file has "difference", or "difference_1", "difference_2" and so on for several terrains.
std::vector<Difference> exportDifferences(const Analysis &analysis, const Terrain &base,
                                          std::span<const std::shared_ptr<const Terrain>> others,
                                          const std::optional<MapRegion> &region,
                                          double leastChangeMetres, const QString &path);

/// The file has "visible". Of a terrain over 8192² it holds only the cells that were examined.
ViewshedSummary exportViewshed(const Analysis &analysis, std::shared_ptr<const Terrain> terrain,
                               const Observer &observer, const QString &path);

/// The file has "sun_hours".
SunHoursSummary exportSunHours(const Analysis &analysis, const Terrain &terrain,
                               const std::optional<MapRegion> &region, const SolarDay &day,
                               const QString &path);

} // namespace tellurion
