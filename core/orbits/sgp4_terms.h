// The numbers that SGP4 derives from an element set, for the host and for kernels. Units are
// Earth radii, minutes and radians.
#pragma once

// WGS 72, which element sets are fitted with.
#define SGP4_RADIUS_KM 6378.135
#define SGP4_ROOT_GM 0.07436691613317342
#define SGP4_J2 0.001082616
#define SGP4_J3_OVER_J2 (-0.00000253881 / SGP4_J2)
#define SGP4_J4 (-0.00000165597)
#define SGP4_EARTH_RATE 4.37526908801129966e-3

// The mean motions and eccentricities of the Sun and the Moon.
#define SGP4_BODY_RATE(body) ((body) == 0 ? 1.19459e-5 : 1.5835218e-4)
#define SGP4_BODY_ECCENTRICITY(body) ((body) == 0 ? 0.01675 : 0.0549)

/// Of every satellite. Elements are mean ones at the epoch.
enum Sgp4Term {
    TermEpochDays, ///< TT from J2000
    TermAxis,
    TermEccentricity,
    TermInclination,
    TermNode,
    TermPerigee,
    TermAnomaly,
    TermNodeRate,
    TermPerigeeRate,
    TermAnomalyRate,
    TermNodeDrag, ///< of t²
    TermPerigeeDrag,
    TermAnomalyDrag,
    TermEta,
    TermDensityAtEpoch, ///< (1 + η cos M)³
    TermSineAtEpoch,    ///< sin M
    TermEccentricityDrag,
    TermEccentricitySwing,
    TermAxisDrag,                         ///< four, of t to t⁴
    TermLongitudeDrag = TermAxisDrag + 4, ///< four, of t² to t⁵
    Sgp4TermCount = TermLongitudeDrag + 4
};

/// What the Sun and the Moon change. The last two are free of 1 / sin i.
enum Sgp4Change {
    ChangeEccentricity,
    ChangeInclination,
    ChangeAnomaly,
    ChangePerigee, ///< δω + cos i δΩ
    ChangeNode,    ///< sin i δΩ
    Sgp4ChangeCount
};

enum Sgp4Harmonics { DailyHarmonics = 3, AllHarmonics = 13 };

/// Of a satellite in deep space, whose period is 225 minutes or more. Zeros change nothing.
enum Sgp4DeepTerm {
    DeepRates,                                         ///< of e, i, M, ω and Ω themselves
    DeepBodyAnomalies = DeepRates + Sgp4ChangeCount,   ///< the Sun's and the Moon's, at the epoch
    DeepWaves = DeepBodyAnomalies + 2,                 ///< [body][change][wave], of three waves
    DeepTurnsInADay = DeepWaves + 6 * Sgp4ChangeCount, ///< 1 or 2 in resonance, else 0
    DeepSiderealAngle,                                 ///< Greenwich's, at the epoch
    DeepLongitude,                                     ///< the resonant angle λ, at the epoch
    DeepLongitudeRate,
    DeepMeanMotion,
    DeepHarmonics, ///< their amplitudes in the rate of the mean motion
    Sgp4DeepTermCount = DeepHarmonics + (int)AllHarmonics
};

enum Sgp4Failure { Sgp4Fine, Sgp4NoEllipse, Sgp4Decayed, Sgp4TooFar };

/// What turns TEME into barycentric states at one date, in au and au/day.
typedef struct {
    double daysTt;  ///< from J2000
    double axes[9]; ///< TEME's x, y and z, each as long as the Earth's radius
    double earth[6];
} Sgp4Frame;
