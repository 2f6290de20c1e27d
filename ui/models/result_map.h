#pragma once

#include "backends/device.h"
#include "core/base/pool.h"
#include "core/scene/scene.h"
#include "operations/measure.h"

namespace tellurion {

/// All that a scene's map of results depends on, and nothing else: equal questions have equal
/// answers.
struct MapQuestion {
    /// Of kind None if the scene has none, or lacks a terrain for it.
    static MapQuestion of(const Scene &scene);

    Measurements::Map kind = Measurements::Map::None;
    int dataset = 0;
    std::shared_ptr<const Terrain> terrain = {};
    std::optional<MapRegion> region = {};
    std::vector<std::shared_ptr<const Terrain>> others = {};
    std::size_t shownOther = 0;
    double leastChangeMetres = 0;
    Observer observer = {};
    Time sunDay = {};
    ChangeOutlines outlines = {};
    std::vector<std::shared_ptr<const Terrain>> far = {};
    SiteQuestion site = {}; ///< with its dates, and without its place
    Derivative derivative = Derivative::Slope;

    bool operator==(const MapQuestion &) const = default;
};

/// Every result of a window, or every second, third and so on, row by row: value (i, j) is that of
/// the sample (window.column + i × spacing, window.row + j × spacing).
struct ThinnedGrid {
    GridWindow window;
    int spacing = 1;
    int columns = 0;
    int rows = 0;

    std::size_t bytes() const { return std::size_t(columns) * rows * sizeof(float); }
};

/// The figures come from every cell, whatever the spacing. Only those of the question's kind are
/// set.
struct ResultMap {
    ThinnedGrid grid;
    std::shared_ptr<const ScratchBuffer> values; ///< on the device, with no work pending
    std::vector<Difference> differences;
    ViewshedSummary viewshed;
    SunHours sunHours;
    ValueSummary summary; ///< of a visible fraction, or of a derived grid
    std::vector<KernelTime> kernelTimes;
};

/// Computes maps of results on one device, where they stay. One thread at a time.
class ResultMapMaker {
public:
    /// A map of more than `mostValues` cells is thinned.
    explicit ResultMapMaker(std::shared_ptr<Device> device,
                            std::int64_t mostValues = std::int64_t(4097) * 4097)
        : m_device(std::move(device)), m_mostValues(mostValues)
    {
    }

    /// Throws Error or Cancelled. A question of kind None frees what was kept.
    ResultMap make(const MapQuestion &question, Task &task);

private:
    std::shared_ptr<Device> m_device;
    std::int64_t m_mostValues;
    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<Viewshed> m_viewshed;
    Pool<ScratchBuffer> m_values; ///< since freeing memory stalls some devices
};

/// Computes a map again at full resolution, into an HDF5 or GeoTIFF file.
void exportMap(Device &device, const MapQuestion &question, const QString &path, Task &task);

} // namespace tellurion
