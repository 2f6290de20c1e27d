#pragma once

#include "operations/grid_sink.h"

namespace tellurion {

/// A grid of results that stays on its device. Of a large one it is every second or third result,
/// and so on: value (i, j) is that of the sample (window.column + i × spacing, window.row + j ×
/// spacing).
struct DeviceGrid {
    GridWindow window;
    int spacing = 1;
    int columns = 0;
    int rows = 0;
    Quantity quantity = {};
    std::shared_ptr<const ScratchBuffer> values = {}; ///< row by row, with no work pending

    std::size_t bytes() const { return std::size_t(columns) * rows * sizeof(float); }
};

/// Keeps the first layer of a measurement on the device.
class DeviceGridSink : public GridSink {
public:
    explicit DeviceGridSink(std::shared_ptr<ScratchBuffer> values,
                            std::int64_t mostValues = std::int64_t(4097) * 4097)
        : m_values(std::move(values)), m_mostValues(mostValues)
    {
    }

    ResultSink begin(const Analysis &analysis, const GridPlan &plan) override;
    DeviceGrid grid() const;

private:
    DeviceGrid m_grid;
    std::shared_ptr<ScratchBuffer> m_values;
    std::int64_t m_mostValues;
};

} // namespace tellurion
