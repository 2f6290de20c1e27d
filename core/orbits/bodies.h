#pragma once

#include "core/orbits/time.h"

#include <QString>

#include <glm/vec3.hpp>

#include <cstdint>
#include <limits>
#include <map>
#include <vector>

namespace tellurion {

/// Position in au and velocity in au/day, on ICRF axes.
struct State {
    glm::dvec3 position{};
    glm::dvec3 velocity{};
};

/// Marsden's non-gravitational acceleration: (a1 radial + a2 transverse + a3 normal) g(r), with
/// g(r) = alpha (r/r0)^-m (1 + (r/r0)^n)^-k. The defaults are those of water ice.
struct NonGravitational {
    double a1 = 0; ///< au/day², like a2 and a3
    double a2 = 0;
    double a3 = 0;
    double alpha = 0.1112620426;
    double r0Au = 2.808;
    double m = 2.15;
    double n = 5.093;
    double k = 4.6142;
};

/// One row of a file: a state at its own epoch, about its own centre.
struct Body {
    /// As the file gives it, with packed designations unpacked: "(99942) Apophis",
    /// "99942 Apophis (2004 MN4)", "1P/Halley", "2004 MN4", "Earth". May be empty.
    QString name;
    State state;
    Time epoch;
    double gm = 0; ///< au³/day²; 0 is massless
    float absoluteMagnitude = std::numeric_limits<float>::quiet_NaN();
    std::uint16_t center = 0; ///< index into Bodies::centers
    bool isComet = false;
};

/// What files give, before the bodies join the built-in system.
struct Bodies {
    static constexpr std::uint16_t barycenter = 0;
    static constexpr std::uint16_t sun = 1;

    std::vector<Body> rows;
    /// Names of the origins that rows refer to. A reader appends any other: "Earth".
    std::vector<QString> centers{"barycenter", "Sun"};
    std::map<std::size_t, NonGravitational> nonGravitational; ///< by row
    bool isSynthetic = false;
};

} // namespace tellurion
