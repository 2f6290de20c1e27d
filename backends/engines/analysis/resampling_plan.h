#pragma once

#include "backends/kernels/analysis_types.h"
#include "core/measure/bilinear_patches.h"
#include "core/measure/grid_to_grid.h"
#include "core/measure/ground_scale.h"

#include <vector>

namespace tellurion {

/// How some cells of a block read a window of the other grid.
struct ResamplingPlan {
    GridWindow otherWindow;
    std::vector<DifferenceSegment> segments;
};

/// Cuts blocks of a base grid into segments that are straight on another grid within a hundredth of
/// a cell, so that the kernel needs neither projections nor doubles.
class ResamplingPlanner {
public:
    /// Throws Error if the grids cannot be matched.
    ResamplingPlanner(const GridDescription &base, const GridDescription &other, Task &task);

    /// Plans for the cells of `block` that may lie on the other grid. There are several where one
    /// window would be too large.
    std::vector<ResamplingPlan> plan(const GridWindow &block) const;

    /// Moves the other grid by metres to the east and north, from where its file has it.
    void setShift(glm::dvec2 metres) { m_shiftMetres = metres; }
    /// Turns the base's rise along columns and rows into that along the axes of a shift: those of
    /// its map.
    glm::dmat2 toRiseAt(GridPoint point) const;
    /// A place on the base, after some metres along them.
    GridPoint moved(GridPoint point, glm::dvec2 metres) const;
    /// The other grid's columns and rows in a metre along those axes.
    glm::dmat2 otherCellsPerMetreAt(GridPoint point) const;
    std::optional<DatumShift> datumShift() const { return m_toOther.datumShift(); }

private:
    struct Patch;

    /// The base's steps to the next column and row, along the axes of a shift.
    glm::dmat2 shiftStepsAt(GridPoint point) const;
    std::optional<GridPoint> onOther(GridPoint point) const;

    /// The other grid's columns and rows in a step to the next column, and to the next row.
    glm::dmat2 otherCellsPerCellAt(GridPoint point) const;
    std::optional<Patch> patchOf(const BilinearPatch &probed) const;
    void addSegments(const Patch &patch, const GridWindow &block, const SmoothField &areas,
                     ResamplingPlan &plan) const;

    Georeference m_base;
    GridDescription m_other;
    glm::dvec2 m_shiftMetres{0};
    GridToGrid m_toOther;
    GroundScale m_scale;
    double m_otherTurnColumns = 0; ///< 0 unless the other grid goes around its body
    double m_otherSideMetres = 0;
};

} // namespace tellurion
