#include "backends/engines/analysis/difference.h"

#include "backends/device.h"
#include "backends/engines/analysis/resampling_plan.h"
#include "core/base/task.h"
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

    Difference result() const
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
    BlockComparer(const Analysis &analysis, double leastChangeMetres)
        : m_analysis(analysis), m_leastChangeMetres(float(leastChangeMetres))
    {
    }
    BlockComparer(const BlockComparer &) = delete;
    BlockComparer &operator=(const BlockComparer &) = delete;

    void startBlock(const GridWindow &block)
    {
        m_block = block;
        m_isBaseOnDevice = false;
    }

    /// The block's differences, or null if the other terrain lies elsewhere.
    const Buffer *compare(const Terrain &base, Comparison &comparison)
    {
        const std::vector<ResamplingPlan> plans = comparison.planner.plan(m_block);
        if (plans.empty())
            return nullptr;
        if (!std::exchange(m_isBaseOnDevice, true))
            uploadHeights(m_analysis, base, m_block, m_base);
        const std::size_t cells = cellsOf(m_block);
        m_differences.reserve(m_analysis, cells * sizeof(float));
        m_analysis.queue.launch(Launch::over("fillMissing", cells),
                                {*m_differences, std::uint32_t(cells)});
        for (const ResamplingPlan &plan : plans)
            subtract(plan, comparison);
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
                      *m_segments, std::uint32_t(segments), m_leastChangeMetres, *m_differences,
                      *m_totals});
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
    float m_leastChangeMetres;
    GridWindow m_block;
    bool m_isBaseOnDevice = false;
    ScratchBuffer m_base;
    ScratchBuffer m_other;
    ScratchBuffer m_segments;
    ScratchBuffer m_differences;
    ScratchBuffer m_totals;
    ScratchBuffer m_counts;
};

} // namespace

std::vector<Difference> compareTerrains(const Analysis &analysis, const Terrain &base,
                                        std::span<const std::shared_ptr<const Terrain>> others,
                                        const GridWindow &window, double leastChangeMetres,
                                        const ResultSink &sink, const ChangeOutlines &)
{
    std::vector<Comparison> comparisons;
    for (const std::shared_ptr<const Terrain> &other : others)
        comparisons.push_back({*other, {base.description(), other->description(), analysis.task}});

    BlockComparer comparer(analysis, leastChangeMetres);
    const std::vector<GridWindow> blocks = blocksOf(window, 2048, 1024);
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        comparer.startBlock(blocks[i]);
        for (std::size_t layer = 0; layer < comparisons.size(); ++layer) {
            analysis.task.report("Comparing", double(i * others.size() + layer)
                                                  / double(blocks.size() * others.size()));
            const Buffer *differences = comparer.compare(base, comparisons[layer]);
            if (differences && sink)
                sink(layer, blocks[i], *differences);
        }
    }

    std::vector<Difference> results;
    for (const Comparison &comparison : comparisons) {
        results.push_back(comparison.result());
        if (results.back().comparedSquareMetres <= 0)
            analysis.task.warn(QString("%1 and %2 have no heights at the same place.")
                                   .arg(base.name(), comparison.other.name()));
    }
    return results;
}

} // namespace tellurion
