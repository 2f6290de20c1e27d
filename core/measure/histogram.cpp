#include "core/measure/histogram.h"

#include <cmath>
#include <numeric>

namespace tellurion {

void Histogram::widenToHold(double magnitude)
{
    while (std::isfinite(magnitude) && magnitude >= lowerEdge(binCount)) {
        std::vector<std::uint64_t> joined(binCount);
        for (int bin = 0; bin < binCount; ++bin)
            joined[binCount / 4 + bin / 2] += counts[bin];
        counts = std::move(joined);
        binWidth *= 2;
    }
}

std::pair<int, int> Histogram::occupiedBins() const
{
    int first = 0;
    int end = binCount;
    while (first < end && counts[first] == 0)
        ++first;
    while (first < end && counts[end - 1] == 0)
        --end;
    return {first, end};
}

double Histogram::magnitudeHolding(double fraction) const
{
    const auto total = double(std::accumulate(counts.begin(), counts.end(), std::uint64_t(0)));
    std::uint64_t within = 0;
    int bin = binCount / 2;
    do {
        within += counts[bin] + counts[binCount - 1 - bin];
        ++bin;
    } while (bin < binCount && double(within) < fraction * total);
    return lowerEdge(bin);
}

} // namespace tellurion
