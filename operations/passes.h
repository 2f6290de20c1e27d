// When bodies rise, culminate and set: their centres, without refraction.
#pragma once

#include "backends/engines/orbits/propagator.h"
#include "core/orbits/solar_system.h"
#include "core/sky/sky.h"
#include "core/table/table.h"
#include "operations/orbit_device.h"
#include "operations/visibility.h"

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace tellurion {

struct SiteChoice;

struct PassRequest {
    std::shared_ptr<const SolarSystem> system;
    Integration integration;
    std::vector<BodyIndex> bodies; ///< without the site's own
    Site site;                     ///< with a horizon
    TimeSpan span;                 ///< longer than an instant
    double aboveDegrees = 0;
    std::optional<Skyline> skyline = {}; ///< a body must be above this too

    OrbitWork work() const;
};

struct Pass {
    BodyIndex body;
    std::optional<Time> rise; ///< empty, like `set`, outside the span or where the body is lost
    Time culmination;         ///< of its highest point within the pass and the span
    std::optional<Time> set;
    double maxAltitudeDegrees = 0;
    double culminationAzimuthDegrees = 0;
    std::optional<double> riseAzimuthDegrees;
    std::optional<double> setAzimuthDegrees;
    bool isSunlit = false; ///< at the culmination, the site's body does not hide the Sun's centre
};

/// In the order in which they begin, to 0.01 s. Warns of bodies that are lost or in doubt. Throws
/// Error or Cancelled.
std::vector<Pass> findPasses(const PassRequest &request, Device &device, Task &task);

/// body, rise_utc, culmination_utc, set_utc, max_altitude_deg, rise_azimuth_deg, set_azimuth_deg
/// and is_sunlit.
Table tableOf(const std::shared_ptr<const SolarSystem> &system, std::span<const Pass> passes);

/// For an eye at the site, but at least 2 m above the ground. Empty unless the site's terrain has a
/// height there. Throws Error or Cancelled.
std::optional<Skyline> skylineOfSite(const SiteChoice &site,
                                     const std::vector<std::shared_ptr<const Terrain>> &far,
                                     Device &device, Task &task);

} // namespace tellurion
