#include "backends/engines/terrain/patch_selector.h"

namespace tellurion {

PatchSelector::PatchSelector(Device &device, Queue &queue, const TerrainLayout &layout,
                             const std::vector<TerrainNode> &nodes)
    : m_nodes(device), m_tiles(device), m_patches(device)
{
    m_nodes.assign(queue, nodes);
    // Growing would stall a frame in the middle of a flight.
    const std::size_t usualTiles = std::min(layout.tileCount, 2048);
    m_tiles.reserve(queue, usualTiles * sizeof(CandidateTile));
    m_patches.reserve(queue, usualTiles * sizeof(TilePatches));
}

void PatchSelector::select(Queue &queue, const SplitView &view, double focalPixels,
                           const Buffer &knots, const std::vector<CandidateTile> &tiles)
{
    m_tileCount = tiles.size();
    m_tiles.assign(queue, tiles);
    m_patches.reserve(queue, tiles.size() * sizeof(TilePatches));
    queue.launch({"selectPatches", tiles.size(), TILE_NODES},
                 {view, float(focalPixels), knots, *m_nodes, *m_tiles, *m_patches});
}

std::vector<TilePatches> PatchSelector::read(Queue &queue) const
{
    if (m_tileCount == 0)
        return {};
    return queue.read<TilePatches>(*m_patches, m_tileCount);
}

} // namespace tellurion
