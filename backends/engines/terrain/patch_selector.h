#pragma once

#include "backends/device.h"
#include "backends/kernels/terrain_types.h"

namespace tellurion {

/// Runs the kernel that chooses a terrain's patches for one camera.
class PatchSelector {
public:
    PatchSelector(Device &device, std::size_t mostTiles);

    /// Builds the kernel, so that the first selection does not wait. Safe from any thread.
    static void prepare(Device &device);

    /// The room for a PatchDraw for each of so many tiles, then every patch that they can give.
    static std::size_t resultBytes(std::size_t tiles);

    /// Queues the selection. `nodes` is the terrain's node table.
    void select(Queue &queue, const SplitView &view, double focalPixels, const Buffer &nodes,
                const std::vector<CandidateTile> &tiles, Buffer &result);

private:
    std::unique_ptr<Buffer> m_tiles;
};

} // namespace tellurion
