#pragma once

#include "core/measure/derivative.h"
#include "core/measure/grid_windows.h"
#include "core/measure/observer.h"
#include "core/measure/profile.h"
#include "core/orbits/time.h"

#include <memory>

class QJsonObject;

namespace tellurion {

struct Dataset;
struct Scene;

/// A search for the small bodies' close approaches to a massive one.
struct ApproachQuestion {
    Time from;
    Time to;
    QString with = "Earth";
    double withinAu = 0.05;

    bool operator==(const ApproachQuestion &) const = default;
};

/// When the Sun, and the Earth or from there the Moon, are seen from a mast.
struct SiteQuestion {
    std::optional<MapPoint> point;
    double heightMetres = 2;
    std::optional<TimeSpan> span; ///< 30 days from the clock's date until one is chosen
    double stepDays = 1.0 / 24;
    QString mappedBody = "Sun"; ///< whose visible fraction is the map

    bool operator==(const SiteQuestion &) const = default;
};

/// What is measured in a scene: the questions, never the answers. Places are in the measured
/// terrain's own coordinates, and terrains are named by their dataset ids.
struct Measurements {
    /// The grid of results that colours the terrain.
    enum class Map { None, Difference, Viewshed, SunHours, Visibility, Derived };

    int terrain = 0; ///< 0 stands for the first that the terrain view shows
    Map map = Map::None;
    std::optional<ProfileLine> profile;
    std::optional<MapRegion> region; ///< of every map but a viewshed

    std::vector<int> others; ///< compared with the terrain
    int shownOther = 0;      ///< the one whose differences are the map; else the first
    double leastChangeMetres = 0;
    int inside = 0;        ///< the vectors within whose outlines volumes are summed, or 0
    int stableOutside = 0; ///< those outside which the ground is stable; 0 stands for `inside`
    bool aligns = false;
    Observer observer;
    SiteQuestion site;
    Derivative derivative = Derivative::Slope;
    std::optional<Time> sunDay; ///< the clock's until one is chosen
    std::optional<ApproachQuestion> approaches;

    /// Measures another terrain. What was drawn on the old one goes; the figures typed in stay.
    void moveTo(int dataset);
    /// Drops whatever needs a dataset that is leaving the scene.
    void forget(int dataset);

    bool operator==(const Measurements &) const = default;
};

/// The terrain that a scene's measurements are about. Null if it has none.
const Dataset *measuredDataset(const Scene &scene);

/// The scene's terrains that can hide the sky from this one: the coarser ones on its body.
std::vector<std::shared_ptr<const Terrain>> terrainsAround(const Scene &scene,
                                                           const Terrain &terrain);
/// The site's dates, chosen or not.
TimeSpan siteSpanOf(const Scene &scene);

QJsonObject toJson(const Measurements &measurements);
/// What is absent or makes no sense takes its default.
Measurements measurementsFromJson(const QJsonObject &json);

} // namespace tellurion
