#pragma once

#include "backends/engines/analysis/analysis.h"
#include "backends/engines/analysis/change_ground.h"
#include "backends/engines/analysis/resampling_plan.h"

namespace tellurion {

/// Cells of stable ground, with the other terrain round them on the device: all of them, or else
/// patches that are spread over the ground. Water is left out.
class StableSample {
public:
    struct Cell {
        glm::vec2 place;    ///< its column and row in the window
        glm::vec2 rise;     ///< to the east and north; 0 if it is to have no say in a shift
        float height;       ///< of the base
        float aroundHeight; ///< the mean of its neighbours, which has not its own noise
        float difference;   ///< NaN where the other terrain has no height
    };

    /// The planner is left with no shift.
    StableSample(const Analysis &analysis, const ChangeGround &ground, const Terrain &other,
                 ResamplingPlanner &planner, std::size_t enoughCells);

    /// Gives the cells the differences of the other terrain when it is moved east and north. They
    /// are other cells if that takes it far.
    void shiftTo(glm::dvec2 metres);

    const std::vector<Cell> &cells() const { return m_cells; }
    const WaterLevels &water() const { return m_water; }
    /// Of the finer of the two terrains.
    double cellMetres() const { return m_cellMetres; }

private:
    void read(glm::dvec2 shiftMetres);
    void readBlock(const GridWindow &block);
    void leaveOutWater();

    const Analysis &m_analysis;
    const ChangeGround &m_ground;
    const Terrain &m_other;
    ResamplingPlanner &m_planner;
    std::size_t m_enoughCells;
    glm::dvec2 m_readAt{};
    double m_cellMetres = 0;
    double m_otherCellsPerMetre = 0;
    WaterLevels m_water;
    std::vector<Cell> m_cells;
    std::vector<StableCell> m_onOther;
    std::vector<float> m_nearestOther;
    std::vector<StablePatch> m_patches;
    std::vector<float> m_heights;
    struct {
        ScratchBuffer heights;
        ScratchBuffer patches;
        ScratchBuffer cells;
        ScratchBuffer found;
    } m_onDevice;
};

} // namespace tellurion
