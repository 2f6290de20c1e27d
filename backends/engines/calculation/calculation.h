#pragma once

#include "backends/engines/analysis/analysis.h"
#include "backends/engines/analysis/resampling_plan.h"
#include "backends/engines/calculation/formula.h"
#include "core/measure/grid_series.h"
#include "core/measure/outline_cells.h"

#include <mutex>

namespace tellurion {

/// A formula with its inputs, on the first grid among them. It never changes, and is as safe from
/// any thread as they are.
class Calculation {
public:
    /// At a coarser level, each input is thinned to about the same spacing. Throws Error if the
    /// inputs cannot be matched.
    Calculation(Formula formula, std::vector<GridSeries> inputs, int level, Task &task);

    const GridDescription &grid() const { return m_grid; }
    /// None if it has no time axis.
    const std::vector<Time> &dates() const { return m_dates; }
    /// The grid that it lies on.
    const GridSeries &base() const { return m_inputs[m_base].series; }
    /// For one pass, within bounded memory.
    std::vector<GridWindow> blocks() const;

    /// What one thread keeps between blocks. The steps of one block share what does not change.
    struct Scratch {
        ScratchBuffer planes, steps, results, sums, source, segments;
        std::optional<GridWindow> block;
        std::vector<int> heldSteps; ///< of each plane, or -1
    };

    /// It lasts until the next call with this scratch.
    const Buffer &compute(const Analysis &analysis, const GridWindow &block, int step,
                          Scratch &scratch) const;

private:
    struct Input {
        GridSeries series;
        int level = 0;
        std::optional<ResamplingPlanner> planner = {}; ///< unless it has the grid's own cells
        std::optional<OutlineCells> outlines = {};
        bool changesDatum = false;
    };

    void match(Input &input, int level, Task &task) const;
    bool changes(const Formula::Steps &steps) const;
    std::shared_ptr<GridSource> open(const Input &input, int step) const;
    void load(const Analysis &analysis, int plane, int step, Scratch &scratch) const;
    void reduce(const Analysis &analysis, int plane, Scratch &scratch) const;
    void evaluate(const Analysis &analysis, const Formula::Steps &steps, int step,
                  Scratch &scratch) const;

    Formula m_formula;
    std::vector<Input> m_inputs;
    std::size_t m_base = 0;
    GridDescription m_grid;
    std::vector<Time> m_inputDates;
    std::vector<Time> m_dates;
    mutable std::mutex m_mutex;
    mutable std::map<std::pair<const Input *, int>, std::shared_ptr<GridSource>> m_converted;
};

} // namespace tellurion
