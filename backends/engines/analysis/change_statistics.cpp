#include "backends/engines/analysis/change_statistics.h"

#include "core/terrain/terrain.h"

#include <numeric>

namespace tellurion {
namespace {

constexpr std::int64_t mostBlockSums = 1 << 20;

/// The base's, or else the other terrain's less its bias. Where neither has one, it is interpolated
/// along the row.
std::vector<float> heightsOfRow(const ChangeBlock &block, std::int64_t row,
                                const std::function<double(std::int64_t, float)> &biasAt)
{
    std::vector<float> heights(block.base.row(row), block.base.row(row) + block.cells.columns);
    for (std::int64_t i = 0, last = -1; i < std::ssize(heights); ++i) {
        const std::int64_t cell = row * block.cells.columns + i;
        if (!block.other.empty() && std::isnan(heights[i]))
            heights[i] = float(block.other[cell] - biasAt(i, block.other[cell]));
        if (std::isnan(heights[i]))
            continue;
        for (std::int64_t gap = last + 1; last >= 0 && gap < i; ++gap)
            heights[gap] =
                std::lerp(heights[last], heights[i], float(gap - last) / float(i - last));
        last = i;
    }
    return heights;
}

} // namespace

ChangeStatistics::ChangeStatistics(const ChangeGround &ground, const Alignment &fit, bool isAligned,
                                   double leastChangeMetres)
    : m_ground(ground), m_fit(fit), m_isAligned(isAligned), m_leastChangeMetres(leastChangeMetres),
      m_errors(ground.window.columns, ground.window.rows, mostBlockSums), m_stable(m_errors),
      m_compared(m_errors), m_inside(m_errors)
{
    const RobustSpread &expected = isAligned ? fit.after : fit.before;
    m_centre = std::isnan(expected.median) ? 0 : float(expected.median);
    m_limit = std::isnan(expected.median)
                  ? INFINITY
                  : float(std::max(5 * expected.nmad, expected.magnitude95));
    if (!ground.inside)
        return;
    for (const OutlineCells::Run &run : ground.inside->runs()) {
        Outline &outline = m_outlines
                               .try_emplace(run.feature, Outline{{.feature = run.feature},
                                                                 {run.first, run.row, 0, 0}})
                               .first->second;
        GridWindow &box = outline.bounds;
        const std::int64_t left = std::min<std::int64_t>(box.column, run.first);
        box = {left, box.row, std::max<std::int64_t>(box.column + box.columns, run.end) - left,
               run.row + 1 - box.row};
        outline.cellsLeft += run.end - run.first;
    }
}

float ChangeStatistics::errorOf(float difference) const
{
    return std::clamp(difference - m_centre, -m_limit, m_limit);
}

inline bool ChangeStatistics::isStable(const ChangeBlock &block, std::int64_t column,
                                       std::int64_t row) const
{
    const std::int64_t i = row * block.cells.columns + column;
    return !std::isnan(block.differences[i]) && (block.unstable.empty() || !block.unstable[i])
           && !m_fit.water.isWater(block.base.row(row)[column],
                                   block.other.empty() ? NAN : block.other[i]);
}

void ChangeStatistics::keep(float difference)
{
    constexpr std::size_t mostKept = std::size_t(1) << 22;
    m_kept.push_back(difference);
    if (m_kept.size() < mostKept)
        return;
    for (std::size_t i = 0; i < mostKept / 2; ++i)
        m_kept[i] = m_kept[2 * i];
    m_kept.resize(mostKept / 2);
    m_keptEvery *= 2;
}

void ChangeStatistics::add(const ChangeBlock &block, const glm::mat2 &toRise)
{
    for (std::int64_t row = 0; row < block.cells.rows; ++row)
        addRow(block, row, toRise);
    if (m_errors.level > 0 && !block.differences.empty())
        addNearPairs(block);
    if (m_ground.inside)
        addOutlines(block, toRise);
}

void ChangeStatistics::addRow(const ChangeBlock &block, std::int64_t row, const glm::mat2 &toRise)
{
    const std::int64_t left = block.corner.x;
    const std::int64_t line = block.corner.y + row;
    const std::int64_t lastInSum = (std::int64_t(1) << m_errors.level) - 1;
    const bool hasTerms = m_isAligned && m_ground.unstable;
    const bool isEven = !m_ground.scale.followsProjection();
    double area = block.areas.at(double(block.cells.columns - 1) / 2, double(row));
    for (std::int64_t column = 0; column < block.cells.columns;) {
        // The cells that share one block sum.
        const std::int64_t first = column;
        const std::int64_t end =
            std::min(((left + first) | lastInSum) + 1 - left, block.cells.columns);
        area = isEven ? area : block.areas.at(double(first + end - 1) / 2, double(row));
        int inside = 0;
        int compared = 0;
        int stable = 0;
        float errors = 0;
        for (std::int64_t i = row * block.cells.columns + first; column < end; ++column, ++i) {
            const bool isInside = block.inside.empty() || block.inside[i];
            inside += isInside;
            if (block.differences.empty() || std::isnan(block.differences[i]))
                continue;
            compared += isInside;
            if (hasTerms && isInside)
                addTerms(m_terms, block, column, row, toRise, area);
            if (isStable(block, column, row)) {
                errors += errorOf(block.differences[i]);
                if (((m_stableCells + stable++) & (m_keptEvery - 1)) == 0)
                    keep(block.differences[i]);
            }
        }
        m_stableCells += stable;
        m_inside.atCell(left + first, line) += float(inside);
        m_compared.atCell(left + first, line) += float(compared);
        m_stable.atCell(left + first, line) += float(stable);
        m_errors.atCell(left + first, line) += errors;
        m_insideSquareMetres += inside * area;
        m_voidSquareMetres += (inside - compared) * area;
        m_stableSquareMetres += stable * area;
    }
}

void ChangeStatistics::addTerms(Alignment::Terms &sums, const ChangeBlock &block,
                                std::int64_t column, std::int64_t row, const glm::mat2 &toRise,
                                double area) const
{
    glm::vec2 rise = toRise * block.base.riseAt(column, row);
    if (std::isnan(rise.x))
        rise = {m_fit.mean[Alignment::East], m_fit.mean[Alignment::North]};
    const glm::dvec2 place = block.corner + glm::i64vec2(column, row);
    const Alignment::Terms terms{rise.x, rise.y, 1, place.x, place.y, block.base.row(row)[column]};
    for (std::size_t i = 0; i < terms.size(); ++i)
        sums[i] += area * terms[i];
}

/// The pairs that are too near for the window's block sums come from a band of each block.
void ChangeStatistics::addNearPairs(const ChangeBlock &block)
{
    const std::int64_t columns = block.cells.columns;
    std::int64_t first = 0;
    while (first < std::ssize(block.differences)
           && !isStable(block, first % columns, first / columns))
        ++first;
    const std::int64_t firstRow = first / columns;
    const std::int64_t rows = std::min<std::int64_t>(block.cells.rows - firstRow, 64);
    if (rows == 0)
        return;
    BlockSums errors(columns, rows, columns * rows);
    BlockSums counts = errors;
    for (std::int64_t row = 0; row < rows; ++row) {
        for (std::int64_t column = 0; column < columns; ++column) {
            if (isStable(block, column, firstRow + row)) {
                errors.atCell(column, row) =
                    errorOf(block.differences[(firstRow + row) * columns + column]);
                counts.atCell(column, row) = 1;
            }
        }
    }
    m_covariogram.add(errors, counts, 0, std::size_t(2) * m_errors.level + 2);
}

void ChangeStatistics::addOutlines(const ChangeBlock &block, const glm::mat2 &toRise)
{
    std::vector<float> heights;
    int rowOfHeights = -1;
    for (const OutlineCells::Run &run : m_ground.inside->runsIn(block.cells)) {
        const auto biasAt = [&](std::int64_t column, float height) {
            const glm::dvec2 place = block.corner + glm::i64vec2(column, run.row);
            return m_isAligned ? m_fit.biasAt(place.x, place.y, height) : 0;
        };
        if (std::exchange(rowOfHeights, run.row) != run.row)
            heights = heightsOfRow(block, run.row, biasAt);
        Outline &outline = m_outlines.at(run.feature);
        FeatureChange &change = outline.change;
        if (!outline.blocks)
            outline.blocks.emplace(outline.bounds.columns, outline.bounds.rows);
        const auto left = int(block.corner.x - outline.bounds.column);
        const auto top = int(block.corner.y - outline.bounds.row);
        for (int column = run.first; column < run.end; ++column) {
            const std::int64_t i = run.row * block.cells.columns + column;
            const double area = block.areas.at(column, run.row);
            const float metres = block.differences.empty() ? NAN : block.differences[i];
            const float counted = std::abs(metres) < float(m_leastChangeMetres) ? 0 : metres;
            const float share = 1.0F / float(block.inside[i]);
            outline.blocks->add(left + column, top + run.row, area, share, counted, heights[column],
                                std::isnan(block.base.row(run.row)[column]) && !block.other.empty()
                                    && !std::isnan(block.other[i]));
            change.areaSquareMetres += area;
            outline.ownSquareMetres += area / block.inside[i];
            if (std::isnan(metres))
                continue;
            change.comparedSquareMetres += area;
            change.meanMetres += metres * area;
            (counted > 0 ? change.gainCubicMetres : change.lossCubicMetres) +=
                std::abs(counted) * area;
            if (m_isAligned)
                addTerms(outline.terms, block, column, run.row, toRise, area);
        }
        if ((outline.cellsLeft -= run.end - run.first) > 0)
            continue;
        if (change.comparedSquareMetres > 0) {
            outline.fill = outline.blocks->fill();
            outline.comparedCells = outline.blocks->comparedCells();
            outline.allCells = outline.blocks->allCells();
        }
        outline.blocks.reset();
    }
}

double ChangeStatistics::slopeBeyondStable() const
{
    using enum Alignment::Term;
    return m_terms[One] > 0 ? std::hypot(m_terms[East] / m_terms[One] - m_fit.mean[East],
                                         m_terms[North] / m_terms[One] - m_fit.mean[North])
                            : 0;
}

void ChangeStatistics::finishStable(Difference &difference)
{
    const RobustSpread spread = RobustSpread::of(std::move(m_kept));
    difference.stableMedianMetres = spread.median;
    difference.stableNmadMetres = spread.nmad;

    const double mean =
        std::accumulate(m_errors.sums.begin(), m_errors.sums.end(), 0.0) / double(m_stableCells);
    for (std::size_t i = 0; i < m_errors.sums.size(); ++i)
        m_errors.sums[i] -= float(mean * m_stable.sums[i]);
    m_covariogram.add(m_errors, m_stable, m_errors.level > 0 ? 2 * m_errors.level + 2 : 0,
                      SIZE_MAX);
    m_covariogram.finish(m_stable);
    difference.correlationMetres =
        m_covariogram.rangeCells() * std::sqrt(m_stableSquareMetres / double(m_stableCells));

    // An offset that is left there, beyond what chance explains, is an error of every cell.
    m_stableVariance = m_covariogram.varianceOfMean(CellPairs(m_stable));
    m_offsetVariance = std::max(std::pow(m_centre + mean, 2) - 4 * m_stableVariance, 0.0);
}

double ChangeStatistics::varianceOver(const CellPairs &cells, Alignment::Terms sums) const
{
    const double own = m_covariogram.varianceOfMean(cells) + m_offsetVariance;
    const double area = sums[Alignment::One];
    if (area == 0)
        return own;
    // Alignment hands the stable ground's own error on, and more the further it has to reach.
    for (double &sum : sums)
        sum /= area;
    return own + std::max(m_stableVariance, m_fit.varianceOn(sums));
}

void ChangeStatistics::finishOutlines(Difference &difference)
{
    VoidFill all;
    Alignment::Terms terms{};
    difference.totalSquareMetres = 0;
    for (auto &[feature, outline] : m_outlines) {
        FeatureChange &change = outline.change;
        const VoidFill &fill = outline.fill;
        if (change.comparedSquareMetres > 0) {
            change.meanMetres /= change.comparedSquareMetres;
            const double ofCompared = varianceOver(outline.comparedCells, outline.terms);
            change.netErrorCubicMetres = std::sqrt(ofCompared) * change.comparedSquareMetres;
            outline.terms[Alignment::Height] =
                fill.meanHeightMetres * outline.terms[Alignment::One];
            const double squared = change.areaSquareMetres * change.areaSquareMetres;
            change.totalCubicMetres =
                change.gainCubicMetres - change.lossCubicMetres + fill.cubicMetres;
            change.totalErrorCubicMetres = std::sqrt(
                std::max(varianceOver(outline.allCells, outline.terms) * squared + fill.variance,
                         ofCompared * squared)
                + std::pow(fill.beyondCubicMetres, 2));

            const double own = outline.ownSquareMetres / change.areaSquareMetres;
            difference.totalSquareMetres += outline.ownSquareMetres;
            all.cubicMetres += fill.ownCubicMetres;
            all.variance += fill.variance * own;
            all.beyondCubicMetres += fill.beyondCubicMetres * own;
            for (std::size_t i = 0; i < terms.size(); ++i)
                terms[i] +=
                    outline.terms[i] * outline.ownSquareMetres / change.comparedSquareMetres;
        }
        difference.features.push_back(change);
    }
    if (difference.totalSquareMetres == 0)
        return;
    for (const OutlineCells::Run &run : m_ground.inside->runs()) {
        if (m_outlines.at(run.feature).change.comparedSquareMetres == 0)
            m_inside.addRun(run.row, run.first, run.end, -1);
    }
    for (float &cells : m_inside.sums)
        cells = std::max(cells, 0.0F);
    const double squared = difference.totalSquareMetres * difference.totalSquareMetres;
    const double ofCompared =
        std::pow(difference.netErrorCubicMetres / difference.comparedSquareMetres, 2);
    const double ofAll =
        m_inside.sums == m_compared.sums ? ofCompared : varianceOver(CellPairs(m_inside), terms);
    difference.totalCubicMetres =
        difference.gainCubicMetres - difference.lossCubicMetres + all.cubicMetres;
    difference.totalErrorCubicMetres =
        std::sqrt(std::max(ofAll * squared + all.variance, ofCompared * squared)
                  + std::pow(all.beyondCubicMetres, 2));
}

void ChangeStatistics::finish(Difference &difference)
{
    difference.voidFraction = m_voidSquareMetres / m_insideSquareMetres;
    difference.stableSquareMetres = m_stableSquareMetres;
    if (m_stableCells >= (m_ground.unstable ? leastStableCells : 1))
        finishStable(difference);
    difference.netErrorCubicMetres =
        std::sqrt(varianceOver(CellPairs(m_compared), m_terms)) * difference.comparedSquareMetres;
    if (m_ground.inside)
        finishOutlines(difference);
}

} // namespace tellurion
