#pragma once

#include "backends/engines/analysis/alignment.h"
#include "backends/engines/analysis/analysis.h"
#include "backends/engines/analysis/change_ground.h"
#include "backends/engines/analysis/resampling_plan.h"

namespace tellurion {

/// Cells of stable ground, with the other terrain round them on the device: all of them, or else
/// patches that are spread over the ground. Water is left out.
class StableSample final : public AlignmentSample {
public:
    /// The planner is left with no shift.
    StableSample(const Analysis &analysis, const ChangeGround &ground, const Terrain &other,
                 ResamplingPlanner &planner, std::size_t enoughCells);

    void shiftTo(glm::dvec2 metres) override;
    const WaterLevels &water() const { return m_water; }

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
    double m_otherCellsPerMetre = 0;
    WaterLevels m_water;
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
