#pragma once

#include "backends/device.h"
#include "backends/kernels/terrain_types.h"

namespace tellurion {

/// Runs the kernels that choose a terrain's patches for one camera.
class PatchSelector {
public:
    PatchSelector(Device &device, std::size_t mostTiles);

    /// Builds the kernels, so that the first selection does not wait. Safe from any thread.
    static void prepare(Device &device);

    /// The room for a PatchDraw and every patch that so many tiles can give.
    static std::size_t resultBytes(std::size_t tiles);

    /// Queues the selection. `nodes` is the terrain's node table.
    void select(Queue &queue, const SplitView &view, double focalPixels, const Buffer &nodes,
                const std::vector<CandidateTile> &tiles, Buffer &result);

private:
    std::unique_ptr<Buffer> m_tiles;
    std::unique_ptr<Buffer> m_verdicts;
    std::unique_ptr<Buffer> m_tallies;
};

} // namespace tellurion
