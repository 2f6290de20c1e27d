#include "backends/engines/terrain/ground_picture.h"

#include "core/base/error.h"

#include <deque>

namespace tellurion {
namespace {

/// From a seen point to the layer's frame.
glm::dmat4 unseeing(const TerrainCamera &camera, double unitMetres)
{
    const double across = unitMetres / camera.focalPixels;
    return {glm::dvec4(camera.axes[0] * across, 0), glm::dvec4(camera.axes[1] * across, 0),
            glm::dvec4(camera.axes[2] * -unitMetres, 0), glm::dvec4(camera.eye, 1)};
}

Viewport viewportOf(const GroundPicture::Canvas &canvas, const TerrainSelection &selection)
{
    const TerrainCamera &camera = selection.request().camera;
    const TerrainPlacement &placement = selection.drawn().placement;
    Viewport viewport{};
    viewport.width = canvas.pixels.width();
    viewport.height = canvas.pixels.height();
    viewport.samples = canvas.samples;
    viewport.left = float(canvas.pixels.x() - canvas.pictureSize.width() / 2.0);
    viewport.bottom = float(canvas.pixels.y() - canvas.pictureSize.height() / 2.0);
    viewport.unitMetres = float(canvas.distanceMetres);
    viewport.near = float(canvas.nearMetres / viewport.unitMetres);
    viewport.focalPixels = float(camera.focalPixels);

    constexpr double longLensPixels = 3e4;
    const glm::dvec3 eye = placement.toLocal(camera.eye);
    const glm::dvec3 pivot = camera.focalPixels < longLensPixels ? glm::vec3(eye) : glm::vec3(0);
    glm::dvec3 seenPivot;
    for (int i = 0; i < 3; ++i) {
        const glm::dvec3 row = camera.axes[i] * placement.axes()
                               * ((i < 2 ? camera.focalPixels : -1) / viewport.unitMetres);
        viewport.toSeen[i] = toFloat3(row);
        seenPivot[i] = glm::dot(row, pivot - eye);
    }
    viewport.pivot = toFloat3(pivot);
    viewport.seenPivot = toFloat3(seenPivot);
    return viewport;
}

/// Those of whole bricks.
int itemsOf(int width, int height)
{
    return (width + BRICK_WIDTH - 1) / BRICK_WIDTH * ((height + BRICK_HEIGHT - 1) / BRICK_HEIGHT)
           * BRICK_PIXELS;
}

int itemsOf(const Viewport &viewport)
{
    return itemsOf(viewport.width, viewport.height);
}

LatticeMap seenBy(const TerrainLink &link, const TerrainCamera &camera, double unitMetres)
{
    LatticeMap map = link.map;
    const glm::mat3x4 rows = glm::transpose(link.toTable * unseeing(camera, unitMetres));
    for (int i = 0; i < 3; ++i)
        map.toTable[i] = {rows[i].x, rows[i].y, rows[i].z, rows[i].w};
    return map;
}

/// The underside shows through holes, and from beside or below the terrain. It must not show
/// through the surface that spans a void.
float facingOf(const TerrainSelection &selection, const TerrainPart &part)
{
    const Terrain &terrain = selection.terrain();
    const TerrainGeometry &geometry = selection.drawn().placement.geometry();
    const TerrainGeometry::Location eye = geometry.locate(selection.request().camera.eye);
    const std::optional<double> ceiling = terrain.ceilingAt(eye.grid);
    const bool isClosed =
        !geometry.isCurved() || (terrain.layout().startsAtPole && terrain.layout().endsAtPole);
    const auto isAbove = [&](double metres) {
        return eye.heightMetres > metres * selection.request().exaggeration;
    };
    const bool hidesUnderside =
        part.overviewLevel >= 0
            ? part.showsVoids != 0 && isAbove(ceiling.value_or(terrain.maxMetres()))
            : isClosed && part.cuts == 0 && !selection.atlas().hasDamage() && ceiling
                  && isAbove(*ceiling);
    if (!hidesUnderside)
        return 0;
    return glm::determinant(geometry.cellAxes(centreOf(terrain.description()))) < 0 ? 1 : -1;
}

LatticePlace exaggerated(const TerrainSelection::Placed &placed, double exaggeration)
{
    LatticePlace place = placed.placement.forKernels();
    place.exaggeration = float(exaggeration);
    return place;
}

} // namespace

struct GroundPicture::Arrangement {
    struct Member {
        std::weak_ptr<const Terrain> terrain;
        bool isCurved;
        double exaggeration;
        GrowingBuffer walls;
        GrowingBuffer levels;
    };

    bool isOf(std::span<const PlacedTerrain> terrains) const
    {
        return std::ranges::equal(members, terrains, [](const Member &a, const PlacedTerrain &b) {
            return a.terrain.lock() == b.terrain && a.isCurved == b.geometry.isCurved()
                   && a.exaggeration == b.exaggeration;
        });
    }

