#include "backends/engines/terrain/patch_selector.h"

namespace tellurion {
namespace {

constexpr int nodesPerTile = TILE_PATCHES * TILE_PATCHES;

} // namespace

PatchSelector::PatchSelector(Device &device, std::size_t mostTiles)
    : m_tiles(device.allocate(mostTiles * sizeof(CandidateTile)))
{
}

void PatchSelector::prepare(Device &device)
{
    device.prepare("selectPatches");
}

std::size_t PatchSelector::resultBytes(std::size_t tiles)
{
    return tiles * (sizeof(PatchDraw) + nodesPerTile * sizeof(Patch));
}

void PatchSelector::select(Queue &queue, const SplitView &view, double focalPixels,
                           const Buffer &nodes, const std::vector<CandidateTile> &tiles,
                           Buffer &result)
{
    Q_ASSERT(resultBytes(tiles.size()) <= result.bytes());
    if (tiles.empty())
        return;
    queue.write(*m_tiles, tiles);
    queue.launch({"selectPatches", tiles.size(), nodesPerTile},
                 {view, float(focalPixels), nodes, *m_tiles, result});
}

} // namespace tellurion
