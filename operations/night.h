#pragma once

#include "core/orbits/solar_system.h"
#include "core/settings/orbit_settings.h"
#include "core/sky/circumstances.h"
#include "core/sky/place_types.h"
#include "core/sky/sites.h"
#include "operations/visibility.h"

/// One body in the sky of one site. Each function throws Error or Cancelled.
namespace tellurion {

struct SkySubject {
    std::shared_ptr<const SolarSystem> system;
    Integration integration;
    BodyIndex body;

    bool operator==(const SkySubject &) const = default;
};

struct TrackPoint {
    Time time;
    SkyFigures seen;
    Circumstances circumstances = {}; ///< unknown until addCircumstances()
};

/// On the CPU. It leaves out the dates that are not served, or at which the body has ended.
std::vector<TrackPoint> trackInSky(const SkySubject &subject, const Site &site,
                                   std::span<const Time> times, Task &task);

void addCircumstances(std::span<TrackPoint> track, const SkySubject &subject, const Site &site,
                      Task &task);

/// From the local noon before a date to the next, in steps of 5 minutes on the Earth, or of 20
/// seconds for a satellite.
struct Night {
    struct Moment : TrackPoint {
        double sunDegrees = 0; ///< its altitude, like the next two; NaN where there is none
        double moonDegrees = 0;
        double skylineDegrees = 0; ///< at the body's azimuth
    };

    TimeSpan span;
    std::vector<Moment> moments;
    /// When the body is highest, above the skyline and the level, in the darkest sky that it has:
    /// with the Sun below -18°, else -12°, -6° or 0°.
    std::optional<std::size_t> best;
};

Night planNight(const SkySubject &subject, const Site &site, Time time,
                const std::optional<Skyline> &skyline, Task &task);

} // namespace tellurion
