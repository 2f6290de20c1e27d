#pragma once

#include "backends/engines/analysis/difference.h"
#include "backends/engines/analysis/sun_hours.h"
#include "backends/engines/analysis/viewshed.h"
#include "core/base/limits.h"
#include "core/measure/derivative.h"
#include "core/measure/grid_windows.h"
#include "core/measure/point_reading.h"
#include "core/measure/profile.h"
#include "core/orbits/time.h"
#include "operations/grid_sink.h"
#include "operations/report.h"

/// Measurements of a terrain at full resolution. Those with a grid give it to a sink, which may be
/// null. Each request checks its own ranges, also without its terrains, and throws UsageError.
namespace tellurion {

Report reportOf(const PointReading &reading, const Terrain &terrain);
Report reportOf(const std::vector<ProfileSample> &profile,
                const std::vector<ProfileCompanion> &companions = {});

struct DifferenceRequest {
    static constexpr Limits leastChangeLimits{"min-change", 0, 1e8};

    std::shared_ptr<const Terrain> terrain;
    std::vector<std::shared_ptr<const Terrain>> others;
    std::optional<MapRegion> region = {};
    double leastChangeMetres = 0;
    ChangeOutlines outlines = {};

    void check() const { leastChangeLimits.check(leastChangeMetres); }
    bool operator==(const DifferenceRequest &) const = default;
};

/// The grids are "difference", or "difference_1", "difference_2" and so on for several others.
std::vector<Difference> measure(const DifferenceRequest &request, const Analysis &analysis,
                                GridSink *sink);
/// With the outlines that it was measured inside, "features" has the figures of each.
Report reportOf(const Difference &difference, const Vectors *inside = nullptr);
/// other,feature,name and each feature's figures, with the others and the features numbered from 1.
QByteArray featuresCsv(const std::vector<Difference> &differences, const Vectors &inside);

struct ViewshedRequest {
    static constexpr Limits eyeLimits{"observer-height", 0, 1e8};
    static constexpr Limits targetLimits{"target-height", 0, 1e8};
    static constexpr Limits radiusLimits{"radius", 1e-6, 1e8};
    static constexpr Limits refractionLimits{"refraction", -1, 1};

    std::shared_ptr<const Terrain> terrain;
    Observer observer;

    void check() const;
    bool operator==(const ViewshedRequest &) const = default;
};

/// The grid is "visible". Of a terrain over 8192² it holds only the cells that were examined.
/// `kept` is that of an earlier call on the same terrain and device, if the caller has one.
ViewshedSummary measure(const ViewshedRequest &request, const Analysis &analysis, GridSink *sink,
                        Viewshed *kept = nullptr);
Report reportOf(const ViewshedSummary &viewshed);

struct SunHoursRequest {
    std::shared_ptr<const Terrain> terrain;
    Time day;
    std::optional<MapRegion> region = {};
    std::vector<std::shared_ptr<const Terrain>> far = {}; ///< as in operations/visibility.h

    bool operator==(const SunHoursRequest &) const = default;
};

struct SunHours : SunHoursSummary {
    Time noon;
};

/// The grid is "sun_hours".
SunHours measure(const SunHoursRequest &request, const Analysis &analysis, GridSink *sink);
Report reportOf(const SunHours &hours);

struct DeriveRequest {
    std::shared_ptr<const Terrain> terrain;
    Derivative derivative = Derivative::Slope;
    std::optional<MapRegion> region = {};
    std::vector<std::shared_ptr<const Terrain>> far = {}; ///< that hide the sky too

    bool operator==(const DeriveRequest &) const = default;
};

/// The grid is "slope" or "aspect" in degrees, "hillshade" from 1 to 255, or "sky_view" from 0
/// to 1.
ValueSummary measure(const DeriveRequest &request, const Analysis &analysis, GridSink *sink);
Report reportOf(const ValueSummary &summary);

} // namespace tellurion
