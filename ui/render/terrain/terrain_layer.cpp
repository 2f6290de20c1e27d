#include "ui/render/terrain/terrain_layer.h"

#include "core/base/error.h"
#include "ui/render/gl_context.h"
#include "ui/render/overlay.h"
#include "ui/render/renderer.h"
#include "ui/render/terrain/ground_painter.h"
#include "ui/render/terrain/terrain_drape.h"
#include "ui/render/terrain/terrain_legends.h"

#include <QScopeGuard>

#include <algorithm>

namespace tellurion {
namespace {

/// The radius of a terrain's bounding sphere on the screen; very large from inside it.
double radiusPixels(const PlacedTerrain &placed, const Projection &projection)
{
    const TerrainGeometry::Sphere sphere =
        placed.geometry.boundingSphere(placed.terrain->minMetres() * placed.exaggeration,
                                       placed.terrain->maxMetres() * placed.exaggeration);
    const double distance =
        glm::distance(placed.pose.toWorld(sphere.centre), projection.eye.pose.origin);
    return projection.focalPixels() * sphere.radiusMetres
           / std::max(distance - sphere.radiusMetres, 1e-6);
}

bool coversGrid(const TerrainTint *overlay, const Terrain &terrain)
{
    return overlay != nullptr && overlay->window.columns >= terrain.columns()
           && overlay->window.rows >= terrain.rows()
           && std::all_of(overlay->colors.begin(), overlay->colors.end(),
                          [](const glm::vec4 &color) { return color.a == 1; });
}

} // namespace

struct TerrainLayer::Ground {
    TerrainSelection selection;
    std::vector<double> typicalSlopes;
    std::unique_ptr<TerrainDrape> drape;
};

TerrainLayer::TerrainLayer(Renderer &renderer) : m_renderer(renderer) {}

TerrainLayer::~TerrainLayer() = default;

bool TerrainLayer::kernelsAreBuilt(Quality quality)
{
    if (m_areKernelsBuilt)
        return true;
    if (!m_build)
        m_build.emplace(
            [&device = m_renderer.device().device()](Task &) { PatchSelector::prepare(device); },
            m_renderer.models().wakeFor());
    if (quality != Quality::Final && !m_build->isDone())
        return false;
    const auto forget = qScopeGuard([this] { m_build.reset(); });
    m_build->take();
    m_areKernelsBuilt = true;
    return true;
}

TerrainLayer::Ground &TerrainLayer::groundOf(const Frame &frame, const PlacedTerrain &placed)
{
    const int mostTiles = TileAtlas::tilesIn(frame.settings[setting::terrainTileMemory]);
    std::unique_ptr<Ground> &ground = m_grounds[placed.dataset];
    if (!ground || ground->selection.atlas().mostTiles() != mostTiles) {
        ground.reset();
        ground.reset(new Ground{
            {placed.terrain, m_renderer.device(), mostTiles, m_renderer.models().wakeFor()},
            typicalSlopes(*placed.terrain),
            nullptr});
    }
    return *ground;
}

void TerrainLayer::prepare(Frame &frame, std::vector<SharedBuffer *> &buffers)
{
    m_shown.clear();
    std::erase_if(m_grounds, [&](const auto &entry) {
        const Dataset *dataset = frame.scene.dataset(entry.first);
        return !entry.second || dataset == nullptr
               || dataset->terrain().get() != &entry.second->selection.terrain();
    });
    bool &isWaiting = m_isWaiting.at(frame.view);
    isWaiting = !frame.stage.terrains.empty() && !kernelsAreBuilt(frame.quality);
    if (isWaiting)
        return;

    for (const PlacedTerrain &placed : frame.stage.terrains) {
        Ground &ground = groundOf(frame, placed);
        constexpr double smallestDrawnPixels = 0.3;
        if (radiusPixels(placed, frame.projection) < smallestDrawnPixels)
            continue;
        ground.selection.prepare(frame, placed, buffers);
        isWaiting = isWaiting || !ground.selection.atlas().isComplete();
        m_shown.push_back({&placed, &ground});
    }
    if (frame.stage.terrains.empty())
        return;
    chooseStyles(frame);
    updateDrapes(frame);
    if (!m_painter)
        m_painter = std::make_unique<GroundPainter>();
    // A software renderer compiles when it draws, and would only show its first picture later.
    if (GlContext::isCurrentSoftware())
        return;
    for (const PlacedTerrain &placed : frame.stage.terrains)
        m_painter->prepare(jobFor(frame, placed, groundOf(frame, placed)));
}

/// Colours take in terrains too small to see, so that they hold still while the camera nears.
void TerrainLayer::chooseStyles(const Frame &frame)
{
    std::map<int, std::vector<const PlacedTerrain *>>
        groups; // 0 has those with no style of their own
    for (const PlacedTerrain &placed : frame.stage.terrains)
        groups[TerrainStyle::isOwnStyle(frame.scene.dataset(placed.dataset)->settings)
                   ? placed.dataset
                   : 0]
            .push_back(&placed);
    m_styles.clear();
    for (const auto &[owner, members] : groups) {
        Settings settings = frame.settings;
        if (owner != 0)
            settings.overlay(frame.scene.dataset(owner)->settings);
        std::vector<const Terrain *> terrains;
        double steepness = 0;
        for (const PlacedTerrain *placed : members) {
            terrains.push_back(placed->terrain.get());
            steepness = std::max(steepness, groundOf(frame, *placed).typicalSlopes[0]);
        }
        const auto style = std::make_shared<TerrainStyle>(settings, terrains, steepness);
        for (const PlacedTerrain *placed : members)
            m_styles[placed->dataset] = style;
    }
}

GroundJob TerrainLayer::jobFor(const Frame &frame, const PlacedTerrain &placed,
                               const Ground &ground) const
{
    const auto overlay = frame.tints.find(placed.dataset);
    const bool hasOverlay = overlay != frame.tints.end() && overlay->second.glBuffer != 0;
    return {frame,
            placed,
            ground.selection,
            *m_styles.at(placed.dataset),
            ground.typicalSlopes,
            {},
            hasOverlay ? &overlay->second : nullptr,
            ground.drape ? ground.drape->texture() : 0};
}

void TerrainLayer::updateDrapes(Frame &frame)
{
    const std::optional<QString> path = frame.settings[setting::terrainDrape];
    std::size_t failures = 0;
    for (const auto &[placed, ground, showsColors] : m_shown) {
        if (!path) {
            ground->drape.reset();
            continue;
        }
        if (!ground->drape || ground->drape->path() != path) {
            ground->drape = std::make_unique<TerrainDrape>(*path, placed->terrain->description(),
                                                           m_renderer.models().wakeFor());
        }
        ground->drape->update(frame.quality == Quality::Final, frame.task);
        m_isWaiting.at(frame.view) |= ground->drape->isBusy();
        failures += ground->drape->failure().isEmpty() ? 0 : 1;
    }
    // An image may well cover only some of several terrains.
    if (failures < frame.stage.terrains.size())
        return;
    const QString &failure = m_shown.front().ground->drape->failure();
    if (frame.isStrict)
        throw Error(failure);
    frame.task.warn(failure);
}

void TerrainLayer::compute(Frame &)
{
    for (const Shown &shown : m_shown)
        shown.ground->selection.compute();
}

void TerrainLayer::draw(Frame &frame)
{
    std::vector<const PlacedTerrain *> drawn;
    for (const Shown &shown : m_shown) {
        if (!shown.ground->selection.cameraPass().candidates.empty())
            drawn.push_back(shown.placed);
    }
    for (Shown &shown : m_shown) {
        GroundJob job = jobFor(frame, *shown.placed, *shown.ground);
        shown.showsColors = job.drape == 0 && !coversGrid(job.overlay, *shown.placed->terrain);
        if (job.selection.cameraPass().candidates.empty())
            continue;
        job.insets = insetWorkFor(job.placed, job.selection.anchor(), drawn);
        m_painter->draw(job);
    }
}

void TerrainLayer::paint(Frame &frame, Overlay &overlay)
{
    // Among the planets, legends wait until a terrain is large enough to be read.
    const double leastPixels = frame.stage.bodies ? frame.projection.pictureSize.height() / 6.0 : 0;
    const TerrainStyle *legible = nullptr;
    std::vector<const TerrainStyle *> painted;
    for (const Shown &shown : m_shown) {
        if (radiusPixels(*shown.placed, frame.projection) <= leastPixels)
            continue;
        legible = m_styles.at(shown.placed->dataset).get();
        if (shown.showsColors && std::ranges::count(painted, legible) == 0)
            paintColorLegend(*painted.emplace_back(legible), overlay);
    }
    if (legible && legible->contourIntervalMetres)
        overlay.caption(QString("Contours every %1 m").arg(*legible->contourIntervalMetres));
    if (legible && (frame.stage.anchor.terrain || !frame.stage.bodies))
        paintCompassAndScale(frame, overlay);
}

void TerrainLayer::count(FrameStatistics &statistics)
{
    for (const Shown &shown : std::exchange(m_shown, {}))
        shown.ground->selection.count(statistics);
}

bool TerrainLayer::isBusy() const
{
    return std::find(m_isWaiting.begin(), m_isWaiting.end(), true) != m_isWaiting.end();
}

LayerKind terrainLayer()
{
    return {20, false, [](Renderer &renderer) -> std::unique_ptr<LayerRenderer> {
                return std::make_unique<TerrainLayer>(renderer);
            }};
}

} // namespace tellurion
