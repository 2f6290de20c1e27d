#include "backends/engines/analysis/difference.h"

#include "backends/device.h"
#include "backends/engines/analysis/alignment.h"
#include "backends/engines/analysis/resampling_plan.h"
#include "core/base/error.h"
#include "core/base/task.h"
#include "core/layers/vectors.h"
#include "core/terrain/terrain.h"

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

static_assert(Histogram::binCount == HISTOGRAM_BINS);

/// The running totals of one comparison.
struct Comparison {
    const Terrain &other;
    ResamplingPlanner planner;
    std::array<double, DIFFERENCE_SUMS> sums{};
    float lowest = INFINITY;
    float highest = -INFINITY;
    Histogram histogram = {};
    std::optional<Shift> shift = {};
    std::optional<ChangeStatistics> statistics = {};

    Difference totals() const
    {
        const double area = sums[SUM_AREA];
        if (area <= 0)
            return {};
        return {sums[SUM_GAIN],
                sums[SUM_LOSS],
                area,
                sums[SUM_CHANGE] / area,
                std::sqrt(sums[SUM_SQUARES] / area),
                lowest,
                highest,
                histogram};
    }
};

class BlockComparer {
public:
    BlockComparer(const Analysis &analysis, const ChangeGround &ground, double leastChangeMetres)
        : m_analysis(analysis), m_ground(ground), m_leastChangeMetres(float(leastChangeMetres))
    {
    }
    BlockComparer(const BlockComparer &) = delete;
    BlockComparer &operator=(const BlockComparer &) = delete;

    void startBlock(const GridWindow &block)
    {
        m_block = block;
        m_isBaseOnDevice = false;
        if (m_ground.inside)
            m_inside = m_ground.inside->maskOf(block);
        if (m_ground.unstable)
            m_unstable = m_ground.unstable->maskOf(block);
        m_mask.reserve(m_analysis, std::max<std::size_t>(m_inside.size(), 1));
        if (m_ground.inside)
            m_analysis.queue.write(*m_mask, m_inside);
    }

    /// The block's differences inside the outlines, or null if the other terrain lies elsewhere.
    const Buffer *compare(Comparison &comparison)
    {
        const std::vector<ResamplingPlan> plans = comparison.planner.plan(m_block);
        if (plans.empty()) {
            comparison.statistics->add(m_block, {}, m_inside, m_unstable);
            return nullptr;
        }
        if (!std::exchange(m_isBaseOnDevice, true))
            uploadHeights(m_analysis, m_ground.base, m_block, m_base);
        const std::size_t cells = cellsOf(m_block);
        m_differences.reserve(m_analysis, cells * sizeof(float));
        m_analysis.queue.launch(Launch::over("fillMissing", cells),
                                {*m_differences, std::uint32_t(cells)});
        for (const ResamplingPlan &plan : plans)
            subtract(plan, comparison);
        comparison.statistics->add(m_block, m_analysis.queue.read<float>(*m_differences, cells),
                                   m_inside, m_unstable);
        if (m_ground.inside)
            m_analysis.queue.launch(Launch::over("keepInside", cells),
                                    {*m_mask, std::uint32_t(cells), *m_differences});
        count(comparison);
        return &*m_differences;
    }

private:
    void subtract(const ResamplingPlan &plan, Comparison &comparison)
    {
        Queue &queue = m_analysis.queue;
        const std::size_t segments = plan.segments.size();
        const std::size_t groups = (segments + SEGMENTS_PER_GROUP - 1) / SEGMENTS_PER_GROUP;
        uploadHeights(m_analysis, comparison.other, plan.otherWindow, m_other);
        queue.write(m_segments.reserve(m_analysis, segments * sizeof(DifferenceSegment)),
                    plan.segments);
        m_totals.reserve(m_analysis, groups * sizeof(DifferenceTotals));
        queue.launch({"differenceBlock", groups, ANALYSIS_LANES},
                     {*m_base, *m_other, int(plan.otherWindow.columns), int(plan.otherWindow.rows),
                      *m_segments, std::uint32_t(segments),
                      float(comparison.shift.value_or(Shift()).up), m_leastChangeMetres,
                      int(m_ground.inside != nullptr), *m_mask, *m_differences, *m_totals});
        for (const DifferenceTotals &group : queue.read<DifferenceTotals>(*m_totals, groups)) {
            for (std::size_t i = 0; i < comparison.sums.size(); ++i)
                comparison.sums[i] += double(group.sums[i].sum) + double(group.sums[i].rest);
            comparison.lowest = std::min(comparison.lowest, group.lowest);
            comparison.highest = std::max(comparison.highest, group.highest);
        }
    }

