#pragma once

#include "core/io/load.h"
#include "core/scene/measurements.h"
#include "core/settings/camera_settings.h"
#include <functional>

namespace tellurion {

class Terrain;
struct Image;
struct Values;
struct Vectors;

/// The scene's date. It advances here, never while drawing.
struct Clock {
    Time now = builtInEpoch;
    double daysPerSecond = 10; ///< negative runs backwards
    bool isPlaying = false;

    bool operator==(const Clock &) const = default;
};

/// Stands for a session's linked file that is missing or has changed.
struct MissingData {
    QString checksum; ///< that it should have
};

/// The kinds of data. Data never changes, so copies of a scene share it.
using Data = std::variant<MissingData, std::shared_ptr<const Terrain>,
                          std::shared_ptr<const Bodies>, std::shared_ptr<const Values>,
                          std::shared_ptr<const Image>, std::shared_ptr<const Vectors>>;

/// The steps of heights or values that change with the date.
struct TimeAxis {
    std::vector<Time> dates; ///< rising; two or more
    /// Each step gives the lowest and highest of all steps as its own, so that colours and the
    /// camera hold still. Safe from any thread. Throws Error or Cancelled.
    std::function<Data(int step, Task &)> read;

    int nearestStep(Time time) const;
};

/// One piece of data that an opened file gave.
struct Dataset {
    int id = 0; ///< unique in its scene, and never 0
    QString name;
    Data data;
    FileRequest source = {};
    QStringList files = {}; ///< that it was read from
    std::vector<Assumption> assumptions = {};
    Settings settings = {}; ///< layer.*
    QString stamp = {};     ///< of its files when they were read, as stampOfFiles gives it

    std::shared_ptr<const TimeAxis> timeAxis = {}; ///< null unless it follows the clock
    int step = 0;                                  ///< of that axis, which `data` is

    /// Null if the data is of another kind.
    template<typename Kind>
    std::shared_ptr<const Kind> as() const
    {
        const auto *held = std::get_if<std::shared_ptr<const Kind>>(&data);
        return held ? *held : nullptr;
    }
    std::shared_ptr<const Terrain> terrain() const { return as<Terrain>(); }
    std::shared_ptr<const Bodies> bodies() const { return as<Bodies>(); }
    /// Whether it lies on terrains: values, an image or vectors.
    bool isDraped() const { return as<Values>() || as<Image>() || as<Vectors>(); }
    /// "terrain", "bodies", "values", "image", "vectors" or "missing".
    QString kind() const;
    bool isMissing() const { return std::holds_alternative<MissingData>(data); }
};

/// One thing that a view draws.
struct Layer {
    /// The solar system, with the bodies of every dataset.
    static constexpr int solarSystem = 0;

    int dataset = solarSystem;
    bool isVisible = true;

    bool operator==(const Layer &) const = default;
};

/// A camera part of the way from another one.
struct Flight {
    Camera from;
    double fraction = 0;

    bool operator==(const Flight &) const = default;
};

/// A camera and a list of layers.
struct View {
    std::vector<Layer> layers;
    Camera camera;
    Settings settings; ///< view.*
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
    Camera camera;
    Time time;

    bool operator==(const Viewpoint &) const = default;
};

/// All that the user sees and a session stores. A plain value, and cheap to copy.
struct Scene {
    /// The built-in solar system and no more.
    Scene();

    std::vector<Dataset> datasets;
    std::array<View, ViewCount> views;
    Settings settings; ///< those of Scope::Scene
    Clock clock;
    std::vector<Viewpoint> viewpoints;
    Measurements measurements;

    /// Null if there is none.
    const Dataset *dataset(int id) const;
    /// The bodies of every dataset that has some, in order. They key a SolarSystem.
    std::vector<std::shared_ptr<const Bodies>> catalogues() const;
    /// Whether a view has anything of its own kind to show.
    bool hasContent(int view) const;

    /// The datasets of a view's visible layers, from the bottom up.
    std::vector<const Dataset *> shownIn(int view) const;
    /// The dates of every time axis, rising.
    std::vector<Time> stepDates() const;
    /// Gives each dataset with a time axis its step nearest the clock. May wait for a file. Throws
    /// Error or Cancelled.
    void followClock(Task &task);

    /// Gives the dataset an id, and a layer in each view that can show it. Returns the id.
    int add(Dataset dataset);
    void remove(int id);

    /// The scene's settings with the view's own and its camera's.
    Settings settingsOf(int view) const;
    /// Sets a camera.* or view.* setting on `view`, and any other on the scene. Throws UsageError.
    void set(int view, const QString &key, const QString &value);
    void apply(int view, const Settings &changes);
};

} // namespace tellurion
