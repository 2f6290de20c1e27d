#pragma once

#include "core/scene/dataset.h"
#include "core/scene/view.h"

namespace tellurion {

/// The scene's date. It advances here, never while drawing.
struct Clock {
    Time now = builtInEpoch;
    double daysPerSecond = 10; ///< negative runs backwards
    bool isPlaying = false;

    bool operator==(const Clock &) const = default;
};

/// All that the user sees and a session stores. A plain value, and cheap to copy.
struct Scene {
    /// The ids of the views that a new scene has.
    static constexpr int firstTerrainView = 0;
    static constexpr int firstOrbitView = 1;

    /// The built-in solar system and no more.
    Scene();

    std::vector<Dataset> datasets;
    std::vector<View> views; ///< at least one of each kind
    Settings settings;       ///< those of Scope::Scene
    Clock clock;
    std::vector<Viewpoint> viewpoints;
    /// No id is given twice, even after an undo. It is no part of what makes scenes equal.
    struct LastIds {
        int dataset = 0;
        int view = firstOrbitView;

        bool operator==(const LastIds &) const { return true; }
    } lastIds;

    /// Null if there is none.
    const Dataset *dataset(int id) const;
    Dataset *dataset(int id)
    {
        return const_cast<Dataset *>(std::as_const(*this).dataset(id));
    } // NOLINT
    const Dataset *findDataset(const QString &name) const;
    /// `stem`, or if a dataset has that name "stem 2", and so on.
    QString unusedName(const QString &stem) const;
    /// Throws UsageError, with the names that there are.
    Dataset &datasetNamed(const QString &name);
    /// Whether a dataset is, or is made from, another.
    bool dependsOn(int id, int input) const;
    /// The terrain that a dataset is, or was measured on. May be null.
    const Dataset *groundOf(int id) const;
    /// The scene's terrains that can hide the sky from this one: the coarser ones on its body.
    std::vector<const Dataset *> terrainsAround(const Terrain &terrain) const;

    bool hasView(int id) const { return std::ranges::count(views, id, &View::id) > 0; }
    const View &view(int id) const;
    View &view(int id) { return const_cast<View &>(std::as_const(*this).view(id)); } // NOLINT
    /// `preferred` if it is of that kind; else the first, and an open one before the others.
    const View &viewOf(ViewKind kind, std::optional<int> preferred = {}) const;
    /// Adds a copy of a view, and returns its id.
    int splitView(int id);
    /// The last of its kind stays, closed.
    void closeView(int id);

    /// The bodies of every dataset that has some, in order. They key a SolarSystem.
    std::vector<std::shared_ptr<const Bodies>> catalogues() const;
    /// Whether views of a kind have anything of their own to show.
    bool hasContent(ViewKind kind) const;
    bool hasTerrain() const;

    /// The datasets of a view's visible layers, from the bottom up.
    std::vector<const Dataset *> shownIn(int view) const;
    /// The dates of every time axis, rising.
    std::vector<Time> stepDates() const;
    /// Gives each dataset with a time axis its step nearest the clock. May wait for a file. Throws
    /// Error or Cancelled.
    void followClock(Task &task);

    /// Gives the dataset an id, and a layer in each view that can show it. Returns the id.
    int add(Dataset dataset);
    /// Recipes lose it as an input.
    void remove(int id);
    /// Settings that name it follow.
    void rename(int id, const QString &name);

    /// The scene's settings with the view's own and its camera's.
    Settings settingsOf(int view) const;
    /// Sets a camera.* or view.* setting on `view`, and any other on the scene. Throws UsageError.
    void set(int view, const QString &key, const QString &value);
    void apply(int view, const Settings &changes);
    /// Gives the camera of a linked view to the others.
    void followCamera(int view);

    bool operator==(const Scene &) const = default;
};

} // namespace tellurion
