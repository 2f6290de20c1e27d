#pragma once

#include "backends/engines/terrain/growing_buffer.h"
#include "backends/kernels/terrain_types.h"
#include "core/terrain/terrain.h"

namespace tellurion {

/// Runs the kernel that chooses a terrain's patches for one camera.
class PatchSelector {
public:
    /// None of the `nodes` is empty.
    PatchSelector(Device &device, Queue &queue, const TerrainLayout &layout,
                  const std::vector<TerrainNode> &nodes);

    /// Queues the selection. `knots` are those of the view's placement.
    void select(Queue &queue, const SplitView &view, double focalPixels, const Buffer &knots,
                const std::vector<CandidateTile> &tiles);

    /// A TilePatches for each tile of the last selection.
    const Buffer &patches() const { return *m_patches; }
    std::vector<TilePatches> read(Queue &queue) const;

private:
    GrowingBuffer m_nodes;
    GrowingBuffer m_tiles;
    GrowingBuffer m_patches;
    std::size_t m_tileCount = 0;
};

} // namespace tellurion
