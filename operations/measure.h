#pragma once

#include "backends/engines/analysis/difference.h"
#include "backends/engines/analysis/sun_hours.h"
#include "backends/engines/analysis/viewshed.h"
#include "core/measure/derivative.h"
#include "core/orbits/time.h"
#include "operations/grid_sink.h"

/// Measurements of a terrain at full resolution, for callers that hold their data. Each gives its
/// grid to a sink, which may be null. Their operations in terrain/ check the ranges.
namespace tellurion {

struct DifferenceRequest {
    std::shared_ptr<const Terrain> terrain;
    std::vector<std::shared_ptr<const Terrain>> others;
    std::optional<MapRegion> region = {};
    double leastChangeMetres = 0;
    ChangeOutlines outlines = {};
};

/// The grids are "difference", or "difference_1", "difference_2" and so on for several others.
std::vector<Difference> measure(const DifferenceRequest &request, const Analysis &analysis,
                                GridSink *sink);

struct ViewshedRequest {
    std::shared_ptr<const Terrain> terrain;
    Observer observer;
};

/// The grid is "visible". Of a terrain over 8192² it holds only the cells that were examined.
/// `kept` is that of an earlier call on the same terrain and device, if the caller has one.
ViewshedSummary measure(const ViewshedRequest &request, const Analysis &analysis, GridSink *sink,
                        Viewshed *kept = nullptr);

struct SunHoursRequest {
    std::shared_ptr<const Terrain> terrain;
    Time day;
    std::optional<MapRegion> region = {};
    std::vector<std::shared_ptr<const Terrain>> far = {}; ///< as in operations/visibility.h
};

struct SunHours : SunHoursSummary {
    Time noon;
};

/// The grid is "sun_hours".
SunHours measure(const SunHoursRequest &request, const Analysis &analysis, GridSink *sink);

struct DeriveRequest {
    std::shared_ptr<const Terrain> terrain;
    Derivative derivative = Derivative::Slope;
    std::optional<MapRegion> region = {};
    std::vector<std::shared_ptr<const Terrain>> far = {}; ///< that hide the sky too
};

/// The grid is "slope" or "aspect" in degrees, "hillshade" from 1 to 255, or "sky_view" from 0
/// to 1.
ValueSummary measure(const DeriveRequest &request, const Analysis &analysis, GridSink *sink);

} // namespace tellurion
