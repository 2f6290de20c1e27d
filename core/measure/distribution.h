#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace tellurion {

/// Keys that rise as floats do, as in the kernel countByOrder.
inline std::uint32_t orderOf(float value)
{
    const auto bits = std::bit_cast<std::uint32_t>(value + 0.0F);
    return bits >> 31 != 0 ? ~bits : bits | 1U << 31;
}

inline float valueOfOrder(std::uint32_t key)
{
    return std::bit_cast<float>(key >> 31 != 0 ? key ^ 1U << 31 : ~key);
}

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
