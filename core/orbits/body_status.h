#pragma once

#include <array>
#include <cstdint>

namespace tellurion {

/// What has become of a small body, or why its accuracy is in doubt.
enum class BodyStatus : std::uint8_t {
    Ok,
    Impact,
    Lost,
    StepTooLong,
    FromOutside,
    BeyondTrack,
    RowsTooFarApart,
    InGap,
    NotGiven
};

/// As files and messages give them, in that order.
inline constexpr std::array<const char *, 9> statusTexts{
    "ok",
    "impact",
    "lost: the integrator could not follow it",
    "the fixed step is too long for its orbit",
    "brought in on its Kepler orbit from outside the dates served",
    "integrated beyond the end of its track",
    "the rows of its track are too far apart to interpolate",
    "lost: the date is in a gap of its track",
    "lost: its elements give no state at this date"};

/// Whether a Motion has no state to give.
inline bool isLost(BodyStatus status)
{
    return status == BodyStatus::InGap || status == BodyStatus::NotGiven;
}

inline const char *textOf(BodyStatus status)
{
    return statusTexts.at(std::size_t(status));
}

} // namespace tellurion
