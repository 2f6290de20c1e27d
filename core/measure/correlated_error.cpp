#include "core/measure/correlated_error.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace tellurion {
namespace {

double quantileOf(std::vector<float> &values, double fraction)
{
    const double rank = fraction * double(values.size() - 1);
    const auto below = values.begin() + std::ptrdiff_t(rank);
    std::nth_element(values.begin(), below, values.end());
    const float above =
        below + 1 == values.end() ? *below : *std::min_element(below + 1, values.end());
    return std::lerp(double(*below), double(above), rank - std::floor(rank));
}

/// The cells of an endless grid that are in this class, or an earlier one, with one cell.
double cellsWithin(std::size_t pairClass)
{
    if (pairClass == 0)
        return 1;
    return std::ldexp(pairClass % 2 == 1 ? 9 : 25, int((pairClass - 1) / 2) * 2);
}

/// The sum of each value times those within `reach` of it along rows and columns.
template<int reach>
double productsWithin(const std::vector<float> &values, std::int64_t columns, std::int64_t rows)
{
    std::vector<double> line(columns + std::int64_t(2) * reach);
    double total = 0;
    for (std::int64_t row = 0; row < rows; ++row) {
        std::ranges::fill(line, 0);
        for (std::int64_t y = std::max<std::int64_t>(row - reach, 0);
             y <= std::min(row + reach, rows - 1); ++y) {
            for (std::int64_t x = 0; x < columns; ++x)
                line[x + reach] += values[y * columns + x];
        }
        for (std::int64_t x = 0; x < columns; ++x)
            total += values[row * columns + x]
                     * std::accumulate(&line[x], &line[x + std::int64_t(2) * reach] + 1, 0.0);
    }
    return total;
}

} // namespace

RobustSpread RobustSpread::of(std::vector<float> values)
{
    if (values.empty())
        return {NAN, NAN, NAN};
    const double median = quantileOf(values, 0.5);
    for (float &value : values)
        value = float(std::abs(value - median));
    return {median, 1.4826 * quantileOf(values, 0.5), quantileOf(values, 0.95)};
}

BlockSums::BlockSums(std::int64_t cellColumns, std::int64_t cellRows, std::int64_t mostBlocks)
    : columns(cellColumns), rows(cellRows)
{
    for (; columns * rows > mostBlocks; ++level) {
        columns = (columns + 1) / 2;
        rows = (rows + 1) / 2;
    }
    sums.resize(columns * rows);
}

void BlockSums::addRun(int row, int first, int end, float each)
{
    while (first < end) {
        const int next = std::min(((first >> level) + 1) << level, end);
        atCell(first, row) += each * float(next - first);
        first = next;
    }
}

std::vector<double> BlockSums::pairProducts() const
{
    std::vector<double> within(std::size_t(2) * level + 1);
    if (level == 0)
        within[0] = productsWithin<0>(sums, columns, rows);
    std::vector<float> values = sums;
    for (std::int64_t width = columns, height = rows;;) {
        within.push_back(productsWithin<1>(values, width, height));
        within.push_back(productsWithin<2>(values, width, height));
        if (std::max(width, height) <= 3)
            break;
        const std::int64_t halfWidth = (width + 1) / 2;
        std::vector<float> coarser(halfWidth * ((height + 1) / 2));
        for (std::int64_t y = 0; y < height; ++y) {
            for (std::int64_t x = 0; x < width; ++x)
                coarser[y / 2 * halfWidth + x / 2] += values[y * width + x];
        }
        values = std::move(coarser);
        width = halfWidth;
        height = (height + 1) / 2;
    }
    std::adjacent_difference(within.begin(), within.end(), within.begin());
    return within;
}

CellPairs::CellPairs(const BlockSums &counts)
    : level(counts.level), cells(std::accumulate(counts.sums.begin(), counts.sums.end(), 0.0)),
      pairs(counts.pairProducts())
{
}

void Covariogram::add(const BlockSums &errors, const BlockSums &counts, std::size_t first,
                      std::size_t end)
{
    const std::vector<double> products = errors.pairProducts();
    const std::vector<double> pairs = counts.pairProducts();
    end = std::min(end, pairs.size());
    m_pairs.resize(std::max(m_pairs.size(), end));
    m_products.resize(m_pairs.size());
    for (std::size_t i = first; i < end; ++i) {
        m_products[i] += products[i];
        m_pairs[i] += pairs[i];
    }
}

void Covariogram::finish(const BlockSums &counts)
{
    double least = INFINITY;
    for (std::size_t i = 0; i < m_pairs.size(); ++i) {
        // A class with no pair is taken to be as correlated as the one before.
        if (m_pairs[i] >= 1)
            least = std::min(least, m_products[i] / m_pairs[i]);
        if (!(least > 0))
            break;
        m_covariances.push_back(least);
    }
    // Taking out the mean took its variance from every covariance.
    const double taken = varianceOfMean(CellPairs(counts));
    for (double &covariance : m_covariances)
        covariance += taken;
}

double Covariogram::varianceOfSum(const BlockSums &weights) const
{
    std::vector<double> products = weights.pairProducts();
    products.resize(m_covariances.size());
    return std::max(
        std::inner_product(products.begin(), products.end(), m_covariances.begin(), 0.0), 0.0);
}

double Covariogram::varianceOfMean(const CellPairs &among) const
{
    const auto covariance = [&](std::size_t i) {
        return i < m_covariances.size() ? m_covariances[i] : 0;
    };
    const auto &[level, cells, pairs] = among;
    if (cells == 0)
        return NAN;
    // The pairs that the blocks cannot tell apart are shared out as on an endless grid.
    const std::size_t near = std::size_t(2) * level + 1;
    double nearCovariance = 0;
    for (std::size_t i = 1; i <= near; ++i)
        nearCovariance +=
            covariance(i) * (cellsWithin(i) - cellsWithin(i - 1)) / (cellsWithin(near) - 1);
    double sum = cells * covariance(0) + (pairs[0] + pairs[near] - cells) * nearCovariance;
    for (std::size_t i = near + 1; i < pairs.size(); ++i)
        sum += pairs[i] * covariance(i);
    return sum / (cells * cells);
}

double Covariogram::rangeCells() const
{
    std::size_t last = 0;
    while (last + 1 < m_covariances.size() && m_covariances[last + 1] > m_covariances[0] / 20)
        ++last;
    return std::sqrt(cellsWithin(last) / std::numbers::pi);
}

} // namespace tellurion
