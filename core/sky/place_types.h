// What core/sky/place.h takes and gives, on the host and in kernels.
#pragma once

/// Someone at one instant. States are barycentric, on ICRF axes, in au and au/day.
typedef struct {
    double state[6];
    double sun[6];
    double axes[9]; ///< east, north and up; NaN at a body's centre, which has no horizon
    double sunGm;
} SkyObserver;

/// From LawSun on, in the order of BuiltInIndex.
enum MagnitudeLaw {
    LawAsteroid,
    LawComet,
    LawSun,
    LawMercury,
    LawVenus,
    LawEarth,
    LawMoon,
    LawMars,
    LawJupiter,
    LawSaturn,
    LawUranus,
    LawNeptune,
    LawPluto
};

typedef struct {
    float absolute; ///< an asteroid's H or a comet's M1; NaN if it is unknown
    float slope;    ///< its G or K1
    int law;        ///< a MagnitudeLaw
} SkyBrightness;

/// A line of an ephemeris. What is unknown is NaN.
typedef struct {
    double raDegrees; ///< astrometric ICRF, like decDegrees and the rates
    double decDegrees;
    double raArcsecPerHour; ///< with cos Dec
    double decArcsecPerHour;
    double azimuthDegrees; ///< apparent and without refraction, like altitudeDegrees
    double altitudeDegrees;
    double magnitude;
    double distanceAu;    ///< that the light has come
    double sunDistanceAu; ///< when the light left
    double elongationDegrees;
    double phaseDegrees;
} SkyFigures;
