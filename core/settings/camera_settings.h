#pragma once

#include "core/settings/setting_keys.h"

namespace tellurion {

/// The camera.* settings of one view, which say what each member means.
struct Camera {
    CameraTarget target;
    CameraMode mode = CameraMode::Orbit;
    double azimuthDegrees = 180;
    std::optional<double> elevationDegrees = {};
    double zoom = 1;
    double fieldOfViewDegrees = 40;
    glm::dvec3 offsetMetres{0};
    double eyeHeightMetres = 2;
    std::optional<QString> turnsWith = {};
    std::optional<double> distanceKm = {};
    CameraTarget place = {}; ///< empty, or a longitude and latitude

    std::optional<Points> extent = {};

    static Camera of(const Settings &settings);
    /// Each number is clamped to its setting's range.
    Settings settings() const;
    Camera clamped() const { return of(settings()); }

    bool operator==(const Camera &) const = default;
};

} // namespace tellurion
