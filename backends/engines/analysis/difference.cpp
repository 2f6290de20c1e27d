#include "backends/engines/analysis/difference.h"

#include "backends/device.h"
#include "backends/engines/analysis/change_statistics.h"
#include "backends/engines/analysis/resampling_plan.h"
#include "core/base/error.h"
#include "core/base/task.h"
#include "core/geodata/vectors.h"
#include "core/terrain/terrain.h"
#include "core/terrain/vertical_datum.h"

#include <algorithm>
#include <cmath>

namespace tellurion {
namespace {

static_assert(Histogram::binCount == HISTOGRAM_BINS);

/// The running totals of one comparison.
struct Comparison {
    std::shared_ptr<const Terrain> other;
    ResamplingPlanner planner;
    std::array<double, DIFFERENCE_SUMS> sums{};
    float lowest = INFINITY;
    float highest = -INFINITY;
    Histogram histogram = {};
    Alignment applied = {};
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

    void startBlock(const GridWindow &block)
    {
        const glm::i64vec2 corner(block.column - m_ground.window.column,
                                  block.row - m_ground.window.row);
        m_block = {block, corner, m_ground.scale.cellAreasIn(block), {}, {}, {}, {}, {}};
        m_hasBase = false;
        if (m_ground.inside)
            m_block.inside = m_ground.inside->maskOf(block);
        if (m_ground.unstable)
            m_block.unstable = m_ground.unstable == m_ground.inside
                                   ? m_block.inside
                                   : m_ground.unstable->maskOf(block);
        m_mask.reserve(m_analysis, std::max<std::size_t>(m_block.inside.size(), 1));
        if (m_ground.inside)
            m_analysis.queue.write(*m_mask, m_block.inside);
    }

    /// The block's differences inside the outlines, or null if the other terrain lies elsewhere.
    const Buffer *compare(Comparison &comparison)
    {
        const GridWindow &block = m_block.cells;
        const std::size_t cells = cellsOf(block);
        Queue &queue = m_analysis.queue;
        std::vector<ResamplingPlan> plans = comparison.planner.plan(block);
        if (!plans.empty() || std::ranges::any_of(m_block.inside, std::identity()))
            readBase();
        m_block.differences.clear();
        m_block.other.clear();
        if (!plans.empty()) {
            for (ScratchBuffer *target : {&m_differences, &m_otherHeights})
                queue.launch(
                    Launch::over("fillMissing", cells),
                    {target->reserve(m_analysis, cells * sizeof(float)), std::uint32_t(cells)});
            for (ResamplingPlan &plan : plans)
                subtract(plan, comparison);
            m_block.differences = queue.read<float>(*m_differences, cells);
            if (comparison.statistics->needsOtherHeights())
                m_block.other = queue.read<float>(*m_otherHeights, cells);
        }
        comparison.statistics->add(m_block, comparison.planner.toRiseAt(centreOf(block)));
        if (plans.empty())
            return nullptr;
        if (m_ground.inside)
            queue.launch(Launch::over("keepInside", cells),
                         {*m_mask, std::uint32_t(cells), *m_differences});
        count(comparison);
        return &*m_differences;
    }

private:
    void readBase()
    {
        if (std::exchange(m_hasBase, true))
            return;
        const GridWindow &block = m_block.cells;
        m_block.base = {m_ground.base, block};
        std::vector<float> heights(cellsOf(block));
        for (std::int64_t row = 0; row < block.rows; ++row)
            std::copy_n(m_block.base.row(row), block.columns, &heights[row * block.columns]);
        m_base.assign(m_analysis, heights);
    }

