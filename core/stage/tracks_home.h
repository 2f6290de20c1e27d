#pragma once

#include <cstddef>
#include <optional>

namespace tellurion {

class SolarSystem;

/// Where a view of some tracks starts.
struct TracksHome {
    std::size_t body = 0; ///< a massive one, and not the Sun
    double radiusAu = 0;  ///< holds the tracks
};

/// Empty unless the small bodies are satellites, or a few tracks, all given about one body and
/// staying near it.
std::optional<TracksHome> homeOfTracks(const SolarSystem &system);

} // namespace tellurion
