#include "core/measure/distribution.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace tellurion {
Distribution::Bins::Bins(float lowest, float highest)
    : firstKey(orderOf(lowest)), lastKey(orderOf(highest))
{
    while ((lastKey - firstKey) >> shift >= binCount)
        ++shift;
}

Distribution::Distribution(Bins bins, const std::vector<std::uint32_t> &counts)
    : m_bins(bins), m_below(counts.size() + 1)
{
    std::partial_sum(counts.begin(), counts.end(), m_below.begin() + 1);
}

double Distribution::percentile(double percent) const
{
    const double rank = std::max(std::ceil(percent / 100 * count()), 1.0);
    const auto after = std::lower_bound(m_below.begin() + 1, m_below.end() - 1, rank);
    const double within = (rank - after[-1] - 0.5) / std::max(*after - after[-1], 1U);
    const double key =
        m_bins.firstKey
        + std::ldexp(double(after - m_below.begin() - 1) + within, int(m_bins.shift));
    return valueOfOrder(percent <= 0     ? m_bins.firstKey
                        : percent >= 100 ? m_bins.lastKey
                                         : std::uint32_t(std::min<double>(key, m_bins.lastKey)));
}

double Distribution::countBelow(double value) const
{
    const std::uint32_t key = orderOf(float(value));
    return key <= m_bins.firstKey ? 0
           : key > m_bins.lastKey ? count()
                                  : m_below[(key - m_bins.firstKey) >> m_bins.shift];
}

} // namespace tellurion