    void count(Comparison &comparison)
    {
        if (comparison.lowest > comparison.highest)
            return;
        constexpr std::size_t groups = 128;
        constexpr std::size_t bytes = groups * HISTOGRAM_BINS * sizeof(std::uint32_t);
        Queue &queue = m_analysis.queue;
        Histogram &histogram = comparison.histogram;
        histogram.widenToHold(std::max(-comparison.lowest, comparison.highest));
        queue.zero(m_counts.reserve(m_analysis, bytes), 0, bytes);
        queue.launch({"differenceHistogram", groups, ANALYSIS_LANES},
                     {*m_differences, std::uint32_t(cellsOf(m_block)),
                      float(1 / histogram.binWidth), *m_counts});
        const auto counts = queue.read<std::uint32_t>(*m_counts, groups * HISTOGRAM_BINS);
        for (std::size_t i = 0; i < counts.size(); ++i)
            histogram.counts[i % HISTOGRAM_BINS] += counts[i];
    }

    const Analysis &m_analysis;
    const ChangeGround &m_ground;
    float m_leastChangeMetres;
    GridWindow m_block;
    std::vector<std::uint8_t> m_inside;
    std::vector<std::uint8_t> m_unstable;
    ScratchBuffer m_mask;
    bool m_isBaseOnDevice = false;
    ScratchBuffer m_base;
    ScratchBuffer m_other;
    ScratchBuffer m_segments;
    ScratchBuffer m_differences;
    ScratchBuffer m_totals;
    ScratchBuffer m_counts;
};

QString tooLittleStableGround(const Terrain &base, const Terrain &other, const Vectors *outlines,
                              std::size_t cells)
{
    return QString("there is too little stable ground: %1 cells %2have a height in both %3 and %4, "
                   "and %5 are needed")
        .arg(QString::number(cells), outlines ? QString("outside %1 ").arg(outlines->name) : "",
             base.name(), other.name(), QString::number(leastStableCells));
}

/// Without alignment, says what the stable ground suggests.
void hintAtShift(const ShiftFit &fit, const Terrain &base, const Terrain &other, Task &task)
{
    const CellSize cell = cellSizeAt(base.georeference(), centreOf(base.description()));
    const bool isAside = fit.outcome == ShiftFit::Outcome::Settled && fit.spreadRatio < 0.95
                         && std::hypot(fit.shift.east, fit.shift.north) > 0.05 * cell.rowMetres;
    const bool isAbove = std::abs(fit.before.median) > std::max(fit.before.nmad, 0.01);
    if (fit.cells < leastStableCells || !(isAside || isAbove))
        return;
    const auto text = [](double metres) { return QString::number(metres, 'f', 2); };
    task.warn(QString("the differences look like a shift: %1 fits %2 better when it is moved by "
                      "%3 m east, %4 m north and %5 m up. --align does that.")
                  .arg(other.name(), base.name(), text(isAside ? fit.shift.east : 0),
                       text(isAside ? fit.shift.north : 0),
                       text(isAside ? fit.shift.up : -fit.before.median)));
}

void warnOfFit(const ShiftFit &fit, const Terrain &other, Task &task)
{
    if (fit.outcome == ShiftFit::Outcome::TooEven)
        task.warn(QString("the stable ground does not slope enough ways to show a horizontal "
                          "shift, so %1 is only moved up or down.")
                      .arg(other.name()));
    else if (fit.outcome == ShiftFit::Outcome::Unsettled)
        task.warn(QString("the shift of %1 did not settle, and may be wrong. Check that the ground "
                          "outside the outlines is stable.")
                      .arg(other.name()));
}

} // namespace

