#include "ui/render/terrain/terrain_selection.h"

#include "core/base/task.h"
#include "ui/render/gl_context.h"

#include <algorithm>
#include <bit>

namespace tellurion {
namespace {

/// Shading leaves a level for the next when its cells shrink below half of this.
constexpr double widestShadedCellPixels = 1.5;
constexpr double draftPixelError = 4;

TerrainCamera cameraIn(const Pose &layer, const Projection &projection)
{
    TerrainCamera camera;
    camera.eye = layer.toLocal(projection.eye.pose.origin);
    camera.axes = glm::transpose(layer.rotation) * projection.eye.pose.rotation;
    camera.focalPixels = projection.focalPixels();
    const glm::dvec2 centre =
        glm::dvec2(projection.pictureSize.width(), projection.pictureSize.height()) / 2.0;
    const QRect window = projection.tile.adjusted(-1, -1, 2, 2);
    camera.halfPicture = centre / camera.focalPixels;
    camera.windowLow =
        glm::dvec2(window.left() - centre.x, centre.y - window.bottom()) / camera.focalPixels;
    camera.windowHigh =
        glm::dvec2(window.right() - centre.x, centre.y - window.top()) / camera.focalPixels;
    return camera;
}

} // namespace

bool castsShadows(const Frame &frame)
{
    return frame.settings[setting::terrainShadows] && frame.quality != Quality::Draft;
}

int shadowMapSize(const Frame &frame)
{
    const QSize picture = frame.projection.pictureSize;
    const auto side = unsigned(std::max(picture.width(), picture.height()));
    return castsShadows(frame) ? std::clamp(int(std::bit_ceil(side)), 1024, 4096) : 1;
}

TerrainSelection::TerrainSelection(std::shared_ptr<const Terrain> terrain, SharedDevice &device,
                                   int mostTiles, std::function<void()> wake)
    : m_terrain(std::move(terrain)), m_device(device), m_planner(*m_terrain),
      m_atlas(m_terrain, mostTiles, std::move(wake)),
      m_nodes(device.createReadOnlyBuffer(m_terrain->summary().nodes.data(),
                                          std::span(m_terrain->summary().nodes).size_bytes()))
{
    // Sharing a buffer takes milliseconds, which would stall the frame that adds a cascade.
    const int tiles = std::min(mostTiles, m_terrain->layout().tileCount);
    for (Pass &pass : m_passes) {
        pass.selector = std::make_unique<PatchSelector>(device.device(), tiles);
        pass.patches = device.createBuffer(PatchSelector::resultBytes(tiles));
        if (device.transfer() == Transfer::Mapped && !GlContext::isCurrentSoftware())
            pass.copyOnGpu = createGlBuffer(pass.patches->bytes(), nullptr, 0);
    }
}

void TerrainSelection::prepare(Frame &frame, const PlacedTerrain &placed,
                               std::vector<SharedBuffer *> &buffers)
{
    const TerrainCamera camera = cameraIn(placed.pose, frame.projection);
    m_anchor.emplace(*m_terrain, placed.geometry, camera.eye, placed.exaggeration);
    const TerrainGeometry::Chart &chart = placed.geometry.chart();
    m_cellMetres = placed.geometry.isCurved()
                       ? std::abs(chart.stepY) * placed.geometry.radiusMetres()
                       : std::sqrt(std::abs(chart.stepX * chart.stepY));
    planShadows(frame, placed, camera);

    const double limit = frame.settings[setting::terrainMaxPixelError];
    double coarsening = 1;
    std::vector<TileKey> needed;
    while (true) {
        needed = frame.quality == Quality::Draft
                     ? planTiles(camera, std::max(limit, draftPixelError) / 2, 2 * coarsening)
                     : planTiles(camera, limit, coarsening);
        if (std::ssize(needed) <= m_atlas.mostTiles())
            break;
        // The eye's own tile and its parents are needed at any limit, and may be all that fits.
        if (coarsening > 1e4) {
            needed.resize(m_atlas.mostTiles());
            break;
        }
        coarsening *= 1.3;
    }
    if (coarsening > 1 && frame.quality == Quality::Final) {
        frame.task.warn(m_terrain->name()
                        + ": this view needs more tiles than terrain.tile_memory holds, so it is "
                          "drawn with less detail than terrain.max_pixel_error asks.");
    }
    m_atlas.update(needed,
                   frame.quality == Quality::Final ? TileLoader::Wait::UntilOneIsRead
                                                   : TileLoader::Wait::No,
                   frame.task);

    buffers.push_back(m_nodes.get());
    for (Pass &pass : std::span(m_passes).first(1 + m_cascades.size())) {
        pass.candidates = m_planner.candidates(pass.tiles, m_atlas.tileSlots());
        pass.patches->setUsedBytes(PatchSelector::resultBytes(pass.candidates.size()));
        buffers.push_back(pass.patches.get());
    }
}

void TerrainSelection::planShadows(const Frame &frame, const PlacedTerrain &placed,
                                   const TerrainCamera &camera)
{
    m_cascades.clear();
    const double relief = (m_terrain->maxMetres() - m_terrain->minMetres()) * placed.exaggeration;
    if (!castsShadows(frame) || relief <= 0)
        return;

    ShadowRequest request;
    request.toSun = placed.toSun;
    std::tie(request.low, request.high) =
        m_planner.boundsOf(m_anchor->lattice, {m_terrain->layout().topLevel(), 0, 0});
    request.detailDepthMetres =
        std::max(0.4 * frame.projection.eye.distanceMetres, 16 * m_cellMetres);
    // Further off, a shadow is smaller than a pixel; over a wide arc of a globe, it would be night.
    request.farDepthMetres = relief * camera.focalPixels;
    const double radius = placed.geometry.radiusMetres();
    if (radius > 0 && glm::distance(request.low, request.high) > 0.2 * radius) {
        request.farDepthMetres = std::min(request.farDepthMetres, 0.1 * radius);
        request.detailDepthMetres = std::min(request.detailDepthMetres, request.farDepthMetres);
    }
    request.mapSize = shadowMapSize(frame);
    m_cascades = fitCascades(*m_anchor, camera, request);
}

std::vector<TileKey> TerrainSelection::planTiles(const TerrainCamera &camera, double maxPixelError,
                                                 double coarsening)
{
    const std::size_t most = m_atlas.mostTiles();
    const double limit = coarsening > 1 ? std::max(maxPixelError, 0.1) * coarsening : maxPixelError;
    std::vector<TileKey> needed;
    std::vector<bool> isListed(m_terrain->layout().tileCount);
    const auto need = [&](const std::vector<TileKey> &tiles) {
        for (const TileKey tile : tiles) {
            if (auto listed = isListed[m_terrain->layout().tileIndex(tile)]; !listed) {
                listed = true;
                needed.push_back(tile);
            }
        }
    };
    for (std::size_t i = 0; i <= m_cascades.size(); ++i) {
        Pass &pass = m_passes[i];
        const TerrainCamera &from = i == 0 ? camera : m_cascades[i - 1].sun;
        pass.view = splitViewOf(*m_anchor, from, i == 0 ? limit : coarsening);
        pass.focalPixels = from.focalPixels;
        pass.tiles = m_planner.meshTiles(pass.view, most);
        need(pass.tiles);
    }
    m_finestRangeMetres =
        float(m_cellMetres * camera.focalPixels / (widestShadedCellPixels * coarsening));
    need(m_planner.shadingTiles(cameraPass().view, m_finestRangeMetres, most));
    return needed;
}

void TerrainSelection::compute()
{
    for (Pass &pass : std::span(m_passes).first(1 + m_cascades.size())) {
        pass.selector->select(m_device.queue(), pass.view, pass.focalPixels, m_nodes->forKernels(),
                              pass.candidates, pass.patches->forKernels());
    }
}

void TerrainSelection::count(FrameStatistics &statistics) const
{
    std::vector<PatchDraw> draws(cameraPass().candidates.size());
    glGetNamedBufferSubData(cameraPass().patches->glName(), 0,
                            GLsizeiptr(std::span(draws).size_bytes()), draws.data());
    for (const PatchDraw &draw : draws) {
        statistics.triangles += std::size_t(draw.patchCount) * PATCH_INDICES / 3;
        statistics.pixelError = std::max<double>(statistics.pixelError, draw.pixelError);
    }
}

} // namespace tellurion
