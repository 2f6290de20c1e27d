#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <vector>

namespace tellurion {

/// Sums over passes of one massive body. They are whole numbers, so any order gives the same ones.
struct PassSums {
    __extension__ using Wide = unsigned __int128;
    __extension__ using SignedWide = __int128;
    static constexpr int fractionBits = 30;

    double unitKm = 0; ///< of distances, which are under 2^48
    std::uint64_t passes = 0;
    std::uint64_t impacts = 0;
    std::uint64_t unbound = 0;
    std::uint64_t least = std::numeric_limits<std::uint64_t>::max();
    Wide distances = 0;
    Wide squares = 0;
    Wide speeds = 0;     ///< at infinity, of the unbound: au/day, with fractionBits
    SignedWide days = 0; ///< from an epoch, with fractionBits

    PassSums &operator+=(const PassSums &other);
    bool operator==(const PassSums &) const = default;

    double minKm() const { return double(least) * unitKm; }
    /// The standard deviation of the sample.
    double sigmaKm() const;
    double meanDays() const;
    std::optional<double> meanVInfinityKmPerSecond() const;
};

/// The passes on a run of days.
struct PassGroup {
    int firstDay = 0;
    int lastDay = 0;
    PassSums sums;
};

/// Groups days into encounters, in order. Ten days without a pass end one, and one that would last
/// over half a year is cut where the passes are fewest.
std::vector<PassGroup> groupPasses(const std::map<int, PassSums> &byDay);

/// Clopper and Pearson's 95% interval for the chance of something that came `hits` times.
std::pair<double, double> binomialInterval(std::uint64_t hits, std::uint64_t trials);

} // namespace tellurion
