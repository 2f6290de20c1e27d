#include "ui/render/terrain/ground_painter.h"

#include "ui/render/render_target.h"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/packing.hpp>

namespace tellurion {
namespace {

// The bindings of resources/shaders/terrain*.
enum TextureUnit { TilesUnit, RampsUnit, ShadowsUnit, DrapeUnit };
enum StorageBinding { NodesBinding, SlotsBinding, OverlayBinding };

QByteArray feature(const char *name, bool isOn = true)
{
    return isOn ? "#define " + QByteArray(name) + '\n' : QByteArray();
}

bool hasHoles(const GroundJob &job)
{
    return job.placed.terrain->missingFraction() > 0 || job.selection.atlas().hasDamage();
}

QByteArray shapeFeatures(const GroundJob &job)
{
    return feature("CURVED", job.placed.geometry.isCurved())
           + feature("WRAPS", job.placed.geometry.isGlobe()) + feature("HOLES", hasHoles(job));
}

QByteArray lookFeatures(const GroundJob &job)
{
    return shapeFeatures(job) + feature("BY_SLOPE", job.style.colorBy == ColorBy::Slope)
           + feature("BY_ASPECT", job.style.colorBy == ColorBy::Aspect)
           + feature("BY_LEVEL", job.style.colorBy == ColorBy::Level)
           + feature("CONTOURS", job.style.contourIntervalMetres.has_value())
           + feature("DRAPE", job.drape != 0) + feature("OVERLAY", job.overlay != nullptr)
           + feature("BY_DATE", job.placed.isSunByDate)
           + feature("DRAFT", job.frame.quality == Quality::Draft);
}

bool holdsInsets(const GroundJob &job)
{
    const std::vector<PlacedTerrain> &all = job.frame.stage.terrains;
    return std::any_of(all.begin(), all.end(),
                       [&](const PlacedTerrain &other) { return liesOn(other, job.placed); });
}

bool isInset(const GroundJob &job)
{
    const std::vector<PlacedTerrain> &all = job.frame.stage.terrains;
    return std::any_of(all.begin(), all.end(),
                       [&](const PlacedTerrain &other) { return liesOn(job.placed, other); });
}

template<typename Value>
void setElement(const GlProgram &program, const char *array, std::size_t index, const Value &value)
{
    program.set((array + ('[' + QByteArray::number(index) + ']')).constData(), value);
}

void setPlacement(const GlProgram &program, const GroundJob &job)
{
    const SplitView &view = job.selection.anchor().lattice;
    const TerrainLayout &layout = job.placed.terrain->layout();
    const glm::ivec2 ends(layout.startsAtPole ? 0 : -1, layout.endsAtPole ? layout.cellsY : -1);
    program.set("cells", glm::ivec2(view.cellsX, view.cellsY));
    program.set("anchor", glm::ivec2(view.anchorColumn, view.anchorRow));
    program.set("cellStep", glm::vec2(view.stepX, view.stepY));
    program.set("anchorHeight", view.anchorHeight);
    program.set("exaggeration", view.exaggeration);
    program.set("radius", view.radius);
    program.set("latitude", glm::vec2(view.sinLatitude, view.cosLatitude));
    program.set("poles", glm::vec2(view.southPole, view.northPole));
    program.set("poleRows", view.stepY > 0 ? ends : glm::ivec2(ends.y, ends.x));
}

void setCamera(const GlProgram &program, const GroundJob &job)
{
    const TerrainAnchor &anchor = job.selection.anchor();
    const Projection &projection = job.frame.projection;
    const Pose &eye = projection.eye.pose;
    glm::dmat4 toEye(glm::transpose(eye.rotation) * job.placed.pose.rotation * anchor.axes);
    toEye[3] = glm::dvec4(eye.toLocal(job.placed.pose.toWorld(anchor.origin)), 1);
    const SplitView &view = job.selection.cameraPass().view;
    program.set("toClip", glm::mat4(projection.eyeToClip() * toEye));
    program.set("eye", glm::vec3(view.eye[0], view.eye[1], view.eye[2]));
    program.set("depthPlane",
                glm::vec4(view.depth.x, view.depth.y, view.depth.z, view.depth.offset));
    program.set("focalPixels", float(projection.focalPixels()));
    program.set("pixelScale", float(projection.pixelScale));
}

void setLevels(const GlProgram &program, const GroundJob &job)
{
    const TerrainLayout &layout = job.placed.terrain->layout();
    program.set("topLevel", layout.topLevel());
    program.set("finestRange", job.selection.finestRangeMetres());
    // What brings out a planet's mountains would be smudges round a place on its ground.
    const bool easesOff = layout.wraps && !job.frame.settings[setting::terrainShading];
    program.set("fullReliefRange", easesOff ? job.selection.finestRangeMetres() / 4 : 1e-6F);
    for (std::size_t i = 0; i < layout.levels.size(); ++i) {
        setElement(program, "levelTiles", i,
                   glm::ivec2(layout.levels[i].firstTile, layout.levels[i].tilesX));
        setElement(program, "levelRelief", i,
                   float(shadingFactor(job.frame.settings,
                                       job.typicalSlopes[i] * job.placed.exaggeration)));
    }
}

void setLight(const GlProgram &program, const GroundJob &job)
{
    const PlacedTerrain &placed = job.placed;
    const glm::dmat3 toLocal = glm::inverse(job.selection.anchor().axes);
    const glm::dvec3 target = placed.pose.toLocal(job.frame.stage.anchor.pose.origin);
    program.set("toSun", glm::vec3(glm::normalize(toLocal * placed.toSun)));
    program.set("lampUp", glm::vec3(toLocal * placed.geometry.eastNorthUp(target)[2]));
    const double radius = placed.geometry.radiusMetres();
    const double eyeRadius =
        glm::distance(job.frame.projection.eye.pose.origin, placed.pose.origin);
    program.set("remoteness", placed.geometry.isCurved()
                                  ? float(glm::smoothstep(1.01, 1.3, eyeRadius / radius))
                                  : 0.0F);

    const std::vector<ShadowCascade> &cascades = job.selection.cascades();
    const glm::dmat4 clipToTexture =
        glm::scale(glm::translate(glm::dmat4(1), glm::dvec3(0.5, 0.5, 0)), glm::dvec3(0.5, 0.5, 1));
    glm::vec4 ends(cascades.empty() ? 0 : 1e30F);
    glm::vec4 texels(0);
    for (int i = 0; i < std::ssize(cascades); ++i) {
        setElement(program, "toShadow", i, glm::mat4(clipToTexture * cascades[i].toClip));
        ends[i + 1 == std::ssize(cascades) ? mostCascades - 1 : i] =
            float(cascades[i].endDepthMetres);
        texels[i] = float(cascades[i].texelMetres);
    }
    program.set("shadowEnds", ends);
    program.set("shadowTexels", texels);
    // Shading is smooth and the mesh that casts has facets, which must not shade each other.
    program.set("shadowLift",
                float(job.selection.cellMetres()
                      * std::min(0.1 * job.typicalSlopes[0] * placed.exaggeration, 0.05)));
}

void setPaint(const GlProgram &program, const GroundJob &job)
{
    const Terrain &terrain = *job.placed.terrain;
    const TerrainAnchor &anchor = job.selection.anchor();
    const glm::dvec3 chartY = job.placed.geometry.isGlobe()
                                  ? glm::dvec3(0, 1, 0)
                                  : anchor.axes[1] * job.placed.geometry.eastNorthUp(anchor.origin);
    program.set("chartBearing", float(glm::degrees(std::atan2(chartY.x, chartY.y))));
    program.set("rampValues", glm::vec3(job.style.low, job.style.hinge, job.style.high));
    program.set("contourInterval", float(job.style.contourIntervalMetres.value_or(1)));
    program.set("gridSize", glm::vec2(terrain.columns(), terrain.rows()));
    program.set("firstGridRow", float(terrain.layout().firstGridRow));
    program.set("insetSideCount", int(job.insets.cutSides.size()));
    for (std::size_t i = 0; i < job.insets.cutSides.size(); ++i)
        setElement(program, "insetSides", i, job.insets.cutSides[i]);
    if (const TerrainTint *overlay = job.overlay) {
        program.set("overlayCorner",
                    glm::ivec2(overlay->window.column,
                               overlay->window.row + terrain.layout().firstGridRow));
        program.set("overlaySize", glm::ivec2(overlay->columns, overlay->rows));
        program.set("overlayStride", float(overlay->spacing));
        program.set("overlayRange", glm::vec2(overlay->low, overlay->high));
        bindStorage(OverlayBinding, overlay->glBuffer);
    }
}

void useForColor(const GlProgram &program, const GroundJob &job)
{
    program.use();
    setPlacement(program, job);
    setCamera(program, job);
    setLevels(program, job);
    setLight(program, job);
    setPaint(program, job);
}

/// The underside shows through holes, and from beside or below the terrain.
bool hidesItsUnderside(const GroundJob &job)
{
    const PlacedTerrain &placed = job.placed;
    const TerrainLayout &layout = placed.terrain->layout();
    const auto eye =
        placed.geometry.locate(placed.pose.toLocal(job.frame.projection.eye.pose.origin));
    const std::optional<double> ceiling = placed.terrain->ceilingAt(eye.grid);
    const bool isClosed = !placed.geometry.isCurved() || (layout.startsAtPole && layout.endsAtPole);
    return isClosed && !hasHoles(job) && job.insets.cutSides.empty() && ceiling
           && eye.heightMetres > *ceiling * placed.exaggeration;
}

} // namespace

GroundPainter::GroundPainter()
    : m_ramps(createGlTexture2D(GL_SRGB8_ALPHA8, ColorMap::size, 3)),
      m_wallArray(createGlVertexArray())
{
    for (const GLuint attribute : {0, 1}) {
        glEnableVertexArrayAttrib(m_wallArray, attribute);
        glVertexArrayAttribFormat(m_wallArray, attribute, 3, GL_FLOAT, GL_FALSE,
                                  attribute * sizeof(glm::vec3));
        glVertexArrayAttribBinding(m_wallArray, attribute, 0);
    }
}

const GlProgram &GroundPainter::program(std::initializer_list<const char *> files,
                                        const QByteArray &features)
{
    return m_programs.try_emplace(features, files, features).first->second;
}

const GlProgram &GroundPainter::groundProgram(const GroundJob &job)
{
    return program({"terrain.vert", "terrain.frag"},
                   lookFeatures(job) + feature("SHADOWS", castsShadows(job.frame))
                       + feature("INSETS", holdsInsets(job)));
}

const GlProgram &GroundPainter::wallProgram(const GroundJob &job)
{
    return program({"terrain_wall.vert", "terrain.frag"}, lookFeatures(job) + feature("WALL"));
}

const GlProgram &GroundPainter::shadowProgram(const GroundJob &job)
{
    return program({"terrain.vert"}, shapeFeatures(job) + feature("DEPTH_ONLY"));
}

const ShadowMaps &GroundPainter::shadowMaps(const Frame &frame)
{
    const int side = shadowMapSize(frame);
    return m_shadowMaps.try_emplace(side, side).first->second;
}

void GroundPainter::prepare(const GroundJob &job)
{
    shadowMaps(job.frame);
    groundProgram(job);
    if (castsShadows(job.frame))
        shadowProgram(job);
    if (holdsInsets(job) || isInset(job))
        wallProgram(job);
}

void GroundPainter::draw(const GroundJob &job)
{
    const TerrainSelection &selection = job.selection;
    uploadRamps(job);
    glBindTextureUnit(TilesUnit, selection.atlas().texture());
    bindStorage(NodesBinding, selection.nodeBuffer());
    bindStorage(SlotsBinding, selection.atlas().slotBuffer());
    if (hasHoles(job))
        glEnable(GL_CLIP_DISTANCE0);
    if (!selection.cascades().empty())
        drawShadowMaps(job);

    glBindTextureUnit(RampsUnit, m_ramps);
    glBindTextureUnit(ShadowsUnit, shadowMaps(job.frame).texture());
    glBindTextureUnit(DrapeUnit, job.drape);
    useForColor(groundProgram(job), job);
    if (hidesItsUnderside(job)) {
        glEnable(GL_CULL_FACE);
        glCullFace(selection.anchor().lattice.stepY < 0 ? GL_BACK : GL_FRONT);
    }
    drawPatches(selection.cameraPass());
    glDisable(GL_CULL_FACE);
    glDisable(GL_CLIP_DISTANCE0);
    if (!job.insets.triangles.empty())
        drawWalls(job);

    // A binding would keep a closed terrain's memory.
    glBindTextures(TilesUnit, DrapeUnit + 1, nullptr);
    glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, NodesBinding, OverlayBinding + 1, nullptr);
}

