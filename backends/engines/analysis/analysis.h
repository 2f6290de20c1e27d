#pragma once

#include "backends/device.h"
#include "core/measure/grid_windows.h"

#include <functional>
#include <memory>

namespace tellurion {

/// The heights that an analysis holds on a device, unless the user asks for more.
inline constexpr std::size_t mostCellsAtOnce = std::size_t(8192) * 8192;

/// Where an analysis runs, and who hears of it. It needs no fp64. One thread at a time; every
/// analysis throws Error or Cancelled.
struct Analysis {
    Device &device;
    Queue &queue;
    Task &task;
};

/// Takes a block of results while it lies on the device: floats, row by row, with NaN where there
/// is no result. Blocks do not overlap, and each lasts for the call. May be empty.
using ResultSink =
    std::function<void(std::size_t layer, const GridWindow &block, const Buffer &values)>;

/// Device memory that is allocated again only when it must grow.
class ScratchBuffer {
public:
    /// Its contents are lost if it grows.
    Buffer &reserve(const Analysis &analysis, std::size_t bytes);

    template<typename Element>
    Buffer &assign(const Analysis &analysis, const std::vector<Element> &values)
    {
        analysis.queue.write(reserve(analysis, values.size() * sizeof(Element)), values);
        return *m_buffer;
    }

    Buffer &operator*() const { return *m_buffer; }

private:
    std::unique_ptr<Buffer> m_buffer;
};

/// Copies a window of heights to the device, a band at a time.
Buffer &uploadHeights(const Analysis &analysis, const Terrain &terrain, const GridWindow &window,
                      ScratchBuffer &target);

/// Of the values that are not NaN, each weighted by the area of its cell.
struct ValueSummary {
    double areaSquareMetres = 0;
    double integral = 0; ///< value × m²
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -std::numeric_limits<double>::infinity();

    /// NaN if there is no value.
    double mean() const { return integral / areaSquareMetres; }
};

/// Adds a block of results to a summary.
void summarize(const Analysis &analysis, const GridDescription &grid, const GridWindow &block,
               const Buffer &values, ScratchBuffer &scratch, ValueSummary &summary);

} // namespace tellurion
