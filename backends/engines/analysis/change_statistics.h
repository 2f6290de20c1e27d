#pragma once

#include "backends/engines/analysis/alignment.h"
#include "backends/engines/analysis/difference.h"
#include "core/measure/void_filling.h"

#include <map>

namespace tellurion {

/// What is known of a block's cells, row by row.
struct ChangeBlock {
    GridWindow cells;
    glm::i64vec2 corner; ///< in the window that is measured
    SmoothField areas;
    std::vector<std::uint8_t> inside; ///< these two are empty where the ground has no outlines
    std::vector<std::uint8_t> unstable;
    BlockHeights base;
    std::vector<float> differences; ///< empty if the other terrain lies elsewhere
    std::vector<float> other;       ///< its heights; empty too unless they are needed
};

/// Gathers, block by block, what the differences say of their own error, and each outline's change.
class ChangeStatistics {
public:
    /// Differences that are far outside those of the fit's sample are blunders or real change, and
    /// count towards the error as if they were at its limit.
    ChangeStatistics(const ChangeGround &ground, const Alignment &fit, bool isAligned,
                     double leastChangeMetres);

    bool needsOtherHeights() const { return m_ground.inside || !m_fit.water.ofOther.empty(); }
    /// `toRise` turns the rise along columns and rows into that along the axes of a shift.
    void add(const ChangeBlock &block, const glm::mat2 &toRise);
    /// Fills in all but the sums, which it needs, and the alignment.
    void finish(Difference &difference);

    std::size_t stableCells() const { return m_stableCells; }
    /// The mean slope of the measured ground, less that of the stable ground.
    double slopeBeyondStable() const;

private:
    /// Sums over cells, each times its area.
    struct Outline {
        FeatureChange change;
        GridWindow bounds; ///< in the window
        std::size_t cellsLeft = 0;
        double ownSquareMetres = 0; ///< with each cell shared among the outlines that hold it
        Alignment::Terms terms{};
        std::optional<OutlineBlocks> blocks = {}; ///< from its first cell to its last
        VoidFill fill = {};
        CellPairs comparedCells = {};
        CellPairs allCells = {};
    };

    float errorOf(float difference) const;
    bool isStable(const ChangeBlock &block, std::int64_t column, std::int64_t row) const;
    void keep(float difference);
    void addRow(const ChangeBlock &block, std::int64_t row, const glm::mat2 &toRise);
    void addNearPairs(const ChangeBlock &block);
    void addTerms(Alignment::Terms &sums, const ChangeBlock &block, std::int64_t column,
                  std::int64_t row, const glm::mat2 &toRise, double area) const;
    void addOutlines(const ChangeBlock &block, const glm::mat2 &toRise);
    void finishStable(Difference &difference);
    /// Of the mean of some cells, in m², with what every cell shares.
    double varianceOver(const CellPairs &cells, Alignment::Terms sums) const;
    void finishOutlines(Difference &difference);

    const ChangeGround &m_ground;
    Alignment m_fit;
    bool m_isAligned;
    float m_centre;
    float m_limit;
    double m_leastChangeMetres;
    BlockSums m_errors;
    BlockSums m_stable;
    BlockSums m_compared;
    BlockSums m_inside;
    Covariogram m_covariogram;
    std::size_t m_stableCells = 0;
    std::size_t m_keptEvery = 1;
    std::vector<float> m_kept; ///< of the stable differences
    double m_stableSquareMetres = 0;
    double m_insideSquareMetres = 0;
    double m_voidSquareMetres = 0;
    Alignment::Terms m_terms{}; ///< of the compared cells
    double m_stableVariance = NAN;
    double m_offsetVariance = NAN;
    std::map<std::uint32_t, Outline> m_outlines;
};

} // namespace tellurion
