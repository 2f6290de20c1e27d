#pragma once

#include "backends/engines/analysis/analysis.h"
#include "core/io/grids/grid_writer.h"
#include "core/measure/grid_windows.h"

namespace tellurion {

struct Values;

/// The grids that a measurement is about to give.
struct GridPlan {
    const GridDescription &grid;
    GridWindow computed;             ///< its blocks lie in this
    std::optional<GridWindow> frame; ///< what a file holds; if empty, the whole grid
    std::vector<GridLayer> layers;
};

/// Where a measurement's grids go, a block at a time: a file, arrays or a model.
class GridSink {
public:
    virtual ~GridSink() = default;
    /// What it returns takes the blocks. The analysis and the plan last until the last one.
    virtual ResultSink begin(const Analysis &analysis, const GridPlan &plan) = 0;

    /// The plan's, from begin() on. A measurement colours them once it knows their values.
    std::vector<GridLayer> layers;
};

/// Takes nothing if `sink` is null.
ResultSink blocksFor(GridSink *sink, const Analysis &analysis, const GridPlan &plan);

/// For the cells of a region, or for all. Throws as windowOf does.
GridPlan planOfRegion(const GridDescription &grid, const std::optional<MapRegion> &region,
                      std::vector<GridLayer> layers);

/// Brings the blocks to the host, and cuts them to the frame.
class HostGridSink : public GridSink {
public:
    ResultSink begin(const Analysis &analysis, const GridPlan &plan) final;

protected:
    virtual void open(const GridDescription &frame) = 0;
    virtual void write(std::size_t layer, const GridWindow &window,
                       std::span<const float> values) = 0;
};

/// An HDF5 file or a GeoTIFF, which appears only on commit().
class GridFile : public HostGridSink {
public:
    explicit GridFile(QString path) : m_path(std::move(path)) {}
    void commit() { m_writer->commit(layers); }

private:
    void open(const GridDescription &frame) override;
    void write(std::size_t layer, const GridWindow &window, std::span<const float> values) override;

    QString m_path;
    std::unique_ptr<GridWriter> m_writer;
};

/// One layer row by row, with NaN where there is no result.
struct KeptGrid {
    GridDescription grid;
    GridLayer layer;
    std::shared_ptr<float> values;

    std::span<float> cells() const { return {values.get(), std::size_t(grid.columns * grid.rows)}; }
    /// As a layer of a scene. Throws Error or Cancelled.
    std::shared_ptr<const Values> toValues(Task &task) const;
};

/// In memory, or for a large grid in a temporary file that is mapped to it.
class GridArrays : public HostGridSink {
public:
    std::vector<KeptGrid> kept() const;

private:
    void open(const GridDescription &frame) override;
    void write(std::size_t layer, const GridWindow &window, std::span<const float> block) override;

    std::vector<KeptGrid> m_kept;
};

} // namespace tellurion
