#pragma once

#include <QByteArray>

#include <cstdint>
#include <vector>

namespace tellurion {

/// Counts in bins that lie evenly about zero. Their width is a power of two, so that values can be
/// counted in one pass: when a larger one comes, neighbouring bins are joined with no loss.
struct Histogram {
    static constexpr int binCount = 1024;

    double binWidth = 1.0 / 65536;
    std::vector<std::uint64_t> counts = std::vector<std::uint64_t>(binCount);

    /// A bin holds its lower edge, and not its upper.
    double lowerEdge(int bin) const { return (2 * bin - binCount) * binWidth / 2; }
    /// Doubles the width until the bins reach past ±magnitude.
    void widenToHold(double magnitude);
    /// The bins from the first that holds something up to, but not including, the one after the
    /// last.
    std::pair<int, int> occupiedBins() const;
    /// The bin edge within which, on either side of zero, this fraction of the values lies.
    double magnitudeHolding(double fraction) const;
};

} // namespace tellurion
