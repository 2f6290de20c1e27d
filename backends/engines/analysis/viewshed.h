#pragma once

#include "backends/engines/analysis/viewshed_arcs.h"
#include "core/measure/observer.h"

namespace tellurion {

struct ViewshedSummary {
    double eyeMetres = 0; ///< above the datum
    double visibleSquareMetres = 0;
    double examinedSquareMetres = 0; ///< with heights, and within the radius
    /// The observer's, or on a very large grid the distance past which the body hides everything.
    std::optional<double> radiusMetres;
};

/// Finds what an observer sees of one terrain, with the body's curvature and refraction. It keeps
/// the heights on the device, so that moving the observer costs only the kernel.
/// Use it with one device, which outlives it.
class Viewshed {
public:
    explicit Viewshed(std::shared_ptr<const Terrain> terrain) : m_terrain(std::move(terrain)) {}

    const Terrain &terrain() const { return *m_terrain; }
    /// The cells that compute() examines. Throws Error if the observer is outside the grid.
    GridWindow windowFor(const Observer &observer) const;

    /// The sink takes 1 for a visible cell, 0 for a hidden one, and NaN for missing data or beyond
    /// the radius. Missing data hides nothing. Throws Error if the observer stands on missing data,
    /// or, with the figures, if the device cannot hold the window.
    ViewshedSummary compute(const Analysis &analysis, const Observer &observer,
                            const ResultSink &sink = {});

private:
    std::shared_ptr<const Terrain> m_terrain;
    GridWindow m_windowOnDevice;
    ScratchBuffer m_heights;
    ScratchBuffer m_visible;
    ScratchBuffer m_rows;
    ArcViewshed m_arcs;
};

} // namespace tellurion
