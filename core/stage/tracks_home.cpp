#include "core/stage/tracks_home.h"

#include "core/orbits/massive_system.h"
#include "core/orbits/satellite.h"
#include "core/orbits/solar_system.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <vector>

namespace tellurion {

namespace {

/// By a sample of them, and without the few that are farthest.
std::optional<TracksHome> homeOfSatellites(const SolarSystem &system)
{
    std::vector<double> distances;
    for (std::size_t i = 0; i < system.smallCount(); i += system.smallCount() / 256 + 1) {
        if (!asSatellite(system.motionOf(i)))
            return {};
        distances.push_back(glm::length(system.catalogue().positions[system.smallRows()[i]]));
    }
    const std::optional<std::size_t> earth = system.ephemeris().earth();
    if (distances.empty() || !earth)
        return {};
    std::ranges::sort(distances);
    return TracksHome{*earth, std::max(distances[distances.size() * 19 / 20],
                                       1.3 * system.ephemeris().radiusAu(*earth))};
}

} // namespace

std::optional<TracksHome> homeOfTracks(const SolarSystem &system)
{
    if (const std::optional<TracksHome> home = homeOfSatellites(system))
        return home;
    constexpr std::size_t mostTracks = 100;
    constexpr int samples = 17;
    constexpr double farthestAu = 0.05;
    const std::size_t count = system.smallCount();
    if (count == 0 || count > mostTracks || system.givenBodies().size() < count)
        return {};
    const QStringList centers = system.motionOf(0)->centers();
    const std::vector<std::size_t> parts = findCenter(system.massive(), centers.front());
    if (centers.size() > 1 || parts.empty() || parts.front() == 0)
        return {};
    TracksHome home{parts.front(), 2 * system.ephemeris().radiusAu(parts.front())};
    for (std::size_t small = 0; small < count; ++small) {
        const Motion &motion = *system.motionOf(small);
        const std::optional<TimeSpan> span = motion.span();
        if (!span || motion.centers() != centers)
            return {};
        for (int i = 0; i <= samples; ++i) {
            const Time time = span->first.plusDays(span->last.daysSince(span->first) * i / samples);
            home.radiusAu = std::max(home.radiusAu, glm::length(motion.at(time).state.position));
        }
    }
    return home.radiusAu < farthestAu ? std::optional(home) : std::nullopt;
}

} // namespace tellurion
