#pragma once

#include "core/measure/grid_windows.h"
#include "core/measure/observer.h"
#include "core/measure/profile.h"
#include "core/orbits/time.h"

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

/// What is measured in a scene: the questions, never the answers. Places are in the measured
/// terrain's own coordinates, and terrains are named by their dataset ids.
struct Measurements {
    /// The grid of results that colours the terrain.
    enum class Map { None, Difference, Viewshed, SunHours };

    int terrain = 0; ///< 0 stands for the first that the terrain view shows
    Map map = Map::None;
    std::optional<ProfileLine> profile;
    std::optional<MapRegion> region; ///< of differences and hours of sun

    std::vector<int> others; ///< compared with the terrain
    int shownOther = 0;      ///< the one whose differences are the map; else the first
    double leastChangeMetres = 0;
    Observer observer;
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

QJsonObject toJson(const Measurements &measurements);
/// What is absent or makes no sense takes its default.
Measurements measurementsFromJson(const QJsonObject &json);

} // namespace tellurion
