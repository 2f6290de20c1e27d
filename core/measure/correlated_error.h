#pragma once

#include <cstdint>
#include <span>
#include <vector>

/// The error of a mean of errors that are correlated in space: their covariance, summed over all
/// pairs of cells (Rolstad and others, 2009; Hugonnet and others, 2022).
///
/// Pairs are classed by distance, so that each is in one class and all are summed in linear time.
/// Class 0 is a cell with itself. A pair is in class 2k + 1, or 2k + 2, if it is in no earlier one
/// and its blocks of 2^k cells are at most 1, or 2, blocks apart along rows and columns.
namespace tellurion {

/// The median, and 1.4826 times the median distance from it. NaN for no values.
struct RobustSpread {
    static RobustSpread of(std::vector<float> values);

    double median = 0;
    double nmad = 0;
    double magnitude95 = 0; ///< 95% of the values are no further from the median
};

/// A number for each cell, summed over square blocks of 2^level cells.
struct BlockSums {
    /// With the least level at which there are no more than `mostBlocks`.
    BlockSums(std::int64_t cellColumns, std::int64_t cellRows, std::int64_t mostBlocks);

    float &atCell(std::int64_t column, std::int64_t row)
    {
        return sums[(row >> level) * columns + (column >> level)];
    }
    /// Adds `each` for each cell from `first` up to `end`.
    void addRun(int row, int first, int end, float each);
    /// For each class, the sum over its pairs of their product, in both orders. Above level 0, the
    /// classes up to 2 × level + 1 are all in that one.
    std::vector<double> pairProducts() const;

    int level = 0;
    std::int64_t columns = 0;
    std::int64_t rows = 0;
    std::vector<float> sums;
};

/// How some cells lie, as far as the error of their mean goes.
struct CellPairs {
    CellPairs() = default;
    /// `counts` has 1 for each cell.
    explicit CellPairs(const BlockSums &counts);

    int level = 0;
    double cells = 0;
    std::vector<double> pairs; ///< as BlockSums::pairProducts
};

/// Of errors, by the class of a pair.
class Covariogram {
public:
    /// Takes the pairs of the classes from `first` up to `end`. `counts` has 1 where there is an
    /// error, and `errors` have a mean of about 0.
    void add(const BlockSums &errors, const BlockSums &counts, std::size_t first, std::size_t end);
    /// Ends the covariance where it first reaches 0, beyond which it is noise. `counts` is all the
    /// ground whose mean was taken from the errors.
    void finish(const BlockSums &counts);

    /// Of the mean error of some cells. NaN if there are none.
    double varianceOfMean(const CellPairs &among) const;
    /// Of the sum of each cell's error times a weight, which is given at level 0.
    double varianceOfSum(const BlockSums &weights) const;
    /// Where the covariance falls under a twentieth of the variance.
    double rangeCells() const;

private:
    std::vector<double> m_products;
    std::vector<double> m_pairs;
    std::vector<double> m_covariances;
};

} // namespace tellurion
