#pragma once

#include "backends/device.h"
#include "backends/engines/analysis/exports.h"
#include "core/scene/measurements.h"

#include <mutex>

namespace tellurion {

/// All that a scene's overlay depends on, and nothing else: equal questions have equal answers.
struct OverlayQuestion {
    /// Of kind None if the scene has no overlay, or lacks a terrain for it.
    static OverlayQuestion of(const Scene &scene);

    Measurements::Overlay kind = Measurements::Overlay::None;
    int dataset = 0;
    std::shared_ptr<const Terrain> terrain = {};
    std::optional<MapRegion> region = {};
    std::vector<std::shared_ptr<const Terrain>> others = {};
    std::size_t shownOther = 0;
    double leastChangeMetres = 0;
    Observer observer = {};
    Time sunDay = {};

    bool operator==(const OverlayQuestion &) const = default;
};

/// Every stride-th result of a window, row by row: value (i, j) is that of the sample
/// (window.column + i × stride, window.row + j × stride).
struct OverlayGrid {
    GridWindow window;
    int stride = 1;
    int columns = 0;
    int rows = 0;

    std::size_t bytes() const { return std::size_t(columns) * rows * sizeof(float); }
};

/// The figures come from every cell, whatever the stride. Only those of the question's kind are
/// set.
struct OverlayResult {
    OverlayGrid grid;
    std::unique_ptr<ScratchBuffer> values; ///< on the device, with no work pending
    std::vector<Difference> differences;
    ViewshedSummary viewshed;
    SunHoursSummary sunHours;
    std::vector<KernelTime> kernelTimes;
};

/// Computes overlays on one device, on one thread at a time.
class OverlayMaker {
public:
    /// An overlay of more than `mostValues` cells is thinned.
    explicit OverlayMaker(std::shared_ptr<Device> device,
                          std::int64_t mostValues = std::int64_t(4097) * 4097);
    ~OverlayMaker();

    /// Throws Error or Cancelled. A question of kind None frees what was kept.
    OverlayResult make(const OverlayQuestion &question, Task &task);
    /// Takes back the values of an old result, since freeing memory stalls some devices.
    /// Safe from any thread.
    void recycle(std::unique_ptr<ScratchBuffer> values);

private:
    ResultSink gatherInto(OverlayResult &result, const Analysis &analysis, const GridWindow &window,
                          std::size_t layer);

    std::shared_ptr<Device> m_device;
    std::int64_t m_mostValues;
    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<Viewshed> m_viewshed;
    std::mutex m_spareMutex;
    std::vector<std::unique_ptr<ScratchBuffer>> m_spares;
};

/// Computes an overlay again at full resolution, into an HDF5 or GeoTIFF file.
void exportOverlay(Device &device, const OverlayQuestion &question, const QString &path,
                   Task &task);

} // namespace tellurion
