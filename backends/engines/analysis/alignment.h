#pragma once

#include "backends/engines/analysis/analysis.h"
#include "backends/engines/analysis/change_ground.h"
#include "core/measure/correlated_error.h"

namespace tellurion {

class ResamplingPlanner;

/// How another terrain fits the base on stable ground. Their difference is taken to be a sum of
/// terms: a shift shows as one that follows the slope (Nuth and Kääb, 2011).
struct Alignment {
    /// The rise of the ground to the east and north, 1, a cell's column and row in the window, and
    /// its height.
    enum Term { East, North, One, Column, Row, Height, TermCount };
    using Terms = std::array<double, TermCount>;

    std::size_t cells = 0; ///< of the sample, with a height on both
    WaterLevels water;
    RobustSpread before; ///< of the differences
    RobustSpread after;
    /// The NMAD on sloping ground after the fit, over that before.
    double spreadRatio = 1;
    /// Why no horizontal shift could be found; empty if one was.
    QString whyUnshifted;

    glm::dvec2 shiftMetres{0};
    bool hasTilt = false;
    bool hasHeightBias = false;
    Terms mean{};    ///< of the stable ground
    Terms factors{}; ///< of each term from One on, less its mean; that of One is the offset there

    /// What is left to take from the shifted terrain at a cell.
    double biasAt(double column, double row, double height) const;
    /// Of the error that the fit leaves on ground whose terms have these means, in m².
    double varianceOn(const Terms &ground) const;

    std::array<Terms, TermCount> covariance{}; ///< of the shift and the factors
    /// How a fit of every term differs, and how far chance would make it differ.
    Terms untaken{};
    std::array<Terms, TermCount> untakenCovariance{};
};

/// Places on stable ground where the base is compared with another survey.
class AlignmentSample {
public:
    struct Cell {
        glm::vec2 place;    ///< its column and row in the window
        glm::vec2 rise;     ///< to the east and north; 0 if it is to have no say in a shift
        float height;       ///< of the base
        float aroundHeight; ///< the mean of its neighbours, which has not its own noise
        float difference;   ///< NaN where the other survey has no height
    };

    virtual ~AlignmentSample() = default;
    /// Gives the cells the differences of the other survey when it is moved east and north. They
    /// may be other cells if that takes it far.
    virtual void shiftTo(glm::dvec2 metres) = 0;
    const std::vector<Cell> &cells() const { return m_cells; }
    /// Of the finer of the two.
    double cellMetres() const { return m_cellMetres; }

protected:
    std::vector<Cell> m_cells;
    double m_cellMetres = 0;
};

/// As below, for a sample that has no shift yet.
Alignment fitAlignment(AlignmentSample &sample, std::size_t enoughCells, Task &task);

/// Fits by iteratively reweighted least squares, and keeps a tilt and a bias with height only if
/// they stand out from how the fit varies over the ground. Unless it `isWanted`, the sample is
/// smaller. The planner is left with no shift.
Alignment align(const Analysis &analysis, const ChangeGround &ground, const Terrain &other,
                ResamplingPlanner &planner, bool isWanted);

} // namespace tellurion
