// Where a body is seen, and how bright. In the language of kernels: they include it, and so does
// core/sky/sky.cpp.
// Asteroids' magnitudes are by Bowell et al. (1989), and the planets' by Mallama and Hilton (2018).
#pragma once

#include "core/sky/place_types.h"

CONSTANT double lightDaysPerAu = 0.005775518331436995;
CONSTANT double degreesPerRadian = 57.29577951308232;

/// The way of a body's light to an observer.
typedef struct {
    double offset[3];   ///< to where the light left
    double velocity[3]; ///< the body's, then
    double fromSun[3];  ///< to the body, then
    double distance;
} LightPath;

FUNCTION double dot3(const double *a, const double *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

FUNCTION double angleBetween(const double *a, const double *b)
{
    const double normal[3] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                              a[0] * b[1] - a[1] * b[0]};
    return atan2(sqrt(dot3(normal, normal)), dot3(a, b));
}

/// `body` is its state at the observer's instant. It is taken back along its orbit about the Sun,
/// to the third order in the light time.
FUNCTION LightPath lightPathOf(const double *body, const SkyObserver *observer)
{
    LightPath path;
    double fromSun[6];
    for (int k = 0; k < 6; ++k)
        fromSun[k] = body[k] - observer->sun[k];
    for (int k = 0; k < 3; ++k)
        path.offset[k] = body[k] - observer->state[k];
    const double squared = dot3(fromSun, fromSun);
    const double inverse = squared > 0 ? 1 / squared : 0;
    const double pull = -observer->sunGm * inverse * sqrt(inverse);
    const double expansion = 3 * dot3(fromSun, fromSun + 3) * inverse;
    // Each round shrinks the error by the body's speed over that of light.
    for (int pass = 0; pass < 2; ++pass) {
        const double t = -lightDaysPerAu * sqrt(dot3(path.offset, path.offset));
        for (int k = 0; k < 3; ++k) {
            const double acceleration = pull * fromSun[k];
            const double jerk = pull * (fromSun[3 + k] - expansion * fromSun[k]);
            const double bend = t * t * (0.5 * acceleration + (1.0 / 6) * t * jerk);
            path.offset[k] = body[k] - observer->state[k] + t * body[3 + k] + bend;
            path.fromSun[k] = fromSun[k] + t * fromSun[3 + k] + bend;
            path.velocity[k] = body[3 + k] + t * (acceleration + 0.5 * t * jerk);
        }
    }
    path.distance = sqrt(dot3(path.offset, path.offset));
    return path;
}

/// The unit vector to where `offset` appears. To first order in v/c, which leaves 0.002 arcseconds.
FUNCTION void aberrate(const double *offset, const double *velocity, double *apparent)
{
    const double inverse = 1 / sqrt(dot3(offset, offset));
    for (int k = 0; k < 3; ++k)
        apparent[k] = offset[k] * inverse + velocity[k] * lightDaysPerAu;
    const double scale = 1 / sqrt(dot3(apparent, apparent));
    for (int k = 0; k < 3; ++k)
        apparent[k] *= scale;
}

/// It never falls as the phase, in radians, or a distance grows.
FUNCTION float asteroidMagnitude(SkyBrightness body, float sunAu, float observerAu, float phase)
{
    const float tangent = fabs(tan(0.5f * phase));
    const float share = (1 - body.slope) * exp(-3.33f * pow(tangent, 0.63f))
                        + body.slope * exp(-1.87f * pow(tangent, 1.22f));
    return body.absolute + 5 * log10(sunAu * observerAu) - 2.5f * log10(max(share, 1e-30f));
}

