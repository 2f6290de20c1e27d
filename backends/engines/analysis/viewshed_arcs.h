#pragma once

#include "backends/engines/analysis/analysis.h"
#include "backends/kernels/analysis_types.h"

namespace tellurion {

/// Finds a viewshed along great circles, on a grid in degrees that is not rotated.
class ArcViewshed {
public:
    /// `straight` describes the observer and the window as for rays that are straight on the grid.
    void compute(const Analysis &analysis, const GridDescription &grid, const GridWindow &window,
                 const ViewshedSetup &straight, const Buffer &heights, const Buffer &visible);

private:
    ScratchBuffer m_angles;
    ScratchBuffer m_firstOfRay;
    ScratchBuffer m_horizons;
};

} // namespace tellurion
