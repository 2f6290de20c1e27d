#include "ui/render/terrain/terrain_pass.h"

#include "core/base/error.h"
#include "core/text/quantities.h"
#include "ui/render/drapes/ground_drapes.h"
#include "ui/render/gl_context.h"
#include "ui/render/overlay.h"
#include "ui/render/renderer.h"
#include "ui/render/terrain/terrain_legends.h"
#include "ui/render/terrain/way_choice.h"

#include <QScopeGuard>

#include <algorithm>

namespace tellurion {
namespace {

constexpr double draftPixelError = 4;

/// Holds a terrain, in the eye's frame.
TerrainGeometry::Sphere seenSphereOf(const PlacedTerrain &placed, const Projection &projection)
{
    const TerrainGeometry::Sphere sphere =
        placed.geometry.boundingSphere(placed.terrain->minMetres() * placed.exaggeration,
                                       placed.terrain->maxMetres() * placed.exaggeration);
    const CellSize cell = middleCellOf(placed.terrain->description());
    return {projection.eye.pose.toLocal(placed.pose.toWorld(sphere.centre)),
            sphere.radiusMetres + (cell.columnMetres + cell.rowMetres) / 2};
}

/// The radius of that sphere on the screen; very large from inside it.
double radiusPixels(const PlacedTerrain &placed, const Projection &projection)
{
    const TerrainGeometry::Sphere sphere = seenSphereOf(placed, projection);
    return projection.focalPixels() * sphere.radiusMetres
           / std::max(glm::length(sphere.centre) - sphere.radiusMetres, 1e-6);
}

/// The pixels of the tile that a terrain can cover, counted from the picture's bottom left.
QRect pixelsOf(const PlacedTerrain &placed, const Projection &projection)
{
    const QRect tile = projection.tileFromBottom();
    const auto sphere = seenSphereOf(placed, projection);
    const glm::dvec3 centre = sphere.centre;
    // With room for walls and floors.
    const double reach = 1.2 * sphere.radiusMetres;
    if (-centre.z < 2 * reach)
        return tile;
    const glm::dvec2 middle = projection.sizePixels() / 2.0;
    const auto pixelOf = [&](double side, double nearness) {
        return glm::clamp(middle
                              + (glm::dvec2(centre) + side * reach) * projection.focalPixels()
                                    / (-centre.z - nearness * reach),
                          -2.0, 1e6);
    };
    const glm::ivec2 low = glm::min(pixelOf(-1, 1), pixelOf(-1, -1));
    const glm::ivec2 high = glm::max(pixelOf(1, 1), pixelOf(1, -1));
    return tile & QRect(QPoint(low.x, low.y), QPoint(high.x, high.y));
}

TerrainCamera cameraIn(const Pose &layer, const Projection &projection)
{
    const Pose eye = projection.eyeIn(layer);
    TerrainCamera camera;
    camera.eye = eye.origin;
    camera.axes = eye.rotation;
    camera.focalPixels = projection.focalPixels();
    const glm::dvec2 centre = projection.sizePixels() / 2.0;
    const QRect window = projection.tile.adjusted(-2, -2, 3, 3);
    camera.halfPicture = centre / camera.focalPixels;
    camera.windowLow =
        glm::dvec2(window.left() - centre.x, centre.y - window.bottom()) / camera.focalPixels;
    camera.windowHigh =
        glm::dvec2(window.right() - centre.x, centre.y - window.top()) / camera.focalPixels;
    return camera;
}

} // namespace

void TerrainPass::chooseDrawer(const Frame &frame)
{
    const TerrainDrawing drawing = frame.settings[setting::terrainDrawing];
    if (m_drawer && drawing == m_drawing)
        return;
    const GroundWay way = chooseWay(drawing, m_renderer.device(), frame.task);
    if (!m_drawer || way != m_way) {
        forgetDrawer();
        m_drawer = GroundDrawer::create(way, m_renderer.device(), m_renderer.timer());
    }
    m_drawing = drawing;
    m_way = way;
}

void TerrainPass::forgetDrawer()
{
    m_build.reset();
    m_areKernelsBuilt = false;
    m_grounds.clear();
    m_drawer.reset();
}

bool TerrainPass::kernelsAreBuilt(Quality quality)
{
    if (m_areKernelsBuilt)
        return true;
    if (!m_build)
        m_build.emplace(
            [&device = m_renderer.device().device(), &picture = m_drawer->picture()](Task &) {
                device.prepare("selectPatches");
                picture.prepare();
            },
            m_renderer.models().wakeFor());
    if (quality != Quality::Final && !m_build->isDone())
        return false;
    const auto forget = qScopeGuard([this] { m_build.reset(); });
    m_build->take();
    m_areKernelsBuilt = true;
    return true;
}

TerrainPass::Ground &TerrainPass::groundOf(const Frame &frame, const PlacedTerrain &placed)
{
    SharedDevice &device = m_renderer.device();
    const int mostTiles =
        TileAtlas::tilesIn(frame.settings[setting::terrainTileMemory], m_drawer->drawing().device);
    std::unique_ptr<Ground> &ground = m_grounds[placed.dataset];
    if (!ground || ground->selection.atlas().mostTiles() != mostTiles) {
        ground.reset();
        ground.reset(new Ground{{placed.terrain,
                                 m_drawer->drawing(),
                                 {device.device(), device.queue()},
                                 mostTiles,
                                 m_renderer.models().wakeFor()},
                                typicalSlopes(*placed.terrain)});
    }
    return *ground;
}

void TerrainPass::prepare(Frame &frame, std::vector<SharedBuffer *> &buffers)
{
    m_shown.clear();
    m_parts.clear();
    std::erase_if(m_grounds, [&](const auto &entry) {
        const Dataset *dataset = frame.scene.dataset(entry.first);
        return !entry.second || dataset == nullptr
               || dataset->ground().get() != &entry.second->selection.terrain();
    });
    std::erase_if(m_isWaiting, [&](const auto &entry) { return frame.isViewClosed(entry.first); });
    if (!frame.stage.terrains.empty())
        chooseDrawer(frame);
    bool &isWaiting = m_isWaiting[frame.view];
    isWaiting = !frame.stage.terrains.empty() && !kernelsAreBuilt(frame.quality);
    if (!m_build && m_grounds.empty() && frame.stage.terrains.empty())
        forgetDrawer();
    if (isWaiting || frame.stage.terrains.empty())
        return;

    chooseStyles(frame);
    constexpr int apron = GroundDrawer::apron;
    const int samples =
        frame.settings[setting::viewAntialiasing] && frame.quality != Quality::Draft ? 4 : 1;
    m_drawer->picture().arrange(frame.stage.terrains);
    m_drawer->reserve(frame.projection.tile.size() + QSize(2, 2) * apron, samples,
                      frame.quality != Quality::Final);
    QRect pixels;
    for (const PlacedTerrain &placed : frame.stage.terrains) {
        Ground &ground = groundOf(frame, placed);
        constexpr double smallestDrawnPixels = 0.3;
        const bool isDrawn = radiusPixels(placed, frame.projection) >= smallestDrawnPixels;
        // Also a terrain too small to see is placed now, and not in the middle of a flight.
        if (isDrawn || !ground.selection.atlas().hasTiles())
            select(frame, placed, ground);
        if (!isDrawn)
            continue;
        isWaiting = isWaiting || !ground.selection.atlas().isComplete();
        pixels |= pixelsOf(placed, frame.projection);
        m_shown.push_back({&placed,
                           &ground,
                           {frame, placed, ground.selection, m_styles.at(placed.dataset)->colorBy,
                            ground.typicalSlopes}});
    }
    m_canvas = {pixels.isEmpty() ? QRect() : pixels.adjusted(-apron, -apron, apron, apron),
                frame.projection.pictureSize, samples, frame.projection.nearMetres(),
                frame.projection.eye.distanceMetres};
    if (!pixels.isEmpty()) {
        m_parts.resize(frame.stage.terrains.size());
        for (const Shown &shown : m_shown) {
            const GroundJob job = jobFor(frame, *shown.placed);
            GroundPicture::Part &part = m_parts[shown.placed - frame.stage.terrains.data()];
            part = shown.light.part;
            part.showsVoids = job.hatchesVoids() || !job.drape.features().isEmpty();
        }
        buffers.push_back(&m_drawer->prepare(m_canvas, m_parts));
        frame.statistics.drawing = m_drawer->name();
    }

    if (!m_painter)
        m_painter = std::make_unique<GroundPainter>();
    for (const PlacedTerrain &placed : frame.stage.terrains)
        m_painter->prepare(jobFor(frame, placed));
}

void TerrainPass::select(Frame &frame, const PlacedTerrain &placed, Ground &ground)
{
    const bool isDraft = frame.quality == Quality::Draft;
    const double limit = frame.settings[setting::terrainMaxPixelError];
    // A small terrain, such as the next step of a time axis, is read sooner than a frame is missed.
    constexpr int fewTiles = 32;
    const bool waits =
        frame.quality == Quality::Final || placed.terrain->layout().tileCount <= fewTiles;
    const TerrainSelection::Request request{
        .camera = cameraIn(placed.pose, frame.projection),
        .exaggeration = placed.exaggeration,
        .maxPixelError = isDraft ? std::max(limit, draftPixelError) / 2 : limit,
        .coarsening = isDraft ? 2.0 : 1.0,
        .castsShadows = frame.settings[setting::terrainShadows] && !isDraft,
        .isLitOnBody = placed.isSunByDate,
        .wait = waits ? TileLoader::Wait::UntilOneIsRead : TileLoader::Wait::No};
    if (!ground.selection.prepare(placed.geometry, request, frame.task)
        && frame.quality == Quality::Final) {
        frame.task.warn(placed.terrain->name()
                        + ": this view needs more tiles than ⟦terrain.tile_memory⟧ holds, so it is "
                          "drawn with less detail than ⟦terrain.max_pixel_error⟧ asks.");
    }
}

/// Colours take in terrains too small to see, so that they hold still while the camera nears.
void TerrainPass::chooseStyles(Frame &frame)
{
    std::map<int, std::vector<const PlacedTerrain *>> groups;
    for (const PlacedTerrain &placed : frame.stage.terrains)
        groups[frame.styleGroupOf(placed)].push_back(&placed);
    m_styles.clear();
    for (const auto &[owner, members] : groups) {
        Settings settings = frame.settings;
        if (owner > 0)
            settings.overlay(frame.scene.dataset(owner)->settings);
        std::vector<const Terrain *> terrains;
        double steepness = 0;
        for (const PlacedTerrain *placed : members) {
            terrains.push_back(placed->terrain.get());
            steepness = std::max(steepness, groundOf(frame, *placed).typicalSlopes[0]);
        }
        const auto style = std::make_shared<TerrainStyle>(settings, terrains, steepness);
        for (const PlacedTerrain *placed : members) {
            m_styles[placed->dataset] = style;
            const auto mean = [&](const QString &key, const QString &text) {
                frame.meanings[{placed->dataset, key}] = text;
            };
            for (const QString group : {"terrain", "layer"}) {
                mean(group + ".color_range", intervalText({style->low, style->high}));
                mean(group + ".color_map", style->mapName);
            }
            mean("terrain.exaggeration", QString::number(placed->exaggeration, 'g', 3));
            mean("terrain.contours", QString::number(style->contourIntervalMetres.value_or(0)));
            mean(
                "terrain.shading",
                QString::number(shadingFactor(settings, steepness * placed->exaggeration), 'g', 3));
        }
    }
}

GroundJob TerrainPass::jobFor(const Frame &frame, const PlacedTerrain &placed) const
{
    return {frame, placed, *m_styles.at(placed.dataset), *frame.drapes.at(placed.dataset)};
}

void TerrainPass::compute(Frame &)
{
    if (m_parts.empty())
        return;
    for (const Shown &shown : m_shown)
        shown.ground->selection.select();
    m_drawer->compute(m_canvas, m_parts);
}

void TerrainPass::draw(Frame &frame)
{
    if (m_parts.empty())
        return;
    GlTimer &timer = m_renderer.timer();
    timer.lap("layers");
    m_drawer->draw(m_canvas, m_parts, [&](const GroundPicture::Canvas &band, GLuint fragments) {
        for (const Shown &shown : m_shown)
            m_painter->draw(jobFor(frame, *shown.placed), shown.light, band, fragments);
        timer.lap("colorGround");
    });
    if (frame.stage.bodies) {
        m_painter->writeDepths(frame);
        timer.lap("groundDepths");
    }
}

void TerrainPass::paint(Frame &frame, Overlay &overlay)
{
    // Among the planets or other terrains, a legend waits until its terrain is large enough to
    // read.
    double leastPixels = frame.projection.pictureSize.height() / 6.0;
    double largest = 0;
    for (const Shown &shown : m_shown)
        largest = std::max(largest, radiusPixels(*shown.placed, frame.projection));
    if (!frame.stage.bodies)
        leastPixels = std::min(leastPixels, largest / 6);
    const TerrainStyle *legible = nullptr;
    std::vector<const TerrainStyle *> painted;
    for (const Shown &shown : m_shown) {
        if (radiusPixels(*shown.placed, frame.projection) <= leastPixels)
            continue;
        legible = m_styles.at(shown.placed->dataset).get();
        if (!frame.drapes.at(shown.placed->dataset)->hidesColors()
            && frame.scene.dataset(shown.placed->dataset)->terrain()
            && std::ranges::count(painted, legible) == 0)
            paintColorLegend(*painted.emplace_back(legible), shown.placed->dataset, overlay);
    }
    if (legible && legible->contourIntervalMetres)
        overlay.caption(QString("Contours every %1 m").arg(*legible->contourIntervalMetres));
    if (legible && (frame.stage.anchor.terrain || !frame.stage.bodies))
        paintCompassAndScale(frame, overlay);
}

void TerrainPass::count(FrameStatistics &statistics)
{
    for (const Shown &shown : std::exchange(m_shown, {})) {
        if (m_parts.empty())
            break;
        for (const TilePatches &tile :
             shown.ground->selection.selector().read(m_renderer.device().queue())) {
            statistics.triangles += std::size_t(tile.count) * PATCH_TRIANGLES;
            statistics.pixelError = std::max<double>(statistics.pixelError, tile.pixelError);
        }
    }
}

bool TerrainPass::isBusy() const
{
    return std::ranges::any_of(m_isWaiting, [](const auto &entry) { return entry.second; });
}

PassKind terrainPass()
{
    return {.order = 20, .create = makePass<TerrainPass>};
}

} // namespace tellurion