    TerrainOverlaps overlaps;
    GrowingBuffer entries;
    std::deque<Member> members = {};
};

struct GroundPicture::Drawing : GroundMesh {
    const Part &asked;
    const TerrainOverlaps::Of &overlaps;
};

GroundPicture::GroundPicture(Device &device, Queue &queue, std::unique_ptr<Rasteriser> rasteriser)
    : m_device(device), m_queue(queue), m_rasteriser(std::move(rasteriser)), m_shades(device),
      m_maps(device)
{
}

void GroundPicture::prepare()
{
    m_rasteriser->prepare();
    for (const char *kernel : {"lightGround", "castShadows", "finishGround"})
        m_device.prepare(kernel);
}

std::size_t GroundPicture::fragmentBytes(QSize pixels)
{
    return sizeof(int) * FRAGMENT_WORDS * itemsOf(pixels.width(), pixels.height());
}

void GroundPicture::arrange(std::span<const PlacedTerrain> terrains)
{
    if (terrains.size() > mostTerrains)
        throw Error(QString("A view draws at most %1 terrains. Hide some, or join them into one "
                            "with tellurion import.")
                        .arg(mostTerrains));
    const auto known = std::ranges::find_if(
        m_arrangements, [&](const auto &arrangement) { return arrangement->isOf(terrains); });
    if (known != m_arrangements.end()) {
        std::iter_swap(m_arrangements.begin(), known);
        return;
    }
    const std::shared_ptr<Arrangement> made(
        new Arrangement{TerrainOverlaps(terrains), GrowingBuffer(m_device)});
    made->entries.assign(m_queue, made->overlaps.entries);
    for (std::size_t i = 0; i < terrains.size(); ++i) {
        made->members.push_back({terrains[i].terrain, terrains[i].geometry.isCurved(),
                                 terrains[i].exaggeration, GrowingBuffer(m_device),
                                 GrowingBuffer(m_device)});
        made->members.back().walls.assign(m_queue, made->overlaps.of[i].walls);
    }
    m_queue.finish();
    m_arrangements.resize(std::min<std::size_t>(m_arrangements.size(), 1));
    m_arrangements.insert(m_arrangements.begin(), made);
}

void GroundPicture::reserve(QSize pixels, int samples)
{
    m_rasteriser->reserve(pixels, samples);
    m_shades.reserve(m_queue, sizeof(float) * itemsOf(pixels.width(), pixels.height()));
}

/// The tiles of one sheet are shaded alike, by the mean of their reliefs at each size of cell.
std::vector<PyramidLevel> GroundPicture::levelsOf(std::span<const Part> parts,
                                                  std::size_t index) const
{
    const std::vector<TerrainSeams> &seams = m_arrangements.front()->overlaps.seams;
    const TerrainSelection &own = *parts[index].selection;
    std::vector<PyramidLevel> levels;
    for (const TerrainLayout::Level &level : own.terrain().layout().levels)
        levels.push_back({level.firstTile, level.tilesX, 0});
    float count = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (parts[i].selection == nullptr || seams[i].sheet != seams[index].sheet)
            continue;
        const long shift =
            std::lround(std::log2(own.drawn().placement.cellMetres()
                                  / parts[i].selection->drawn().placement.cellMetres()));
        const std::vector<float> &reliefs = parts[i].reliefs;
        for (long level = 0; level < std::ssize(levels); ++level)
            levels[level].relief +=
                reliefs.at(std::clamp(level + shift, 0L, std::ssize(reliefs) - 1));
        ++count;
    }
    for (PyramidLevel &level : levels)
        level.relief /= count;
    return levels;
}

