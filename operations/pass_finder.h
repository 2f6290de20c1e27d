#pragma once

#include <glm/glm.hpp>

#include <optional>
#include <span>
#include <vector>

namespace tellurion {

/// An instant of a body's way through a site's sky.
struct PassPoint {
    double step = 0;    ///< its time, in steps from the first sample
    glm::dvec3 place{}; ///< east, north and up; NaN while the body is lost
    double altitudeDegrees = 0;

    double azimuthDegrees() const;
};

/// A run of time for which a body is up. An end is empty if the samples begin or end there.
struct PassPoints {
    std::optional<PassPoint> rise;
    PassPoint culmination;
    std::optional<PassPoint> set;
};

/// Finds where paths cross a line round the horizon. Safe from any thread.
class PassFinder {
public:
    static constexpr std::size_t fewestSamples = 6;

    /// The line's altitudes are at even steps of azimuth from the north; a level line has one.
    /// Times are found to within `toleranceSteps`.
    PassFinder(std::vector<double> limitsDegrees, double toleranceSteps);

    /// `places` are as in PassPoint, at even steps, and close enough to interpolate. A pass may be
    /// far shorter than a step.
    std::vector<PassPoints> find(std::span<const glm::dvec3> places) const;

private:
    class Search;

    std::vector<double> m_limitsDegrees;
    double m_lowestDegrees;
    double m_highestDegrees;
    double m_toleranceSteps;
};

} // namespace tellurion
