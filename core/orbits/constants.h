#pragma once

namespace tellurion {

inline constexpr double kilometresPerAu = 149597870.7;
inline constexpr double lightSpeedAuPerDay = 299792.458 * 86400.0 / kilometresPerAu;
/// au³/day², from DE440.
inline constexpr double sunGm = 2.9591220828411956e-4;
/// Earth's oblateness and the equatorial radius that it refers to, from DE440.
inline constexpr double earthJ2 = 1.08262539e-3;
inline constexpr double earthRadiusAu = 6378.1366 / kilometresPerAu;

} // namespace tellurion
