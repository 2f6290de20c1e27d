#include "backends/engines/calculation/calculation.h"

#include "backends/device.h"
#include "core/base/error.h"
#include "core/base/task.h"
#include "core/terrain/vertical_datum.h"

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

bool haveSameCells(const GridDescription &a, GridDescription b)
{
    b.georeference.verticalDatum = a.georeference.verticalDatum;
    return a.columns == b.columns && a.rows == b.rows && a.georeference == b.georeference;
}

} // namespace

Calculation::Calculation(Formula formula, std::vector<GridSeries> inputs, int level, Task &task)
    : m_formula(std::move(formula))
{
    for (GridSeries &series : inputs)
        m_inputs.push_back({std::move(series)});
    while (m_base < m_inputs.size() && m_inputs[m_base].series.vectors)
        ++m_base;
    if (m_base == m_inputs.size())
        throw Error(
            "a formula is computed on the cells of its first grid, and it has been given none.");
    m_grid = level == 0 ? base().grid : base().open(0, level)->description();

    Formula::Steps all = m_formula.steps;
    for (const Formula::Reduction &reduction : m_formula.reductions) {
        if (!changes(reduction.steps))
            throw Error("time_mean, time_min, time_max and time_trend need a grid with a time "
                        "axis, and no ⟦step⟧.");
        all.insert(all.end(), reduction.steps.begin(), reduction.steps.end());
    }
    const GridSeries *dated = nullptr;
    for (int i = 0; i < std::ssize(m_inputs); ++i) {
        if (std::ranges::none_of(all, [&](const FormulaStep &one) {
                return one.action == DO_PLANE && one.plane == i;
            }))
            continue;
        const GridSeries &series = m_inputs[i].series;
        match(m_inputs[i], level, task);
        requireSameDates(dated ? *dated : series, series);
        dated = series.dates.empty() ? dated : &series;
    }
    m_inputDates = dated ? dated->dates : std::vector<Time>();
    m_dates = changes(m_formula.steps) ? m_inputDates : std::vector<Time>();
}

void Calculation::match(Input &input, int level, Task &task) const
{
    const GridSeries &series = input.series;
    if (series.vectors) {
        input.outlines.emplace(*series.vectors, m_grid, wholeGrid(m_grid), task);
        return;
    }
    input.changesDatum = datumsDiffer(base().grid.georeference.verticalDatum,
                                      series.grid.georeference.verticalDatum);
    if (level > 0) {
        const double ratio = middleCellOf(m_grid).rowMetres / middleCellOf(series.grid).rowMetres;
        input.level =
            int(std::clamp(std::floor(std::log2(ratio) + 0.01), 0.0, series.levels - 1.0));
    }
    const GridDescription own =
        input.level == 0 && !input.changesDatum ? series.grid : open(input, 0)->description();
    if (!haveSameCells(m_grid, own))
        input.planner.emplace(m_grid, own, task);
}

bool Calculation::changes(const Formula::Steps &steps) const
{
    return std::ranges::any_of(steps, [&](const FormulaStep &one) {
        return one.action == DO_PLANE && one.plane < std::ssize(m_inputs)
               && !m_inputs[one.plane].series.dates.empty();
    });
}

std::vector<GridWindow> Calculation::blocks() const
{
    const auto planes =
        std::ssize(m_inputs) + (1 + OVER_TIME_PLANES) * std::ssize(m_formula.reductions);
    // Few blocks spare a time series from being read again and again.
    return blocksForOnePass(m_grid,
                            (std::int64_t(1) << (m_inputDates.empty() ? 22 : 25)) / (planes + 2));
}

std::shared_ptr<GridSource> Calculation::open(const Input &input, int step) const
{
    std::shared_ptr<GridSource> source = input.series.open(step, input.level);
    if (!input.changesDatum)
        return source;
    const std::scoped_lock lock(m_mutex);
    std::shared_ptr<GridSource> &converted = m_converted[{&input, step}];
    return converted =
               converted ? converted : convertHeights(source, m_grid.georeference.verticalDatum);
}