void GroundPainter::drawPatches(const TerrainSelection::Pass &pass) const
{
    const std::size_t tiles = pass.candidates.size();
    GLuint patches = pass.patches->glName();
    if (pass.copyOnGpu != 0) {
        glCopyNamedBufferSubData(patches, pass.copyOnGpu, 0, 0,
                                 GLsizeiptr(PatchSelector::resultBytes(tiles)));
        patches = pass.copyOnGpu;
    }
    if (tiles > 0)
        m_mesh.draw(patches, tiles);
}

void GroundPainter::drawShadowMaps(const GroundJob &job)
{
    const std::vector<ShadowCascade> &cascades = job.selection.cascades();
    const GlProgram &depthOnly = shadowProgram(job);
    depthOnly.use();
    setPlacement(depthOnly, job);
    // Ground nearer the Sun than the map reaches is pressed onto its front, and still casts.
    glEnable(GL_DEPTH_CLAMP);
    // Pushing slopes back by the filter's width, unlike lifting the ground, shortens no shadow.
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(-2, -2);
    for (int i = 0; i < std::ssize(cascades); ++i) {
        shadowMaps(job.frame).begin(i);
        depthOnly.set("toClip", glm::mat4(cascades[i].toClip));
        drawPatches(job.selection.shadowPass(i));
    }
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_DEPTH_CLAMP);
    job.frame.target.bindScene();
}