    void subtract(ResamplingPlan &plan, Comparison &comparison)
    {
        const Alignment &fit = comparison.applied;
        for (DifferenceSegment &segment : plan.segments) {
            const auto [row, column] = std::div(std::int64_t(segment.first), m_block.cells.columns);
            const glm::dvec2 place = m_block.corner + glm::i64vec2(column, row);
            segment.lift = -float(fit.biasAt(place.x, place.y, 0));
            segment.liftPerCell = -float(fit.factors[Alignment::Column]);
        }
        Queue &queue = m_analysis.queue;
        const std::size_t segments = plan.segments.size();
        const std::size_t groups = (segments + SEGMENTS_PER_GROUP - 1) / SEGMENTS_PER_GROUP;
        uploadHeights(m_analysis, *comparison.other, plan.otherWindow, m_other);
        m_segments.assign(m_analysis, plan.segments);
        m_totals.reserve(m_analysis, groups * sizeof(DifferenceTotals));
        queue.launch({"differenceBlock", groups, ANALYSIS_LANES},
                     {*m_base, *m_other, int(plan.otherWindow.columns), int(plan.otherWindow.rows),
                      *m_segments, std::uint32_t(segments), -float(fit.factors[Alignment::Height]),
                      m_leastChangeMetres, int(m_ground.inside != nullptr), *m_mask, *m_differences,
                      *m_otherHeights, *m_totals});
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
                     {*m_differences, std::uint32_t(cellsOf(m_block.cells)),
                      float(1 / histogram.binWidth), *m_counts});
        const auto counts = queue.read<std::uint32_t>(*m_counts, groups * HISTOGRAM_BINS);
        for (std::size_t i = 0; i < counts.size(); ++i)
            histogram.counts[i % HISTOGRAM_BINS] += counts[i];
    }

    const Analysis &m_analysis;
    const ChangeGround &m_ground;
    float m_leastChangeMetres;
    ChangeBlock m_block{};
    ScratchBuffer m_mask;
    bool m_hasBase = false;
    ScratchBuffer m_otherHeights;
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
    return QString("there is too little stable ground: %1 cells %2have a height in both %3 and %4 "
                   "and are not water, and %5 are needed")
        .arg(QString::number(cells), outlines ? QString("outside %1 ").arg(outlines->name) : "",
             base.name(), other.name(), QString::number(leastStableCells));
}

/// Without alignment, says what the stable ground suggests.
void hintAtShift(const Alignment &fit, const Terrain &base, const Terrain &other, Task &task)
{
    const CellSize cell = middleCellOf(base.description());
    const bool isAside =
        fit.spreadRatio < 0.95 && glm::length(fit.shiftMetres) > 0.05 * cell.rowMetres;
    const bool isAbove = std::abs(fit.before.median) > std::max(fit.before.nmad, 0.01);
    const auto text = [](double metres) { return QString::number(metres, 'f', 2); };
    if (fit.cells >= leastStableCells && (isAside || isAbove))
        task.warn(
            QString("the differences look like a shift: %1 fits %2 better when it is moved by "
                    "%3 m east, %4 m north and %5 m up. ⟦align⟧ does that.")
                .arg(other.name(), base.name(), text(isAside ? fit.shiftMetres.x : 0),
                     text(isAside ? fit.shiftMetres.y : 0),
                     text(isAside ? -fit.factors[Alignment::One] : -fit.before.median)));
    else if ((fit.hasTilt || fit.hasHeightBias) && fit.after.nmad < 0.9 * fit.before.nmad)
        task.warn(QString("the differences look like a %1 of %2. ⟦align⟧ removes that.")
                      .arg(fit.hasTilt ? "tilt" : "bias with height", other.name()));
}

/// On the base's vertical datum, unless only alignment can bring it there.
std::shared_ptr<const Terrain> comparable(const Terrain &base,
                                          const std::shared_ptr<const Terrain> &other, bool aligns,
                                          Task &task)
{
    const QString &datum = base.georeference().verticalDatum;
    if (datumsDiffer(datum, other->georeference().verticalDatum)) {
        if (const HeightShift shift(other->description(), datum); !shift.isKnown() && aligns)
            return other;
        else if (!shift.isKnown())
            throw Error(shift.refusal() + " Or let ⟦align⟧ remove the offset.");
    }
    return onVerticalDatumOf(base, other, task);
}

/// A shift that is not known changes no volume if the measured ground slopes as the stable ground
/// does.
void requireShift(const Comparison &comparison, Task &task)
{
    constexpr double negligibleSlope = 0.02;
    const QString why =
        "the stable ground " + comparison.applied.whyUnshifted + " to show a horizontal shift";
    if (comparison.statistics->slopeBeyondStable() > negligibleSlope)
        throw Error(
            QString(
                "%1 cannot be aligned: %2, and on the slopes that are measured a shift would pass "
                "for a change. Leave more ground outside the outlines, or leave out ⟦align⟧.")
                .arg(comparison.other->name(), why));
    task.warn(QString("%1, so %2 is only moved up or down.").arg(why, comparison.other->name()));
}

} // namespace

