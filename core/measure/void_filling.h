#pragma once

#include "core/measure/correlated_error.h"

/// Fills the voids of one outline with the change that was measured at the same heights in it: the
/// local hypsometric method of McNabb and others (2019).
namespace tellurion {

struct VoidFill {
    double cubicMetres = 0;
    double ownCubicMetres = 0; ///< with each cell shared among the outlines that hold it
    double variance = 0;       ///< in m⁶, from how the change scatters within its bands
    /// 1σ, for the voids that are higher or lower than all that was measured.
    double beyondCubicMetres = 0;
    double meanHeightMetres = 0; ///< of the whole outline
};

/// The cells of an outline, in at most some thousand square blocks.
class OutlineBlocks {
public:
    /// Of the rectangle that holds the cells.
    OutlineBlocks(int columns, int rows);

    /// `change` is NaN in a void, and so may `height` be. `share` is 1 over the count of outlines
    /// that hold the cell. A height `isChanged` if it is the other terrain's.
    void add(int column, int row, double squareMetres, float share, float change, float height,
             bool isChanged);

    /// Needs a compared cell.
    VoidFill fill() const;
    CellPairs comparedCells() const { return CellPairs(m_compared); }
    CellPairs allCells() const { return CellPairs(m_all); }

    /// Areas, and sums of area times metres.
    struct Block {
        double compared = 0;
        double change = 0;
        double height = 0;
        double voids = 0;
        double ownVoids = 0;
        double voidsWithHeight = 0;
        double voidsWithChangedHeight = 0;
        double voidHeight = 0;
    };

private:
    BlockSums m_all;
    BlockSums m_compared;
    std::vector<Block> m_blocks;
};

} // namespace tellurion