void Calculation::load(const Analysis &analysis, int plane, int step, Scratch &scratch) const
{
    const Input &input = m_inputs[plane];
    const GridWindow &block = *scratch.block;
    const std::size_t bytes = cellsOf(block) * sizeof(float);
    Queue &queue = analysis.queue;
    if (input.outlines) {
        std::vector<float> inside(cellsOf(block));
        for (const OutlineCells::Run &run : input.outlines->runsIn(block))
            std::fill_n(&inside[run.row * block.columns + run.first], run.end - run.first, 1);
        return queue.write(*scratch.planes, plane * bytes, inside.data(), bytes);
    }
    const std::shared_ptr<GridSource> source = open(input, step);
    if (!input.planner)
        return queue.write(*scratch.planes, plane * bytes, readHeights(*source, block).data(),
                           bytes);

    queue.launch(Launch::over("fillMissing", cellsOf(block)),
                 {*scratch.results, std::uint32_t(cellsOf(block))});
    for (const ResamplingPlan &plan : input.planner->plan(block)) {
        const std::size_t segments = plan.segments.size();
        scratch.source.assign(analysis, readHeights(*source, plan.otherWindow));
        scratch.segments.assign(analysis, plan.segments);
        queue.launch({"resampleBlock", (segments - 1) / SEGMENTS_PER_GROUP + 1, ANALYSIS_LANES},
                     {*scratch.source, int(plan.otherWindow.columns), int(plan.otherWindow.rows),
                      *scratch.segments, std::uint32_t(segments), *scratch.results});
    }
    queue.copy(*scratch.results, 0, *scratch.planes, plane * bytes, bytes);
}

void Calculation::reduce(const Analysis &analysis, int plane, Scratch &scratch) const
{
    const Formula::Reduction &reduction = m_formula.reductions[plane - m_inputs.size()];
    const auto cells = std::uint32_t(cellsOf(*scratch.block));
    const std::size_t bytes = sizeof(float) * OVER_TIME_PLANES * cells;
    for (int step = 0; step < std::ssize(m_inputDates); ++step) {
        analysis.task.throwIfCancelled();
        evaluate(analysis, reduction.steps, step, scratch);
        // Only now, since the first step may have needed them for a reduction within this one.
        if (step == 0)
            analysis.queue.zero(scratch.sums.reserve(analysis, bytes), 0, bytes);
        const auto years =
            float(m_inputDates[step].daysSince(m_inputDates.front()) / Time::daysPerYear);
        analysis.queue.launch(Launch::over("reduceOverTime", cells),
                              {*scratch.results, cells, reduction.kind, years, *scratch.sums,
                               *scratch.planes, std::uint32_t(plane)});
    }
}

void Calculation::evaluate(const Analysis &analysis, const Formula::Steps &steps, int step,
                           Scratch &scratch) const
{
    // Reductions come first, because they leave the other planes at their last step.
    for (const FormulaStep &one : steps) {
        if (one.action == DO_PLANE && one.plane >= std::ssize(m_inputs)
            && std::exchange(scratch.heldSteps[one.plane], 0) != 0)
            reduce(analysis, one.plane, scratch);
    }
    for (const FormulaStep &one : steps) {
        const int wanted = changes({one}) ? step : 0;
        if (one.action == DO_PLANE && std::exchange(scratch.heldSteps[one.plane], wanted) != wanted)
            load(analysis, one.plane, wanted, scratch);
    }
    const std::size_t cells = cellsOf(*scratch.block);
    scratch.steps.assign(analysis, steps);
    analysis.queue.launch({"evaluateFormula", (cells - 1) / FORMULA_STRIP + 1, FORMULA_STRIP},
                          {*scratch.steps, std::uint32_t(steps.size()), *scratch.planes,
                           std::uint32_t(cells), *scratch.results});
}

const Buffer &Calculation::compute(const Analysis &analysis, const GridWindow &block, int step,
                                   Scratch &scratch) const
{
    if (scratch.block != block) {
        const std::size_t bytes = cellsOf(scratch.block.emplace(block)) * sizeof(float);
        scratch.heldSteps.assign(m_inputs.size() + m_formula.reductions.size(), -1);
        scratch.planes.reserve(analysis, scratch.heldSteps.size() * bytes);
        scratch.results.reserve(analysis, bytes);
    }
    try {
        evaluate(analysis, m_formula.steps, step, scratch);
    } catch (const Error &) {
        analysis.queue.finish(); // before the buffers go
        scratch.block.reset();
        throw;
    }
    return *scratch.results;
}

} // namespace tellurion
