#include "backends/engines/analysis/change_statistics.h"

#include "core/terrain/terrain.h"

#include <algorithm>
#include <numeric>

namespace tellurion {
namespace {

constexpr std::int64_t mostBlockSums = 1 << 20;

BlockSums cellsOfRuns(std::span<const OutlineCells::Run> runs)
{
    const int left = std::ranges::min(runs, {}, &OutlineCells::Run::first).first;
    const int right = std::ranges::max(runs, {}, &OutlineCells::Run::end).end;
    BlockSums cells(right - left, runs.back().row - runs.front().row + 1, 4096);
    for (const OutlineCells::Run &run : runs)
        cells.addRun(run.row - runs.front().row, run.first - left, run.end - left);
    return cells;
}

} // namespace

ChangeStatistics::ChangeStatistics(const ChangeGround &ground, const RobustSpread &expected,
                                   double leastChangeMetres)
    : m_ground(ground), m_centre(std::isnan(expected.median) ? 0 : float(expected.median)),
      m_limit(std::isnan(expected.median)
                  ? INFINITY
                  : float(std::max(5 * expected.nmad, expected.magnitude95))),
      m_leastChangeMetres(leastChangeMetres),
      m_errors(ground.window.columns, ground.window.rows, mostBlockSums), m_stable(m_errors),
      m_compared(m_errors)
{
}

float ChangeStatistics::errorOf(float difference) const
{
    return std::clamp(difference - m_centre, -m_limit, m_limit);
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

void ChangeStatistics::add(const GridWindow &block, std::span<const float> differences,
                           std::span<const std::uint8_t> inside,
                           std::span<const std::uint8_t> unstable)
{
    const std::int64_t left = block.column - m_ground.window.column;
    const std::int64_t top = block.row - m_ground.window.row;
    const std::int64_t lastInSum = (std::int64_t(1) << m_errors.level) - 1;
    for (std::int64_t row = 0; row < block.rows; ++row) {
        const std::size_t stableBefore = m_stableCells;
        int insideCells = 0;
        int voids = 0;
        for (std::int64_t column = 0; column < block.columns;) {
            // The cells that share one block sum.
            const std::int64_t first = column;
            const std::int64_t end =
                std::min(((left + first) | lastInSum) + 1 - left, block.columns);
            int compared = 0;
            int stable = 0;
            float errors = 0;
            for (std::int64_t i = row * block.columns + first; column < end; ++column, ++i) {
                const bool isInside = inside.empty() || inside[i];
                insideCells += isInside;
                if (differences.empty() || std::isnan(differences[i])) {
                    voids += isInside;
                    continue;
                }
                compared += isInside;
                if (unstable.empty() || !unstable[i]) {
                    errors += errorOf(differences[i]);
                    if (((m_stableCells + stable++) & (m_keptEvery - 1)) == 0)
                        keep(differences[i]);
                }
            }
            m_stableCells += stable;
            m_compared.atCell(left + first, top + row) += float(compared);
            m_stable.atCell(left + first, top + row) += float(stable);
            m_errors.atCell(left + first, top + row) += errors;
        }
        const double area = m_ground.scale.cellAreaAt(
            {double(block.column) + double(block.columns - 1) / 2, double(block.row + row)});
        m_insideSquareMetres += insideCells * area;
        m_voidSquareMetres += voids * area;
        m_stableSquareMetres += double(m_stableCells - stableBefore) * area;
    }
    if (m_errors.level > 0 && !differences.empty())
        addNearPairs(block, differences, unstable);
    if (m_ground.inside)
        addFeatures(block, differences);
}

/// The pairs that are too near for the window's block sums come from a band of each block.
void ChangeStatistics::addNearPairs(const GridWindow &block, std::span<const float> differences,
                                    std::span<const std::uint8_t> unstable)
{
    const auto isStable = [&](std::size_t i) {
        return !std::isnan(differences[i]) && (unstable.empty() || !unstable[i]);
    };
    std::size_t first = 0;
    while (first < differences.size() && !isStable(first))
        ++first;
    const std::int64_t firstRow = std::int64_t(first) / block.columns;
    const std::int64_t rows = std::min<std::int64_t>(block.rows - firstRow, 64);
    if (rows == 0)
        return;
    BlockSums errors(block.columns, rows, block.columns * rows);
    BlockSums counts = errors;
    for (std::size_t i = 0, from = firstRow * block.columns; i < errors.sums.size(); ++i, ++from) {
        if (isStable(from)) {
            errors.sums[i] = errorOf(differences[from]);
            counts.sums[i] = 1;
        }
    }
    m_covariogram.add(errors, counts, 0, std::size_t(2) * m_errors.level + 2);
}

void ChangeStatistics::addFeatures(const GridWindow &block, std::span<const float> differences)
{
    for (const OutlineCells::Run &run : m_ground.inside->runsIn(block)) {
        const double area = m_ground.scale.cellAreaAt(
            {double(block.column) + (run.first + run.end - 1) / 2.0, double(block.row + run.row)});
        FeatureChange &change =
            m_features
                .try_emplace(run.feature, FeatureChange{.feature = run.feature, .meanMetres = 0})
                .first->second;
        change.areaSquareMetres += (run.end - run.first) * area;
        if (differences.empty())
            continue;
        for (const float metres :
             differences.subspan(run.row * block.columns + run.first, run.end - run.first)) {
            if (std::isnan(metres))
                continue;
            change.comparedSquareMetres += area;
            change.meanMetres += metres * area;
            if (std::abs(metres) >= float(m_leastChangeMetres))
                (metres > 0 ? change.gainCubicMetres : change.lossCubicMetres) +=
                    std::abs(metres) * area;
        }
    }
}

void ChangeStatistics::finish(Difference &difference, bool isAligned)
{
    difference.voidFraction = m_voidSquareMetres / m_insideSquareMetres;
    difference.stableSquareMetres = m_stableSquareMetres;
    double commonVariance = NAN; // of the part of the error that every cell shares
    if (m_stableCells >= (m_ground.unstable ? leastStableCells : 1)) {
        const RobustSpread spread = RobustSpread::of(std::move(m_kept));
        difference.stableMedianMetres = spread.median;
        difference.stableNmadMetres = spread.nmad;

        const double mean = std::accumulate(m_errors.sums.begin(), m_errors.sums.end(), 0.0)
                            / double(m_stableCells);
        for (std::size_t i = 0; i < m_errors.sums.size(); ++i)
            m_errors.sums[i] -= float(mean * m_stable.sums[i]);
        m_covariogram.add(m_errors, m_stable, m_errors.level > 0 ? 2 * m_errors.level + 2 : 0,
                          SIZE_MAX);
        m_covariogram.finish(m_stable);
        difference.correlationMetres =
            m_covariogram.rangeCells() * std::sqrt(m_stableSquareMetres / double(m_stableCells));

        // Alignment hands the stable ground's own error on. An offset that is left there, beyond
        // what chance explains, is an error of every cell.
        const double stableVariance = m_covariogram.varianceOfMean(m_stable);
        const double offset = m_centre + mean;
        commonVariance = (isAligned && m_ground.unstable ? stableVariance : 0)
                         + std::max(offset * offset - 4 * stableVariance, 0.0);
    }
    const auto errorOver = [&](const BlockSums &cells, double squareMetres) {
        return std::sqrt(m_covariogram.varianceOfMean(cells) + commonVariance) * squareMetres;
    };
    difference.netErrorCubicMetres = errorOver(m_compared, difference.comparedSquareMetres);
    if (!m_ground.inside)
        return;
    const std::vector<OutlineCells::Run> &runs = m_ground.inside->runs();
    for (auto &[feature, change] : m_features) {
        change.meanMetres /= change.comparedSquareMetres;
        const auto first = std::ranges::lower_bound(runs, feature, {}, &OutlineCells::Run::feature);
        const auto end = std::ranges::upper_bound(runs, feature, {}, &OutlineCells::Run::feature);
        if (change.comparedSquareMetres > 0)
            change.netErrorCubicMetres =
                errorOver(cellsOfRuns({first, end}), change.comparedSquareMetres);
        difference.features.push_back(change);
    }
}

} // namespace tellurion