void GroundPainter::drawWalls(const GroundJob &job)
{
    const std::span<const WallVertex> vertices = job.insets.triangles;
    const GlBuffer buffer = createGlBuffer(vertices.size_bytes(), vertices.data(), 0);
    useForColor(wallProgram(job), job);
    glVertexArrayVertexBuffer(m_wallArray, 0, buffer, 0, sizeof(WallVertex));
    glBindVertexArray(m_wallArray);
    glDrawArrays(GL_TRIANGLES, 0, GLsizei(vertices.size()));
}

void GroundPainter::uploadRamps(const GroundJob &job) const
{
    std::array<std::array<std::uint32_t, ColorMap::size>, 3> rows{};
    for (int i = 0; i < ColorMap::size; ++i) {
        rows[0][i] = glm::packUnorm4x8(glm::vec4(job.style.below.colors[i], 1));
        rows[1][i] = glm::packUnorm4x8(glm::vec4(job.style.above.colors[i], 1));
        rows[2][i] = job.overlay != nullptr ? glm::packUnorm4x8(job.overlay->colors[i]) : 0;
    }
    glTextureSubImage2D(m_ramps, 0, 0, 0, ColorMap::size, rows.size(), GL_RGBA, GL_UNSIGNED_BYTE,
                        rows.data());
}

} // namespace tellurion
