#pragma once

#include "core/settings/camera_settings.h"

namespace tellurion {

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

/// Whether a view has the solar system among its layers.
enum class ViewKind { Terrain, Orbits };

/// In place of a view's id: all that show orbits.
inline constexpr int everyOrbitView = -1;

/// A camera and a list of layers.
struct View {
    int id = 0;
    QString name;
    std::vector<Layer> layers = {}; ///< from the bottom up
    Camera camera = {};
    Settings settings = {}; ///< view.*
    std::optional<Flight> flight = {};
    bool isOpen = true;    ///< in the window
    bool isLinked = false; ///< its camera moves with those of the other linked views of its kind

    ViewKind kind() const;
    bool showsOrbits() const;
    bool shows(int dataset) const;
    bool operator==(const View &) const = default;
};

/// A camera and a date that the user has saved.
struct Viewpoint {
    QString name;
    int view = 0;
    Camera camera;
    Time time;
    double travelSeconds = 3; ///< in a film, from the one before
    double holdSeconds = 0;

    bool operator==(const Viewpoint &) const = default;
};

} // namespace tellurion
