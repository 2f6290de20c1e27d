#pragma once

#include "core/orbits/solar_system.h"

namespace tellurion {

class Settings;

/// How small bodies are moved.
struct Integration {
    enum class Method {
        Auto,     ///< a multistep tier for quiet bodies and an adaptive one for the rest
        Adaptive, ///< the adaptive tier alone
        Adams,    ///< Adams-Bashforth-Moulton
        Kepler    ///< two-body motion about the Sun
    };

    Method method = Method::Auto;
    int order = 11;            ///< of Method::Adams
    double stepDays = 1.0 / 6; ///< of Method::Adams
    /// Scales the error limits of Auto and Adaptive. A reference run takes 1e-4.
    double tolerance = 1;

    bool operator==(const Integration &) const = default;
};

/// From orbits.integrator and orbits.step_days.
Integration integrationFrom(const Settings &settings);
/// From the other orbits.* settings.
SystemOptions systemOptionsFrom(const Settings &settings);

} // namespace tellurion
