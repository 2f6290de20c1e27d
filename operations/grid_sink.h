#pragma once

#include "backends/engines/analysis/analysis.h"
#include "core/io/grids/grid_writer.h"

namespace tellurion {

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
};

/// Brings the blocks to the host, and cuts them to the frame.
class HostGridSink : public GridSink {
public:
    ResultSink begin(const Analysis &analysis, const GridPlan &plan) final;

protected:
    virtual void open(const GridDescription &frame, const std::vector<GridLayer> &layers) = 0;
    virtual void write(std::size_t layer, const GridWindow &window,
                       std::span<const float> values) = 0;
};

/// An HDF5 file or a GeoTIFF, which appears only on commit().
class GridFile : public HostGridSink {
public:
    /// Throws UsageError for any other name.
    explicit GridFile(QString path);
    void commit() { m_writer->commit(); }

private:
    void open(const GridDescription &frame, const std::vector<GridLayer> &layers) override;
    void write(std::size_t layer, const GridWindow &window, std::span<const float> values) override;

    QString m_path;
    std::unique_ptr<GridWriter> m_writer;
};

/// Each layer row by row, with NaN where there is no result.
class GridArrays : public HostGridSink {
public:
    GridDescription grid;
    std::vector<GridLayer> layers;
    std::vector<std::vector<float>> values;

private:
    void open(const GridDescription &frame, const std::vector<GridLayer> &named) override;
    void write(std::size_t layer, const GridWindow &window, std::span<const float> block) override;
};

} // namespace tellurion
