// Which device `auto` takes for a job on orbits.
#pragma once

#include "core/io/load.h"
#include "core/orbits/solar_system.h"
#include "core/settings/orbit_settings.h"

namespace tellurion {

/// The size of a job. It is the same for all its parts, so that they choose alike.
struct OrbitWork {
    double bodyYears = 0; ///< as long on a CPU as so many years of a belt asteroid
    std::int64_t parts = 1;
};

/// Looking for a body in a field of the sky costs so much of a stop at a date.
inline constexpr double datesOfAField = 0.003;

/// Of moving the small ones among `count` bodies from their epochs through `span`, with a stop at
/// so many dates. It is judged by a sample.
double bodyYearsOf(const SolarSystem &system, std::size_t count,
                   const std::function<BodyIndex(std::size_t)> &bodyAt,
                   const Integration &integration, TimeSpan span, double dates);

/// `choice`, but "cpu" for "auto" if the CPU would end the work before a GPU had started.
QString orbitDeviceFor(const QString &choice, const OrbitWork &work);

/// A guess, before they are read, of whether the bodies of some files need a GPU for so many years.
/// A GPU takes as long to start as a million bodies take to read, so it can start meanwhile.
bool mayNeedGpu(const std::vector<FileRequest> &files, double years, std::int64_t parts);
/// From the present, which catalogues are mostly of.
double yearsUntil(Time to);

} // namespace tellurion
