#include "backends/engines/terrain/terrain_selection.h"

#include "backends/kernels/terrain_picture_types.h"

namespace tellurion {
namespace {

/// Shading leaves a level for the next when its cells shrink below half of this.
constexpr double widestShadedCellPixels = 1.5;

} // namespace

TerrainSelection::TerrainSelection(std::shared_ptr<const Terrain> terrain, DeviceQueue drawing,
                                   DeviceQueue selecting, int mostTiles, std::function<void()> wake)
    : m_terrain(std::move(terrain)), m_drawing(drawing), m_selecting(selecting),
      m_atlas(m_terrain, drawing.device, mostTiles, std::move(wake)),
      m_overview(m_terrain->missingFraction() > 0 ? std::optional<TerrainOverview>(*m_terrain)
                                                  : std::nullopt),
      m_spanningNodes(m_overview ? m_overview->spanningNodes() : std::vector<TerrainNode>()),
      m_overviewHeights(drawing.device),
      m_selector(selecting.device, selecting.queue, m_terrain->layout(), nodes())
{
    if (m_overview)
        m_overviewHeights.assign(drawing.queue, m_overview->heightsMetres());
}

const std::vector<TerrainNode> &TerrainSelection::nodes() const
{
    return m_overview ? m_spanningNodes : m_terrain->summary().nodes;
}

TerrainSelection::Way &TerrainSelection::wayOf(const TerrainGeometry &geometry,
                                               const glm::dvec3 &eye)
{
    std::unique_ptr<Way> &way = m_ways.at(geometry.isCurved() ? 1 : 0);
    if (!way)
        way = std::make_unique<Way>(*m_terrain, geometry, nodes(), m_drawing.device,
                                    m_selecting.device);
    if (TerrainPlacement &placement = way->placed.placement;
        placement.follow(eye, m_request.exaggeration)) {
        way->placed.knots.assign(m_drawing.queue, placement.knots());
        way->selectingKnots.assign(m_selecting.queue, placement.knots());
    }
    return *way;
}

bool TerrainSelection::prepare(const TerrainGeometry &geometry, const Request &request, Task &task)
{
    m_request = request;
    m_lit = m_drawn = &wayOf(geometry, request.camera.eye);
    if (request.isLitOnBody && !geometry.isCurved()) {
        const TerrainGeometry onBody(m_terrain->description(), TerrainFrame::Body);
        m_lit = &wayOf(onBody, onBody.positionAtGrid(centreOf(m_terrain->description()), 0));
    }

    double coarsening = request.coarsening;
    std::vector<TileKey> needed = planTiles(coarsening);
    // The eye's own tile and its parents are needed at any limit, and may be all that fits.
    while (std::ssize(needed) > m_atlas.mostTiles() && coarsening < 1e4)
        needed = planTiles(coarsening *= 1.3);
    needed.resize(std::min<std::size_t>(needed.size(), m_atlas.mostTiles()));
    m_atlas.update(m_drawing.queue, needed, request.wait, task);
    m_candidates = m_drawn->planner.candidates(m_meshTiles, m_atlas.tileSlots());
    constexpr double aheadOfTheCamera = 1.1;
    if (2 * std::ssize(needed) < m_atlas.mostTiles())
        m_atlas.readAhead(shadingTiles(aheadOfTheCamera));
    return coarsening == request.coarsening;
}

std::vector<TileKey> TerrainSelection::shadingTiles(double widening) const
{
    const double cellMetres = drawn().placement.cellMetres();
    // A ray's cells are counted along one axis.
    const double shadowMetres =
        m_request.castsShadows ? double(SHADOW_CELLS) * m_view.place.cellDiagonal : 2 * cellMetres;
    return m_drawn->planner.shadingTiles(m_view, m_finestRangeMetres,
                                         float(shadowMetres + (widening - 1) * m_finestRangeMetres),
                                         m_atlas.mostTiles());
}

std::vector<TileKey> TerrainSelection::planTiles(double coarsening)
{
    const TerrainCamera &camera = m_request.camera;
    const double limit = coarsening > 1 ? std::max(m_request.maxPixelError, 0.1) * coarsening
                                        : m_request.maxPixelError;
    m_view = splitViewOf(drawn().placement, camera, limit);
    m_meshTiles = m_drawn->planner.meshTiles(m_view, m_atlas.mostTiles());
    m_finestRangeMetres = float(drawn().placement.cellMetres() * camera.focalPixels
                                / (widestShadedCellPixels * coarsening));

    std::vector<TileKey> needed = m_meshTiles;
    std::vector<bool> isListed(m_terrain->layout().tileCount);
    for (const TileKey tile : needed)
        isListed[m_terrain->layout().tileIndex(tile)] = true;
    std::ranges::copy_if(shadingTiles(1), std::back_inserter(needed), [&](TileKey tile) {
        return !isListed[m_terrain->layout().tileIndex(tile)];
    });
    return needed;
}

void TerrainSelection::select()
{
    m_selector.select(m_selecting.queue, m_view, m_request.camera.focalPixels,
                      *m_drawn->selectingKnots, m_candidates);
}

} // namespace tellurion