std::vector<GroundPicture::Drawing> GroundPicture::plan(const Canvas &canvas,
                                                        std::span<const Part> parts)
{
    Arrangement &arrangement = *m_arrangements.front();
    std::vector<Drawing> drawings;
    std::vector<LatticeMap> maps;
    std::size_t fans = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const TerrainSelection *selection = parts[i].selection;
        if (selection == nullptr)
            continue;
        const TerrainOverlaps::Of &overlaps = arrangement.overlaps.of[i];
        arrangement.members[i].levels.assign(m_queue, levelsOf(parts, i));

        TerrainPart part{};
        part.terrain = int(i);
        part.firstFan = int(fans);
        fans += selection->tileCount() * TILE_NODES * PATCH_FANS;
        part.firstRimFan = int(fans);
        fans += selection->tileCount() * TILE_NODES * RIM_FANS;
        part.firstWallFan = int(fans);
        part.endFan = int(fans + overlaps.walls.size());
        fans += (overlaps.walls.size() + PATCH_FANS - 1) / PATCH_FANS * PATCH_FANS;
        part.firstCut = int(maps.size());
        part.cuts = int(overlaps.cuts.size());
        part.overviewLevel = selection->overviewLevel();
        part.showsVoids = int(parts[i].showsVoids);
        part.facing = facingOf(*selection, part);
        for (int side = 0; side < SIDES; ++side)
            part.skirtMetres[side] =
                float(arrangement.overlaps.seams[i].sides[side].dropMetres.value_or(-1));
        part.skirtPixels =
            float(0.5 + selection->request().maxPixelError * selection->request().coarsening);
        part.topLevel = selection->terrain().layout().topLevel();
        part.finestRange = selection->finestRangeMetres();
        const Arrangement::Member &member = arrangement.members[i];
        drawings.push_back({{*selection, *parts[i].patches, *member.levels, *member.walls,
                             viewportOf(canvas, *selection), part},
                            parts[i],
                            overlaps});
        for (const auto *links : {&overlaps.cuts, &overlaps.casters}) {
            for (const TerrainLink &link : *links)
                maps.push_back(
                    seenBy(link, selection->request().camera, drawings.back().viewport.unitMetres));
        }
    }
    if (fans >= (1U << (31 - FAN_SHIFT)) - 1)
        throw Error("This view has too many triangles. Raise ⟦terrain.max_pixel_error⟧.");
    m_maps.assign(m_queue, maps);
    return drawings;
}

void GroundPicture::draw(const Canvas &canvas, std::span<const Part> parts, Buffer &fragments)
{
    reserve(canvas.pixels.size(), canvas.samples);
    const std::vector<Drawing> drawings = plan(canvas, parts);
    if (drawings.empty())
        return;
    const Buffer &hits =
        m_rasteriser->draw(std::vector<GroundMesh>(drawings.begin(), drawings.end()), *m_maps,
                           *m_arrangements.front()->entries);
    for (const Drawing &drawing : drawings)
        light(drawing, hits, fragments);
    const Viewport &viewport = drawings.front().viewport;
    const bool hasShadows = drawings.front().selection.request().castsShadows;
    if (hasShadows) {
        m_queue.zero(*m_shades, 0, itemsOf(viewport) * sizeof(float));
        for (const Drawing &drawing : drawings)
            castShadows(drawing, drawings, fragments);
    }
    if (hasShadows || canvas.samples > 1)
        m_queue.launch(overPixels("finishGround", viewport),
                       {viewport, int(hasShadows), *m_shades, fragments, itemsOf(viewport)});
}

Launch GroundPicture::overPixels(const char *kernel, const Viewport &viewport) const
{
    return Launch::over(kernel, itemsOf(viewport), m_device.info().isGpu ? 128 : 1024);
}

void GroundPicture::light(const Drawing &drawing, const Buffer &hits, Buffer &fragments)
{
    const TerrainSelection &selection = drawing.selection;
    m_queue.launch(overPixels("lightGround", drawing.viewport),
                   {drawing.viewport, selection.drawn().placement.forKernels(),
                    exaggerated(selection.lit(), drawing.asked.litExaggeration), drawing.part,
                    drawing.asked.light, *selection.lit().knots, selection.atlas().tiles(),
                    selection.atlas().slotTable(), drawing.levels, selection.overview(),
                    drawing.patches, drawing.walls, hits, fragments, itemsOf(drawing.viewport)});
}

void GroundPicture::castShadows(const Drawing &drawing, std::span<const Drawing> all,
                                const Buffer &fragments)
{
    const TerrainSelection &selection = drawing.selection;
    const Viewport &viewport = drawing.viewport;
    const LatticePlace &place = selection.drawn().placement.forKernels();
    const LatticePlace lit = exaggerated(selection.lit(), drawing.asked.litExaggeration);
    const auto shadeBy = [&](const Drawing &caster, int map, bool isReplaced) {
        Lighting light = drawing.asked.light;
        light.highest = caster.asked.light.highest;
        light.lift = caster.asked.light.lift;
        const TileAtlas &atlas = caster.selection.atlas();
        m_queue.launch(overPixels("castShadows", viewport),
                       {viewport, place, lit, drawing.part.terrain, light, *selection.lit().knots,
                        exaggerated(caster.selection.drawn(), caster.asked.litExaggeration),
                        caster.part, map, int(isReplaced), *m_maps,
                        *m_arrangements.front()->entries, atlas.tiles(), atlas.slotTable(),
                        caster.levels, fragments, *m_shades, itemsOf(viewport)});
    };
    shadeBy(drawing, -1, false);
    int map = drawing.part.firstCut + drawing.part.cuts;
    for (const TerrainLink &link : drawing.overlaps.casters) {
        for (const Drawing &caster : all) {
            if (caster.part.terrain == int(link.other))
                shadeBy(caster, map, link.replacesOther);
        }
        ++map;
    }
}

} // namespace tellurion
