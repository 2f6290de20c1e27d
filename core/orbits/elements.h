#pragma once

#include "core/orbits/bodies.h"

namespace tellurion {

/// An ellipse, parabola or hyperbola, and a place on it. Angles are in radians, on the same axes as
/// the state: published elements are ecliptic, so convert with frames.h. Every `gm` here is that of
/// the centre plus the body's own, in au³/day².
struct Elements {
    double perihelionAu = 1; ///< q, above 0
    double eccentricity = 0;
    double inclination = 0;
    double node = 0; ///< longitude of the ascending node
    double argumentOfPerihelion = 0;
    double daysSincePerihelion = 0; ///< the epoch minus the time of perihelion

    /// Negative for a hyperbola, infinite for a parabola.
    double semiMajorAxisAu() const { return perihelionAu / (1 - eccentricity); }
    /// Radians a day; 0 for a parabola.
    double meanMotion(double gm) const;
    /// From 0 to 2π on an ellipse, signed on a hyperbola, 0 on a parabola.
    double meanAnomaly(double gm) const;
    /// Sets daysSincePerihelion, once q and e are set. A parabola has no mean anomaly.
    void setMeanAnomaly(double radians, double gm);
};

/// Elements that describe no orbit, such as q ≤ 0, give a state that is not finite.
State stateFromElements(const Elements &elements, double gm);

/// On an ellipse the perihelion is the nearest in time. An orbit in the reference plane has its
/// node at 0.
Elements elementsFromState(const State &state, double gm);

/// The state after `days` of two-body motion, on any conic.
State keplerDrift(const State &state, double gm, double days);

} // namespace tellurion