void describeAlignment(const Alignment &fit, const ResamplingPlanner &planner,
                       const GridWindow &window, Difference &result)
{
    using enum Alignment::Term;
    result.shift = {fit.shiftMetres.x, fit.shiftMetres.y, 0 - fit.factors[One]};
    const glm::dmat2 toRise = planner.toRiseAt(
        {double(window.column) + fit.mean[Column], double(window.row) + fit.mean[Row]});
    if (fit.hasTilt)
        result.tilt = toRise * glm::dvec2(fit.factors[Column], fit.factors[Row]);
    if (fit.hasHeightBias)
        result.heightBias = fit.factors[Height];
}

namespace {

/// Adds the polygons that hold no cell, and warns of all that have no figures.
void listEveryOutline(const Vectors &outlines, const Terrain &other, Difference &result, Task &task)
{
    std::map<std::size_t, FeatureChange> all;
    for (const FeatureChange &change : result.features)
        all[change.feature] = change;
    for (const Vectors::Part &part : outlines.parts) {
        if (part.isRing())
            all.try_emplace(part.feature, FeatureChange{.feature = part.feature});
    }
    result.features.clear();
    for (const auto &[feature, change] : all)
        result.features.push_back(change);
    const auto empty = std::ranges::count(result.features, 0, &FeatureChange::comparedSquareMetres);
    if (empty > 0 && result.comparedSquareMetres > 0)
        task.warn(QString("%1 of the %2 outlines of %3 hold no cell that %4 can be compared at, "
                          "and are left out of the totals.")
                      .arg(QString::number(empty), QString::number(all.size()), outlines.name,
                           other.name()));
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
    for (const std::shared_ptr<const Terrain> &given : others) {
        ResamplingPlanner planner(base.description(), given->description(), task);
        const std::shared_ptr<const Terrain> other = comparable(base, given, outlines.aligns, task);
        Comparison &comparison = comparisons.emplace_back(Comparison{other, std::move(planner)});
        const Alignment fit = align(analysis, ground, *other, comparison.planner, outlines.aligns);
        comparison.statistics.emplace(ground, fit, outlines.aligns, leastChangeMetres);
        if (!outlines.aligns) {
            hintAtShift(fit, base, *other, task);
            continue;
        }
        if (fit.cells < leastStableCells)
            throw Error(tooLittleStableGround(base, *other, changing, fit.cells)
                        + " to align them.");
        comparison.applied = fit;
        comparison.planner.setShift(fit.shiftMetres);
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
        comparison.statistics->finish(result);
        if (!comparison.applied.whyUnshifted.isEmpty())
            requireShift(comparison, task);
        if (outlines.aligns)
            describeAlignment(comparison.applied, comparison.planner, window, result);
        if (inside)
            listEveryOutline(*outlines.inside, *comparison.other, result, task);
        if (const std::optional<DatumShift> datum = comparison.planner.datumShift()) {
            result.datumShift = datum->name;
            result.datumShiftAccuracyMetres = datum->accuracyMetres.value_or(NAN);
        }
        const std::size_t stableCells = comparison.statistics->stableCells();
        if (result.comparedSquareMetres <= 0)
            task.warn(QString("%1 and %2 have no heights at the same place%3.")
                          .arg(base.name(), comparison.other->name(),
                               inside ? " inside the outlines" : ""));
        else if (changing && stableCells < leastStableCells)
            task.warn(tooLittleStableGround(base, *comparison.other, changing, stableCells)
                      + " for an error of the volume.");
        else if (inside && result.stableSquareMetres < result.comparedSquareMetres / 20)
            task.warn("there is little stable ground, under a twentieth of the area that is "
                      "measured, so the error of the volume may be too small.");
    }
    return results;
}

} // namespace tellurion
