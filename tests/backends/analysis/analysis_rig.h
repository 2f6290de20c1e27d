#pragma once

#include "backends/engines/analysis/analysis.h"
#include "tests/support/devices.h"
#include "tests/support/made_terrain.h"

namespace tellurion::test {

/// Runs analyses on a device, and brings the first layer of their results to the host.
class AnalysisRig {
public:
    AnalysisRig(Device &device, GridDescription grid)
        : m_queue(device.createQueue()), m_analysis{device, *m_queue, m_task},
          m_grid(std::move(grid))
    {
    }

    const Analysis &analysis() const { return m_analysis; }
    const std::vector<float> &values() const { return m_values; }
    float at(std::int64_t column, std::int64_t row) const
    {
        return m_values.at(row * m_grid.columns + column);
    }

    ResultSink sink()
    {
        m_values.assign(m_grid.columns * m_grid.rows, NAN);
        return [this](std::size_t layer, const GridWindow &block, const Buffer &buffer) {
            if (layer > 0)
                return;
            const std::vector<float> values = m_queue->read<float>(buffer, cellsOf(block));
            const std::int64_t turn = wholeGrid(m_grid).columns;
            for (std::int64_t i = 0; i < std::ssize(values); ++i) {
                m_values.at((block.row + i / block.columns) * m_grid.columns
                            + (block.column + i % block.columns + turn) % turn) = values[i];
            }
        };
    }

private:
    Task m_task;
    std::unique_ptr<Queue> m_queue;
    Analysis m_analysis;
    GridDescription m_grid;
    std::vector<float> m_values;
};

} // namespace tellurion::test
