#pragma once

#include "core/orbits/ephemeris.h"
#include "core/sky/eclipse.h"
#include "core/sky/place_types.h"

#include <cmath>
#include <optional>
#include <vector>

namespace tellurion {

/// What an ephemeris says of a body beside its SkyFigures. What is unknown is NaN.
struct Circumstances {
    double isSunlit = NAN;              ///< 1 if over half of the Sun's disc shines on it, else 0
    double moonSeparationDegrees = NAN; ///< apparent, from the Moon's centre
    double sigmaMajorArcsec = NAN;      ///< the semi-axes of its 1σ ellipse
    double sigmaMinorArcsec = NAN;
    double sigmaAngleDegrees = NAN; ///< of the major axis, east of ICRF north, from 0 to 180
};

/// An orbit's uncertainty at one date. It is empty if that is unknown.
struct Spread {
    /// Barycentric states, so many σ to each side of the nominal one.
    struct Axis {
        State below;
        State above;
        double sigmas = 1;
    };
    std::vector<Axis> axes; ///< independent of each other
};

/// The Sun, the Moon and the planets for one observer at one instant. Safe from any thread.
class Surroundings {
public:
    /// The ephemeris may have to integrate first.
    Surroundings(const Ephemeris &ephemeris, Time time, const SkyObserver &observer);

    /// Sets all but the ellipse, for a body that this observer sees so.
    void describe(const SkyFigures &seen, Circumstances &found) const;
    /// Whether over half of the Sun's disc shines on what is seen in this ICRF direction.
    bool isSunlit(const glm::dvec3 &direction, double distanceAu) const;

private:
    struct Caster {
        State state;
        double radiusAu = 0;
    };

    SkyObserver m_observer;
    Ball m_sun;
    std::vector<Caster> m_casters;
    std::optional<glm::dvec3> m_toMoon;
};

/// Sets the ellipse, unless `spread` is empty. The observer is at the spread's date.
void setEllipse(Circumstances &circumstances, const Spread &spread, const SkyObserver &observer);

} // namespace tellurion
