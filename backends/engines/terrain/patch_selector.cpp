#include "backends/engines/terrain/patch_selector.h"

namespace tellurion {
namespace {

constexpr int nodesPerTile = TILE_PATCHES * TILE_PATCHES;

} // namespace

PatchSelector::PatchSelector(Device &device, std::size_t mostTiles)
    : m_tiles(device.allocate(mostTiles * sizeof(CandidateTile))),
      m_verdicts(device.allocate(mostTiles * nodesPerTile)),
      m_tallies(device.allocate(mostTiles * 2 * sizeof(unsigned)))
{
}

void PatchSelector::prepare(Device &device)
{
    device.prepare("judgePatches");
}

std::size_t PatchSelector::resultBytes(std::size_t tiles)
{
    return sizeof(PatchDraw) + tiles * nodesPerTile * sizeof(Patch);
}

void PatchSelector::select(Queue &queue, const SplitView &view, double focalPixels,
                           const Buffer &nodes, const std::vector<CandidateTile> &tiles,
                           Buffer &result)
{
    Q_ASSERT(resultBytes(tiles.size()) <= result.bytes());
    if (!tiles.empty())
        queue.write(*m_tiles, tiles);
    queue.launch({"judgePatches", tiles.size(), nodesPerTile},
                 {view, nodes, *m_tiles, *m_verdicts, *m_tallies});
    queue.launch({"packPatches", tiles.size() + 1, nodesPerTile},
                 {float(focalPixels), *m_tiles, *m_verdicts, *m_tallies, result});
}

} // namespace tellurion
