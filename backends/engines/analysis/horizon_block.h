#pragma once

#include "backends/device.h"
#include "backends/engines/analysis/analysis.h"
#include "backends/kernels/horizon_types.h"
#include "core/measure/gap_filling.h"
#include "core/measure/grid_to_grid.h"
#include "core/measure/sight_frame.h"

#include <cmath>

namespace tellurion {

/// Observers on a terrain, and all the ground that can hide the sky from them.
struct HorizonScene {
    const Terrain &terrain;
    std::span<const std::shared_ptr<const Terrain>> far = {};
    double mastMetres = 0;
};

/// Holds on a device what the kernels of horizon.cl need for one block of observers: the terrain's
/// own samples near them, then rings of all the terrains that are each twice as wide and as coarse
/// as the last. So memory grows only with the logarithm of how far they see.
class HorizonBlock {
public:
    /// Throws Error if a far terrain cannot be matched with the first.
    HorizonBlock(const Analysis &analysis, const HorizonScene &scene);

    /// One observer. Throws Error where there is no height.
    void load(MapPoint point);
    /// Fills buffers of results for the batch that is under way. They hold the whole block.
    using Work = std::function<void(std::span<const ScratchBuffer> results)>;
    /// Loads each block of a window, calls `work` for each batch of its cells, and gives the
    /// results to the sink. Returns a summary of each layer.
    std::vector<ValueSummary> map(const GridWindow &window, std::size_t layers, int cellsPerBatch,
                                  const QString &stage, const Work &work, const ResultSink &sink);

    const SightFrame &frame() const { return *m_frame; }
    const HorizonSetup &setup() const { return m_setup; }
    /// The greatest angle between the frame's z and an observer's vertical.
    double spreadRadians() const { return m_spreadRadians; }
    /// Of the first observer, above the datum.
    double eyeMetres() const { return m_eyeMetres; }
    /// For the kernels, from body-fixed positions in metres.
    std::vector<HorizonTarget> targetsAt(std::span<const glm::dvec3> positions) const;

    /// Runs a kernel whose own parameters follow the block's. `rays` is the work of an item.
    void launch(const char *kernel, std::size_t items, double rays, const auto &...own) const
    {
        m_analysis.queue.launchInPieces(Launch::over(kernel, items), rays, m_analysis.task,
                                        {*m_heights, *m_rings, *m_nodes, m_setup, own...});
    }

private:
    struct Source {
        const Terrain *terrain;
        GridPlace place;
        GridToGrid fromFirst;
    };
    struct Lattice;
    struct Ring;

    /// False if none of the observers is on the globe.
    bool load(GridPoint first, const GridWindow &cells, std::vector<float> grounds);
    Lattice latticeOf(GridPoint first, const GridWindow &cells);
    double straightMetres(const Lattice &lattice, double mostMetres) const;
    Ring nearRing(GridPoint first, const GridWindow &cells, const Lattice &lattice,
                  double farMetres) const;
    Ring farRing(const Lattice &lattice, double nearMetres, double farMetres,
                 double spacingMetres) const;

    const Analysis &m_analysis;
    const Terrain &m_terrain;
    std::vector<std::shared_ptr<const Terrain>> m_far; ///< on the terrain's vertical datum
    std::vector<Source> m_sources; ///< the terrain, then the far ones from fine to coarse
    double m_highestMetres;
    std::optional<SightFrame> m_frame;
    HorizonSetup m_setup{};
    double m_spreadRadians = 0;
    double m_eyeMetres = 0;
    ScratchBuffer m_heights;
    ScratchBuffer m_rings;
    ScratchBuffer m_nodes;
};

/// Enough to keep a device busy, and few enough for progress to show.
inline int cellsPerBatchOn(const Device &device)
{
    return device.info().isGpu ? 1 << 20 : 1 << 16;
}

/// Clockwise from y. The whole skyline is wanted along it.
inline HorizonBearing bearingAlong(double azimuthRadians)
{
    return {float(std::sin(azimuthRadians)), float(std::cos(azimuthRadians)), -1e9F, 1e9F};
}

/// `count` of those, evenly spread.
std::vector<HorizonBearing> evenBearings(int count);

} // namespace tellurion
