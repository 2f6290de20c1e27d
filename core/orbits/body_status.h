#pragma once

#include <array>
#include <cstdint>

namespace tellurion {

/// What has become of a small body, or why its accuracy is in doubt.
enum class BodyStatus : std::uint8_t { Ok, Impact, Lost, StepTooLong, FromOutside };

/// As files and messages give them, in that order.
inline constexpr std::array<const char *, 5> statusTexts{
    "ok", "impact", "lost: the integrator could not follow it",
    "the fixed step is too long for its orbit",
    "brought in on its Kepler orbit from outside the dates served"};

inline const char *textOf(BodyStatus status)
{
    return statusTexts.at(std::size_t(status));
}

} // namespace tellurion
