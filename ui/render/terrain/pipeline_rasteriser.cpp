#include "ui/render/terrain/pipeline_rasteriser.h"

#include "ui/render/gl_timer.h"

namespace tellurion {
namespace {

constexpr const char *pipelineSource = "resources/shaders/terrain_pipeline.glsl";

// As in that file.
enum Draws { DrawsPatches, DrawsRims, DrawsWalls };
constexpr int verticesOfRim = RIM_FANS * 4 * 3;
constexpr int verticesOfWallPiece = 3 * 3;
constexpr std::array<int, 9> emptyDraws{3 * PATCH_TRIANGLES, 0, 0, 0, 0, verticesOfRim, 0, 0, 0};
constexpr std::size_t rimDrawOffset = 5 * sizeof(int);

/// In the order of their numbers: round the centre of each fan, from its first corner.
GlBuffer patchIndices()
{
    constexpr int side = PATCH_CELLS + 1;
    constexpr std::array ring{-side - 1, -1,       side - 1, side,     side + 1,
                              1,         1 - side, -side,    -side - 1};
    std::vector<GLushort> indices;
    for (int row = 1; row < side; row += 2) {
        for (int centre = row * side + 1; centre < (row + 1) * side; centre += 2) {
            for (int k = 0; k < 8; ++k)
                indices.insert(indices.end(), {GLushort(centre), GLushort(centre + ring.at(k)),
                                               GLushort(centre + ring.at(k + 1))});
        }
    }
    return createGlBuffer(indices.size() * sizeof(GLushort), indices.data(), 0);
}

} // namespace

PipelineRasteriser::PipelineRasteriser(DeviceQueue gl, GlTimer &timer)
    : m_queue(gl.queue), m_timer(timer), m_listing(pipelineSource, "listPatches", TILE_NODES),
      m_lists(gl.device), m_indices(patchIndices()),
      m_patch(GlVertexArray::create(glCreateVertexArrays))
{
    glVertexArrayElementBuffer(m_patch, m_indices);
}

void PipelineRasteriser::reserve(QSize pixels, int samples)
{
    Surface &surface = m_surfaces[samples];
    if (surface.size.expandedTo(pixels) == surface.size)
        return;
    const QSize size = surface.size.expandedTo(pixels);
    const auto create = [&](GLenum format) {
        if (samples == 1)
            return createGlTexture2D(format, size.width(), size.height(), GL_NEAREST);
        GlTexture texture = createGlTexture(GL_TEXTURE_2D_MULTISAMPLE);
        glTextureStorage2DMultisample(texture, samples, format, size.width(), size.height(),
                                      GL_TRUE);
        return texture;
    };
    surface = {};
    // A driver need not give integer formats several samples.
    Surface made{size, create(GL_RGBA8), create(GL_DEPTH_COMPONENT32F)};
    made.framebuffer = createGlFramebuffer(made.triangles, made.depths);
    checkGl("making room for terrain");
    surface = std::move(made);
}

const Buffer &PipelineRasteriser::draw(std::span<const GroundMesh> meshes, const Buffer &maps,
                                       const Buffer &entries)
{
    const Viewport &viewport = meshes.front().viewport;
    const Surface &surface = m_surfaces.at(viewport.samples);
    glBindFramebuffer(GL_FRAMEBUFFER, surface.framebuffer);
    glViewport(0, 0, viewport.width, viewport.height);
    glBindVertexArray(m_patch);
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glDisable(GL_BLEND);
    glDisable(GL_DITHER);
    glEnable(GL_DEPTH_TEST);
    // As among the kernels, the later terrain wins a tie.
    glDepthFunc(GL_GEQUAL);
    glClearColor(0, 0, 0, 0);
    glClearDepth(0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (const GroundMesh &mesh : meshes) {
        listPatches(mesh);
        drawMesh(mesh, maps, entries);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    const GLuint firstUnit = viewport.samples == 1 ? 0 : 2;
    glBindTextureUnit(firstUnit, surface.triangles);
    glBindTextureUnit(firstUnit + 1, surface.depths);
    m_timer.lap("drawTriangles");
    return *m_lists;
}

void PipelineRasteriser::listPatches(const GroundMesh &mesh)
{
    const std::size_t tiles = mesh.selection.tileCount();
    m_lists.reserve(m_queue,
                    sizeof emptyDraws
                        + 2 * sizeof(int) * TILE_NODES * std::max<std::size_t>(tiles, 2048));
    m_queue.write(*m_lists, 0, emptyDraws.data(), sizeof emptyDraws);
    m_listing.dispatch({"listPatches", tiles},
                       std::array<KernelArgument, 4>{mesh.selection.drawn().placement.forKernels(),
                                                     mesh.part, mesh.patches, *m_lists});
}

void PipelineRasteriser::drawMesh(const GroundMesh &mesh, const Buffer &maps, const Buffer &entries)
{
    const TerrainSelection &selection = mesh.selection;
    const auto use = [&](int draws) {
        const bool isPerSample = mesh.part.overviewLevel >= 0 || mesh.part.cuts > 0;
        const QByteArray kind = draws == DrawsWalls ? "#define HAS_WALLS\n"
                                : isPerSample       ? "#define IS_PER_SAMPLE\n"
                                                    : "";
        m_drawing.try_emplace(kind, pipelineSource, "drawTriangles", 0, kind)
            .first->second.use(std::array<KernelArgument, 14>{
                mesh.viewport, selection.drawn().placement.forKernels(), mesh.part, draws,
                *selection.drawn().knots, selection.atlas().tiles(), selection.atlas().slotTable(),
                mesh.levels, selection.overview(), mesh.patches, *m_lists, mesh.walls, maps,
                entries});
    };
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, ShaderBuffer::nameOf(*m_lists));
    use(DrawsPatches);
    if (mesh.part.facing != 0)
        glEnable(GL_CULL_FACE);
    glCullFace(mesh.part.facing > 0 ? GL_BACK : GL_FRONT);
    glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, nullptr);
    glDisable(GL_CULL_FACE);
    use(DrawsRims);
    glDrawArraysIndirect(GL_TRIANGLES, reinterpret_cast<const void *>(rimDrawOffset));
    if (const int pieces = mesh.part.endFan - mesh.part.firstWallFan; pieces > 0) {
        use(DrawsWalls);
        glDrawArrays(GL_TRIANGLES, 0, pieces * verticesOfWallPiece);
    }
    KernelShader::unbind();
}

} // namespace tellurion
