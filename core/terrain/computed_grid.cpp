#include "core/terrain/computed_grid.h"

#include <oneapi/tbb/parallel_for.h>

namespace tellurion {
namespace {

class ComputedGrid : public GridSource {
public:
    ComputedGrid(GridDescription grid, SampleFunction sampleAt)
        : m_grid(std::move(grid)), m_sampleAt(std::move(sampleAt))
    {
    }

    const GridDescription &description() const override { return m_grid; }

    void read(const GridWindow &window, std::span<float> samples) override
    {
        tbb::parallel_for(std::int64_t(0), window.rows, [&](std::int64_t row) {
            for (std::int64_t column = 0; column < window.columns; ++column)
                samples[row * window.columns + column] =
                    m_sampleAt(window.column + column, window.row + row);
        });
    }

private:
    GridDescription m_grid;
    SampleFunction m_sampleAt;
};

} // namespace

std::shared_ptr<GridSource> computedGrid(GridDescription grid, SampleFunction sampleAt)
{
    return std::make_shared<ComputedGrid>(std::move(grid), std::move(sampleAt));
}

} // namespace tellurion