std::vector<Difference> compareTerrains(const Analysis &analysis, const Terrain &base,
                                        std::span<const std::shared_ptr<const Terrain>> others,
                                        const GridWindow &window, double leastChangeMetres,
                                        const ResultSink &sink, const ChangeOutlines &outlines)
{
    Task &task = analysis.task;
    ChangeGround ground{base, window, GroundScale(base.description())};
    std::optional<OutlineCells> inside;
    std::optional<OutlineCells> unstable;
    if (outlines.inside) {
        ground.inside = &inside.emplace(*outlines.inside, base.description(), window, task);
        if (inside->runs().empty())
            throw Error(QString("the outlines of %1 hold no cell of %2: they lie beside the ground "
                                "that is measured, or are smaller than its cells.")
                            .arg(outlines.inside->name, base.name()));
        if (inside->cutFeatures() > 0)
            task.warn(QString("%1 of the outlines of %2 go beyond the ground that is measured, and "
                              "count only in part.")
                          .arg(QString::number(inside->cutFeatures()), outlines.inside->name));
    }
    const Vectors *changing =
        (outlines.stableOutside ? outlines.stableOutside : outlines.inside).get();
    ground.unstable = changing == outlines.inside.get()
                          ? ground.inside
                          : &unstable.emplace(*changing, base.description(), window, task);

    std::vector<Comparison> comparisons;
    comparisons.reserve(others.size());
    for (const std::shared_ptr<const Terrain> &other : others) {
        comparisons.push_back({*other, {base.description(), other->description(), task}});
        Comparison &comparison = comparisons.back();
        const ShiftFit fit = fitShift(analysis, ground, *other, comparison.planner);
        comparison.statistics.emplace(ground, outlines.aligns ? fit.after : fit.before,
                                      leastChangeMetres);
        if (!outlines.aligns) {
            hintAtShift(fit, base, *other, task);
            continue;
        }
        if (fit.cells < leastStableCells)
            throw Error(tooLittleStableGround(base, *other, changing, fit.cells)
                        + " to align them.");
        warnOfFit(fit, *other, task);
        comparison.shift = fit.shift;
        comparison.planner.setShift({fit.shift.east, fit.shift.north});
    }

    BlockComparer comparer(analysis, ground, leastChangeMetres);
    const std::vector<GridWindow> blocks = blocksOf(window, 2048, 1024);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        comparer.startBlock(blocks[i]);
        for (std::size_t layer = 0; layer < comparisons.size(); ++layer) {
            task.report("Comparing",
                        double(i * others.size() + layer) / double(blocks.size() * others.size()));
            const Buffer *differences = comparer.compare(comparisons[layer]);
            if (differences && sink)
                sink(layer, blocks[i], *differences);
        }
    }

    std::vector<Difference> results;
    for (Comparison &comparison : comparisons) {
        Difference &result = results.emplace_back(comparison.totals());
        comparison.statistics->finish(result, outlines.aligns);
        result.shift = comparison.shift;
        if (const std::optional<DatumShift> datum = comparison.planner.datumShift()) {
            result.datumShift = datum->name;
            result.datumShiftAccuracyMetres = datum->accuracyMetres.value_or(NAN);
        }
        const std::size_t stableCells = comparison.statistics->stableCells();
        if (result.comparedSquareMetres <= 0)
            task.warn(QString("%1 and %2 have no heights at the same place%3.")
                          .arg(base.name(), comparison.other.name(),
                               inside ? " inside the outlines" : ""));
        else if (changing && stableCells < leastStableCells)
            task.warn(tooLittleStableGround(base, comparison.other, changing, stableCells)
                      + " for an error of the volume.");
        else if (inside && result.stableSquareMetres < result.comparedSquareMetres / 20)
            task.warn("there is little stable ground, under a twentieth of the area that is "
                      "measured, so the error of the volume may be too small.");
    }
    return results;
}

} // namespace tellurion