/// At 1 au from the Sun and from the observer, and a phase of `a` degrees.
FUNCTION float planetMagnitude(int law, float a, const LightPath *path)
{
    const double saturnsPole[3] = {0.08548, 0.07324, 0.99364};
    if (law == LawMercury) {
        const float high = 3.3644e-5f + a * (-3.4265e-7f + a * (1.6893e-9f - a * 3.0334e-12f));
        return -0.613f + a * (6.328e-2f + a * (-1.6336e-3f + a * high));
    }
    if (law == LawVenus && a > 163.7f)
        return 236.05828f + a * (-2.81914f + a * 8.39034e-3f);
    if (law == LawVenus)
        return -4.384f + a * (-1.044e-3f + a * (3.687e-4f + a * (-2.814e-6f + a * 8.938e-9f)));
    if (law == LawEarth)
        return -3.99f + a * (-1.06e-3f + a * 2.054e-4f);
    if (law == LawMoon)
        return 0.21f + a * (0.026f + a * a * a * 4e-9f);
    if (law == LawMars)
        return -1.601f + a * (2.267e-2f - a * 1.302e-4f);
    if (law == LawJupiter)
        return -9.395f + a * (-3.7e-4f + a * 6.16e-4f);
    if (law == LawSaturn) {
        const float tilts =
            (float)(dot3(saturnsPole, path->offset) * dot3(saturnsPole, path->fromSun)
                    / (path->distance * sqrt(dot3(path->fromSun, path->fromSun))));
        return -8.914f + 0.026f * a - sqrt(max(tilts, 0.0f)) * (1.825f + 0.378f * exp(-2.25f * a));
    }
    return law == LawUranus    ? -7.11f + 6.587e-3f * a
           : law == LawNeptune ? -7.0f
                               : -1.01f + 0.041f * a;
}

/// `phase` is in radians.
FUNCTION float magnitudeOf(SkyBrightness body, const LightPath *path, float phase)
{
    const float observerAu = (float)path->distance;
    const float sunAu = sqrt((float)dot3(path->fromSun, path->fromSun));
    if (body.law == LawAsteroid)
        return asteroidMagnitude(body, sunAu, observerAu, phase);
    if (body.law == LawComet)
        return body.absolute + 5 * log10(observerAu) + body.slope * log10(sunAu);
    if (body.law == LawSun)
        return -26.74f + 5 * log10(observerAu);
    return planetMagnitude(body.law, phase * 57.29578f, path) + 5 * log10(sunAu * observerAu);
}

FUNCTION double degreesFromZeroTo360(double y, double x)
{
    const double degrees = degreesPerRadian * atan2(y, x);
    return degrees < 0 ? degrees + 360 : degrees;
}

FUNCTION SkyFigures figuresOf(const LightPath *path, SkyBrightness brightness,
                              const SkyObserver *observer)
{
    const double *offset = path->offset;
    const double *velocity = observer->state + 3;
    const double across = sqrt(offset[0] * offset[0] + offset[1] * offset[1]);
    // A body that recedes is seen to run slow.
    const double pace = (path->distance + lightDaysPerAu * dot3(offset, velocity))
                        / (path->distance + lightDaysPerAu * dot3(offset, path->velocity));
    double drift[3];
    double toSun[3];
    for (int k = 0; k < 3; ++k) {
        drift[k] = (pace * path->velocity[k] - velocity[k]) * (degreesPerRadian * 3600 / 24);
        toSun[k] = observer->sun[k] - observer->state[k];
    }
    double apparent[3];
    double apparentSun[3];
    aberrate(offset, velocity, apparent);
    aberrate(toSun, velocity, apparentSun);
    const double east = dot3(apparent, observer->axes);
    const double north = dot3(apparent, observer->axes + 3);
    const double phase = angleBetween(path->fromSun, offset);

    SkyFigures seen;
    seen.raDegrees = degreesFromZeroTo360(offset[1], offset[0]);
    seen.decDegrees = degreesPerRadian * atan2(offset[2], across);
    seen.raArcsecPerHour =
        (offset[0] * drift[1] - offset[1] * drift[0]) / (across * path->distance);
    seen.decArcsecPerHour =
        (drift[2] * across - offset[2] * (offset[0] * drift[0] + offset[1] * drift[1]) / across)
        / (path->distance * path->distance);
    seen.azimuthDegrees = degreesFromZeroTo360(east, north);
    seen.altitudeDegrees =
        degreesPerRadian
        * atan2(dot3(apparent, observer->axes + 6), sqrt(east * east + north * north));
    seen.magnitude = magnitudeOf(brightness, path, (float)phase);
    seen.distanceAu = path->distance;
    seen.sunDistanceAu = sqrt(dot3(path->fromSun, path->fromSun));
    seen.elongationDegrees = degreesPerRadian * angleBetween(apparent, apparentSun);
    seen.phaseDegrees = brightness.law == LawSun ? 0 : degreesPerRadian * phase;
    return seen;
}
