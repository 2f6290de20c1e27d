#pragma once

#include "core/orbits/body_index.h"
#include "core/orbits/time.h"
#include "operations/grid_sink.h"

/// What the ground hides, on the curved body and without refraction. `far` are coarser terrains
/// round the first, which count wherever no finer one has a height. Beyond them all, the ground is
/// the body's surface at their lowest height.
namespace tellurion {

struct Bodies;

class SolarSystem;

/// Throws Error if there is no such body, or the terrain lies on it.
BodyIndex bodyInSkyOf(const Terrain &terrain, const SolarSystem &system, const QString &query);

struct HorizonRequest {
    std::shared_ptr<const Terrain> terrain;
    std::vector<std::shared_ptr<const Terrain>> far = {};
    MapPoint point = {};
    double observerHeightMetres = 2;

    bool operator==(const HorizonRequest &) const = default;
};

struct Skyline {
    /// At even steps of azimuth from 0, clockwise from the true north; on a terrain with no CRS,
    /// from the map's.
    std::vector<double> altitudesDegrees;
    double eyeMetres = 0; ///< above the datum

    double azimuthDegrees(std::size_t index) const
    {
        return 360.0 * double(index) / double(altitudesDegrees.size());
    }
    /// Interpolated.
    double altitudeAt(double azimuthDegrees) const;
};

/// Every quarter of a degree. Some tenths of a second on the CPU. Throws Error where the terrain
/// has no height.
Skyline measure(const HorizonRequest &request, const Analysis &analysis);
/// The skyline's altitudes at exactly these azimuths, in degrees.
std::vector<double> skylineAt(const HorizonRequest &request,
                              std::span<const double> azimuthsDegrees, const Analysis &analysis);

struct VisibilityRequest {
    static constexpr std::size_t mostDates = 1000000;

    std::shared_ptr<const Terrain> terrain;
    std::vector<std::shared_ptr<const Terrain>> far = {};
    QString body = "Sun";
    TimeSpan span = {}; ///< both ends count, and they may be one instant
    double stepDays = 1.0 / 24;
    double observerHeightMetres = 2;
    std::optional<MapRegion> region = {}; ///< of a map
    /// Where a small body is looked for. If null, in the sample.
    std::shared_ptr<const Bodies> bodies = {};

    /// Throws UsageError.
    void check() const;
    std::vector<Time> dates() const;
    bool operator==(const VisibilityRequest &) const = default;
};

/// When a body's centre is seen from one place.
struct SiteVisibility {
    struct Moment {
        Time time;
        double azimuthDegrees = 0;
        double altitudeDegrees = 0;
        double skylineDegrees = 0; ///< at that azimuth

        bool isVisible() const { return altitudeDegrees > skylineDegrees; }
    };

    QString body;
    std::vector<Moment> moments;
    double visibleFraction = 0; ///< of the dates
    /// The longest run of dates at which it is hidden. Each counts for one step.
    double longestHiddenHours = 0;
    std::optional<Time> longestHiddenFrom;
};

SiteVisibility measureAt(const VisibilityRequest &request, MapPoint point,
                         const Analysis &analysis);

/// The same from every cell.
struct VisibilityMap {
    QString body;
    std::size_t dates = 0;
    ValueSummary visibleFraction;
    ValueSummary longestHiddenHours;
};

/// The grids are "visible_fraction" and "longest_hidden_hours". `sink` may be null.
VisibilityMap measure(const VisibilityRequest &request, const Analysis &analysis, GridSink *sink);

} // namespace tellurion
