// What sorts and describes a small body's orbit. Kernels read this header too.
#pragma once

/// By heliocentric osculating elements.
enum OrbitClass {
    ClassNearEarth,   ///< q under 1.3 au
    ClassMarsCrosser, ///< q under 1.666 au, a under 3.2 au
    ClassMainBelt,    ///< a under 3.7 au
    ClassHilda,       ///< a under 4.6 au
    ClassTrojan,      ///< a under 5.5 au, e under 0.3
    ClassCentaur,     ///< a under 30.1 au
    ClassTransNeptunian,
    ClassComet, ///< a comet by its file, or any body on an open orbit
    OrbitClassCount
};

enum BodyQuantity {
    QuantitySemiMajorAxis, ///< au; negative on a hyperbola
    QuantityEccentricity,
    QuantityInclination, ///< degrees from the ecliptic
    QuantityMagnitude,   ///< absolute; NaN if unknown
    BodyQuantityCount
};
