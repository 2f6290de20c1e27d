#include "backends/engines/terrain/rasteriser.h"

namespace tellurion {
namespace {

constexpr std::size_t hitBytes = 8;

} // namespace

KernelRasteriser::KernelRasteriser(Device &device, Queue &queue)
    : m_device(device), m_queue(queue), m_hits(device), m_blockCount(device), m_blocks(device)
{
}

void KernelRasteriser::prepare()
{
    for (const char *kernel : {"drawPatches", "drawRims", "drawWalls", "drawBlocks"})
        m_device.prepare(kernel);
}

void KernelRasteriser::reserve(QSize pixels, int samples)
{
    const std::size_t count = std::size_t(pixels.width()) * pixels.height() * samples;
    // Hits are read two at a time.
    m_hits.reserve(m_queue, (count + 1) * hitBytes);
    m_blocks.reserve(m_queue, (count / 16 + 4096) * sizeof(TriangleBlock));
}

const Buffer &KernelRasteriser::draw(std::span<const GroundMesh> meshes, const Buffer &maps,
                                     const Buffer &entries)
{
    const Viewport &viewport = meshes.front().viewport;
    m_queue.zero(*m_hits, 0, hitBytes * viewport.width * viewport.height * viewport.samples);
    for (int pass = 0; pass < (m_device.info().hasWideAtomics ? 1 : 2); ++pass) {
        for (const GroundMesh &mesh : meshes)
            drawMesh(mesh, maps, entries, pass);
    }
    return *m_hits;
}

void KernelRasteriser::drawMesh(const GroundMesh &mesh, const Buffer &maps, const Buffer &entries,
                                int isSecondPass)
{
    const TerrainSelection &selection = mesh.selection;
    const LatticePlace &place = selection.drawn().placement.forKernels();
    const Buffer &knots = *selection.drawn().knots;
    const TileAtlas &atlas = selection.atlas();
    const auto room = int((*m_blocks).bytes() / sizeof(TriangleBlock));
    const auto overPatches = [&](const char *kernel, int lanes) {
        m_queue.launch({kernel, selection.tileCount() * TILE_NODES, lanes},
                       {mesh.viewport, place, mesh.part, isSecondPass, knots, atlas.tiles(),
                        selection.overview(), mesh.patches, maps, entries, *m_hits, *m_blockCount,
                        *m_blocks, room});
    };
    const auto drawBlocks = [&](const TerrainPart &part) {
        const std::size_t groups =
            std::size_t(m_device.info().computeUnits) * (m_device.info().isGpu ? 128 : 16);
        m_queue.launch({"drawBlocks", groups, 64},
                       {mesh.viewport, part, isSecondPass, maps, entries, *m_hits, *m_blockCount,
                        *m_blocks, room});
    };

    m_queue.zero(*m_blockCount, 0, sizeof(unsigned));
    overPatches("drawPatches", PATCH_FANS);
    if (place.firstRowIsPole == 0 || place.lastRowIsPole == 0)
        overPatches("drawRims", RIM_FANS);
    drawBlocks(mesh.part);

    if (const int walls = mesh.part.endFan - mesh.part.firstWallFan; walls > 0) {
        TerrainPart uncut = mesh.part;
        uncut.cuts = 0;
        m_queue.zero(*m_blockCount, 0, sizeof(unsigned));
        m_queue.launch(Launch::over("drawWalls", walls, 32),
                       {mesh.viewport, place, uncut, isSecondPass, knots, atlas.tiles(),
                        atlas.slotTable(), mesh.levels, mesh.walls, maps, entries, *m_hits,
                        *m_blockCount, *m_blocks, room});
        drawBlocks(uncut);
    }
}

} // namespace tellurion
