#include "core/terrain/computed_grid.h"

#include <oneapi/tbb/parallel_for.h>

namespace tellurion {
namespace {

class ComputedGrid : public GridSource {
public:
    ComputedGrid(GridDescription grid, WindowFunction read,
                 std::shared_ptr<const GridSource> origin)
        : m_grid(std::move(grid)), m_read(std::move(read)), m_origin(std::move(origin))
    {
    }

    const GridDescription &description() const override { return m_grid; }
    void read(const GridWindow &window, std::span<float> out) override { m_read(window, out); }

    void warnOfSamples(Task &task) const override
    {
        if (m_origin)
            m_origin->warnOfSamples(task);
    }

private:
    GridDescription m_grid;
    WindowFunction m_read;
    std::shared_ptr<const GridSource> m_origin;
};

} // namespace

std::unique_ptr<GridSource> gridReadBy(GridDescription grid, WindowFunction read,
                                       std::shared_ptr<const GridSource> origin)
{
    return std::make_unique<ComputedGrid>(std::move(grid), std::move(read), std::move(origin));
}

std::shared_ptr<GridSource> computedGrid(GridDescription grid, SampleFunction sampleAt)
{
    auto read = [sampleAt = std::move(sampleAt)](const GridWindow &window,
                                                 std::span<float> samples) {
        tbb::parallel_for(std::int64_t(0), window.rows, [&](std::int64_t row) {
            for (std::int64_t column = 0; column < window.columns; ++column)
                samples[row * window.columns + column] =
                    sampleAt(window.column + column, window.row + row);
        });
    };
    return gridReadBy(std::move(grid), std::move(read));
}

} // namespace tellurion
