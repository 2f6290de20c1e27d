#pragma once

#include "backends/engines/calculation/calculation.h"
#include "core/geodata/raster.h"

namespace tellurion {

/// A formula's result as a layer: each tile is computed when it is read, on the reader's thread. A
/// coarse tile has the formula's values at every so many cells. Safe from any thread.
class LiveValues : public std::enable_shared_from_this<LiveValues> {
public:
    /// It surveys a sample of the result. Throws Error or Cancelled.
    LiveValues(const Formula &formula, const std::vector<GridSeries> &inputs, Quantity quantity,
               Task &task);

    const std::vector<Time> &dates() const { return m_levels.front()->dates(); }
    /// Of the sample, over some steps.
    const ValueSummary &summary() const { return m_summary; }
    /// Whether the sample is every cell of every step.
    bool isSummaryExact() const { return m_isSummaryExact; }
    /// At once. The same step gives the same values while they are held.
    std::shared_ptr<const Values> valuesAt(int step) const;

private:
    class Tiles;

    std::vector<float> read(int level, const GridWindow &window, int step) const;

    std::shared_ptr<Device> m_device;
    std::vector<std::unique_ptr<Calculation>> m_levels;
    Quantity m_quantity;
    ValueSummary m_summary;
    bool m_isSummaryExact = false;
    double m_missingShare = 0;
    mutable std::mutex m_mutex;
    mutable std::map<int, std::weak_ptr<const Values>> m_steps;
};

} // namespace tellurion
