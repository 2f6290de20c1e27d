#pragma once

#include "core/measure/outline_cells.h"

#include <cmath>
#include <functional>

namespace tellurion {

/// Of the cells that have a value, in one outline and one bin. The mean and the standard deviation
/// are weighted by area; the median is that of the cells.
struct ZoneStatistics {
    std::uint32_t feature = 0;
    std::int64_t bin = 0; ///< from bin × width up to the next
    std::size_t cells = 0;
    double areaSquareMetres = 0;
    double lowest = NAN;
    double highest = NAN;
    double mean = NAN;
    double deviation = NAN;
    double median = NAN;
    double integral = NAN; ///< value × m²
};

/// Gives a window's cells, row by row.
using BlockReader = std::function<std::vector<float>(const GridWindow &)>;

struct Zones {
    const OutlineCells *inside = nullptr; ///< over the whole grid; null for everywhere
    BlockReader by = {};                  ///< what the bins are of; may be empty
    double binWidth = 1;
};

/// By feature, then by bin, for those that have a cell. Memory is bounded: the medians of large
/// zones take a second pass. Throws Error or Cancelled.
std::vector<ZoneStatistics> zonalStatistics(const GridDescription &grid, const BlockReader &values,
                                            const Zones &zones, Task &task);

} // namespace tellurion
