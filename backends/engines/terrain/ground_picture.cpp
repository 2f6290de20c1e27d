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

/// The lighting kernels take pixels in blocks of 8×4.
unsigned itemsOf(const Viewport &viewport)
{
    return (viewport.width + 7) / 8 * ((viewport.height + 3) / 4) * 32;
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

struct GroundPicture::Drawing {
    const Part &asked;
    const TerrainSelection &selection;
    const TerrainOverlaps::Of &overlaps;
    const Arrangement::Member &member;
    Viewport viewport;
    TerrainPart part;
    int firstCaster; ///< among the maps
};

GroundPicture::GroundPicture(Device &device, Queue &queue)
    : m_device(device), m_queue(queue), m_depths(device), m_triangles(device), m_pending(device),
      m_blockCount(device), m_blocks(device), m_maps(device)
{
}

void GroundPicture::prepare(Device &device)
{
    for (const char *kernel : {"selectPatches", "drawPatches", "drawRims", "drawWalls",
                               "drawBlocks", "lightGround", "castShadows", "applyShadows"})
        device.prepare(kernel);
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

void GroundPicture::reserve(std::size_t samples)
{
    m_depths.reserve(m_queue, samples * sizeof(unsigned));
    m_triangles.reserve(m_queue, samples * sizeof(unsigned));
    m_blocks.reserve(m_queue, (samples / 16 + 4096) * sizeof(TriangleBlock));
    m_pending.reserve(m_queue, samples);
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
        TerrainSelection *selection = parts[i].selection;
        if (selection == nullptr)
            continue;
        selection->select();
        const TerrainOverlaps::Of &overlaps = arrangement.overlaps.of[i];
        arrangement.members[i].levels.assign(m_queue, levelsOf(parts, i));

        TerrainPart part{};
        part.terrain = int(i);
        part.firstFan = unsigned(fans);
        fans += selection->selector().tileCount() * TILE_NODES * PATCH_FANS;
        part.firstRimFan = unsigned(fans);
        fans += selection->selector().tileCount() * TILE_NODES * RIM_FANS;
        part.firstWallFan = unsigned(fans);
        part.endFan = unsigned(fans + overlaps.walls.size());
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
        drawings.push_back({parts[i], *selection, overlaps, arrangement.members[i],
                            viewportOf(canvas, *selection), part, part.firstCut + part.cuts});
        for (const auto *links : {&overlaps.cuts, &overlaps.casters}) {
            for (const TerrainLink &link : *links)
                maps.push_back(
                    seenBy(link, selection->request().camera, drawings.back().viewport.unitMetres));
        }
    }
    if (fans >= (1U << (32 - FAN_SHIFT)) - 1)
        throw Error("This view has too many triangles. Raise ⟦terrain.max_pixel_error⟧.");
    m_pending.reserve(m_queue, fans);
    m_maps.assign(m_queue, maps);
    return drawings;
}

void GroundPicture::draw(const Canvas &canvas, std::span<const Part> parts, Buffer &fragments)
{
    const std::size_t samples =
        std::size_t(canvas.pixels.width()) * canvas.pixels.height() * canvas.samples;
    reserve(samples);
    const std::vector<Drawing> drawings = plan(canvas, parts);
    if (drawings.empty())
        return;
    m_queue.zero(*m_depths, 0, samples * sizeof(unsigned));
    m_queue.zero(*m_triangles, 0, samples * sizeof(unsigned));
    m_queue.zero(*m_blockCount, 0, sizeof(unsigned));
    findTriangles(drawings, 0);
    findTriangles(drawings, 1);
    for (const Drawing &drawing : drawings)
        light(drawing, fragments);
    if (!drawings.front().selection.request().castsShadows)
        return;
    const std::size_t pixels = samples / canvas.samples;
    m_queue.zero(*m_depths, 0, pixels * sizeof(float));
    for (const Drawing &drawing : drawings)
        castShadows(drawing, drawings, fragments);
    m_queue.launch(Launch::over("applyShadows", pixels, 256),
                   {drawings.front().viewport, *m_depths, fragments});
}

void GroundPicture::findTriangles(std::span<const Drawing> drawings, int isSecondPass)
{
    const Buffer &entries = *m_arrangements.front()->entries;
    const auto room = unsigned((*m_blocks).bytes() / sizeof(TriangleBlock));
    for (const Drawing &drawing : drawings) {
        const TerrainSelection &selection = drawing.selection;
        const LatticePlace &place = selection.drawn().placement.forKernels();
        const Buffer &knots = *selection.drawn().knots;
        const TileAtlas &atlas = selection.atlas();
        const auto overPatches = [&](const char *kernel, int lanes) {
            m_queue.launch({kernel, selection.selector().tileCount() * TILE_NODES, lanes},
                           {drawing.viewport, place, drawing.part, isSecondPass, knots,
                            atlas.tiles(), selection.overview(), selection.selector().patches(),
                            *m_maps, entries, *m_depths, *m_triangles, *m_pending, *m_blockCount,
                            *m_blocks, room});
        };
        overPatches("drawPatches", PATCH_FANS);
        if (place.firstRowIsPole == 0 || place.lastRowIsPole == 0)
            overPatches("drawRims", RIM_FANS);
        m_queue.launch(Launch::over("drawWalls", drawing.overlaps.walls.size(), 32),
                       {drawing.viewport, place, drawing.part, isSecondPass, knots, atlas.tiles(),
                        atlas.slotTable(), *drawing.member.levels, *drawing.member.walls, *m_depths,
                        *m_triangles, *m_pending, *m_blockCount, *m_blocks, room});
    }
    const std::size_t groups =
        std::size_t(m_device.info().computeUnits) * (m_device.info().isGpu ? 256 : 16);
    m_queue.launch({"drawBlocks", groups, 64},
                   {drawings.front().viewport, isSecondPass, *m_maps, entries, *m_depths,
                    *m_triangles, *m_blockCount, *m_blocks, room});
}

Launch GroundPicture::overPixels(const char *kernel, const Viewport &viewport) const
{
    return Launch::over(kernel, itemsOf(viewport), m_device.info().isGpu ? 128 : 256);
}

void GroundPicture::light(const Drawing &drawing, Buffer &fragments)
{
    const TerrainSelection &selection = drawing.selection;
    m_queue.launch(overPixels("lightGround", drawing.viewport),
                   {drawing.viewport, selection.drawn().placement.forKernels(),
                    exaggerated(selection.lit(), drawing.asked.litExaggeration), drawing.part,
                    drawing.asked.light, *selection.drawn().knots, *selection.lit().knots,
                    selection.atlas().tiles(), selection.atlas().slotTable(),
                    *drawing.member.levels, selection.overview(), selection.selector().patches(),
                    *drawing.member.walls, *m_depths, *m_triangles, fragments,
                    itemsOf(drawing.viewport)});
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
                       {viewport, place, lit, drawing.part.terrain, light, *selection.drawn().knots,
                        *selection.lit().knots,
                        exaggerated(caster.selection.drawn(), caster.asked.litExaggeration),
                        caster.part, map, int(isReplaced), *m_maps,
                        *m_arrangements.front()->entries, atlas.tiles(), atlas.slotTable(),
                        *caster.member.levels, fragments, *m_depths, itemsOf(viewport)});
    };
    shadeBy(drawing, -1, false);
    int map = drawing.firstCaster;
    for (const TerrainLink &link : drawing.overlaps.casters) {
        for (const Drawing &caster : all) {
            if (caster.part.terrain == int(link.other))
                shadeBy(caster, map, link.replacesOther);
        }
        ++map;
    }
}

} // namespace tellurion
