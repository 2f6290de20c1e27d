#pragma once

#include <cstdint>
#include <vector>

namespace tellurion {

/// How some floats are spread. Its bins are even in the floats' own order, so each is under a
/// two-thousandth of its value wide, whatever outliers there are.
class Distribution {
public:
    static constexpr std::uint32_t binCount = 1U << 20;

    /// A value is in bin (orderOf(value) - firstKey) >> shift.
    struct Bins {
        Bins(float lowest, float highest);
        std::uint32_t firstKey;
        std::uint32_t lastKey;
        std::uint32_t shift = 0;
    };

    Distribution(Bins bins, const std::vector<std::uint32_t> &counts);

    std::uint32_t count() const { return m_below.back(); }
    /// The least value that so many in a hundred do not exceed.
    double percentile(double percent) const;
    /// How many are smaller.
    double countBelow(double value) const;

private:
    Bins m_bins;
    std::vector<std::uint32_t> m_below; ///< for each bin, and for one past the last
};

} // namespace tellurion
