#pragma once

#include "core/io/load.h"
#include "core/scene/measurements.h"
#include "core/scene/settings.h"

namespace tellurion {

class Terrain;

/// The scene's date. It advances here, never while drawing.
struct Clock {
    Time now = builtInEpoch;
    double daysPerSecond = 10; ///< negative runs backwards
    bool isPlaying = false;

    bool operator==(const Clock &) const = default;
};

/// What one opened file gave: a terrain or bodies. The data never changes, so copies share it.
struct Dataset {
    int id = 0; ///< unique in its scene, and never 0
    QString name;
    FileRequest source;
    std::vector<Assumption> assumptions = {};
    std::shared_ptr<const Terrain> terrain = {};
    std::shared_ptr<const Bodies> bodies = {};
    /// Set only while a session's linked file is missing or has changed, and so gave no data.
    QString awaitedChecksum = {};
};

/// One thing that a view draws.
struct Layer {
    enum class Kind {
        Terrain,
        Orbits ///< the solar system, with the bodies of every dataset
    };

    Kind kind = Kind::Terrain;
    int dataset = 0; ///< of a terrain
    bool isVisible = true;

    bool operator==(const Layer &) const = default;
};

/// A camera part of the way from another one.
struct Flight {
    Settings from; ///< camera.* settings
    double fraction = 0;

    bool operator==(const Flight &) const = default;
};

/// A camera and a list of layers.
struct View {
    std::vector<Layer> layers;
    Settings settings; ///< camera.* and view.*
    std::optional<Flight> flight;

    bool showsOrbits() const;
    bool operator==(const View &) const = default;
};

/// The two presets of a view, as indices into Scene::views.
enum ViewIndex : int { TerrainView, OrbitView, ViewCount };

/// "terrain" or "orbits".
QString viewName(int view);

/// A camera and a date that the user has saved.
struct Viewpoint {
    QString name;
    int view = TerrainView;
    Settings camera;
    Time time;

    bool operator==(const Viewpoint &) const = default;
};

/// All that the user sees and a session stores. A plain value, and cheap to copy.
struct Scene {
    /// The built-in solar system and no more.
    Scene();

    std::vector<Dataset> datasets;
    std::array<View, ViewCount> views;
    Settings settings; ///< all but camera.* and view.*
    Clock clock;
    std::vector<Viewpoint> viewpoints;
    Measurements measurements;

    /// Null if there is none.
    const Dataset *dataset(int id) const;
    /// The bodies of every dataset that has some, in order. They key a SolarSystem.
    std::vector<std::shared_ptr<const Bodies>> catalogues() const;
    /// Whether a view has anything of its own kind to show.
    bool hasContent(int view) const;

    /// Gives the dataset an id, and a layer in each view that can show it. Returns the id.
    int add(Dataset dataset);
    void remove(int id);

    /// The scene's settings with the view's own.
    Settings settingsOf(int view) const;
    /// Sets a camera.* or view.* setting on `view`, and any other on the scene. Throws UsageError.
    void set(int view, const QString &key, const QString &value);
    void apply(int view, const Settings &changes);
};

/// The camera.* part of a view's settings.
Settings cameraOf(const View &view);
/// Replaces it.
void setCamera(View &view, const Settings &camera);

} // namespace tellurion
