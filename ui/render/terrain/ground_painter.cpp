#include "ui/render/terrain/ground_painter.h"

#include "core/stage/layer_style.h"
#include "ui/render/drapes/ground_drapes.h"
#include "ui/render/orbits/screen.h"
#include "ui/render/orbits/shadows.h"
#include "ui/render/orbits/sky.h"
#include "ui/render/render_target.h"
#include "ui/render/terrain/ground_drawer.h"

#include <glm/gtc/packing.hpp>

namespace tellurion {
namespace {

// The bindings of resources/shaders/terrain*.
enum TextureUnit { FragmentsUnit, RampsUnit, BackdropUnit };
enum ImageUnit { SceneImage, DepthImage };

/// At sea level, a clear day: two thirds of the contrast is gone in this distance.
constexpr double hazeMetres = 110e3;

QByteArray feature(const char *name, bool isOn)
{
    return isOn ? "#define " + QByteArray(name) + '\n' : QByteArray();
}

Sky airOf(const GroundJob &job)
{
    const bool isOnEarth = job.placed.terrain->georeference().body == "Earth";
    return isOnEarth && job.frame.stage.anchor.isOnGround ? Sky::of(job.frame, {}) : Sky();
}

void setPaint(const GlProgram &program, const GroundJob &job, const LatticePlace &place)
{
    const Terrain &terrain = *job.placed.terrain;
    const int firstGridRow = terrain.layout().firstGridRow;
    program.set("terrain", unsigned(&job.placed - job.frame.stage.terrains.data()));
    program.set("anchor", glm::ivec2(place.anchorColumn, place.anchorRow - firstGridRow));
    program.set("firstGridRow", firstGridRow);
    program.set("columnsPerTurn", place.wraps * place.cellsX);
    program.set("rampValues", glm::vec3(job.style.low, job.style.hinge, job.style.high));
    program.set("contourInterval", job.style.contourIntervalMetres.value_or(1));
    program.set("voidOpacity", job.hatchesVoids() ? 1.0F : 0.0F);
    job.drape.bind(program);
}

void setAir(const GlProgram &program, const GroundJob &job, const Screen &screen)
{
    const Sky air = airOf(job);
    air.setUniforms(program, screen);
    const PlacedTerrain &placed = job.placed;
    const double drawn = placed.locate(screen.eye.origin).heightMetres;
    program.set("eyeHeight", drawn / placed.exaggeration);
    program.set("hazePerMetre", air.opacity / hazeMetres);
}

void setShadow(const GlProgram &program, const GroundJob &job, const Screen &screen)
{
    if (!job.placed.eclipse)
        return;
    setEclipse(program, *job.placed.eclipse);
    const glm::dmat4 toBody = worldToBodyOf(job.frame.stage, job.placed);
    program.set("eyeToBody", glm::mat3(glm::dmat3(toBody) * screen.eye.rotation));
    program.set("eyeOnBody", glm::vec3(toBody * glm::dvec4(screen.eye.origin, 1)));
}

/// In bands of rows, since a driver may bind less than a large picture's fragments at once.
void paintBands(const GlProgram &program, const Screen &screen, const GroundPicture::Canvas &canvas,
                GLuint fragments, GLuint view)
{
    const std::size_t mostBytes = glLimit(GL_MAX_TEXTURE_BUFFER_SIZE) * sizeof(GLuint);
    for (const GroundPicture::Canvas &band : GroundDrawer::bandsOf(canvas, mostBytes)) {
        const QRect &pixels = band.pixels;
        const QSize below(pixels.width(), pixels.y() - canvas.pixels.y());
        glTextureBufferRange(view, GL_R32UI, fragments,
                             GLintptr(GroundPicture::fragmentBytes(below)),
                             GLsizeiptr(GroundPicture::fragmentBytes(pixels.size())));
        glBindTextureUnit(FragmentsUnit, view);
        program.set("firstPixel",
                    glm::ivec2(pixels.x(), pixels.y()) - glm::ivec2(screen.tileOrigin));
        program.set("size", glm::ivec2(pixels.width(), pixels.height()));
        glDispatchCompute((pixels.width() + 31) / 32, (pixels.height() + 3) / 4, 1);
    }
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

} // namespace

GroundPainter::GroundPainter()
    : m_ramps(createGlTexture2D(GL_SRGB8_ALPHA8, ColorMap::size, 2)),
      m_fragments(createGlTexture(GL_TEXTURE_BUFFER)),
      m_depthCopy({"orbit_rectangle.vert", "terrain_depth.frag"})
{
}

const GlProgram &GroundPainter::prepare(const GroundJob &job)
{
    const ColorBy colorBy = job.style.colorBy;
    const bool isGroundShaded = isShaded(job.frame.scene.dataset(job.placed.dataset)->settings,
                                         job.frame.scene.view(job.frame.view),
                                         colorBy == ColorBy::Slope || colorBy == ColorBy::Aspect);
    const QByteArray features =
        feature(isGroundShaded ? "GROUND_IS_SHADED true" : "GROUND_IS_SHADED false", true)
        + feature("BY_HEIGHT", colorBy == ColorBy::Height || colorBy == ColorBy::None)
        + feature("BY_LEVEL", colorBy == ColorBy::Level)
        + feature("CONTOURS", job.style.contourIntervalMetres.has_value())
        + feature("HAZE", airOf(job).opacity > 0)
        + feature("ECLIPSE", job.placed.eclipse.has_value())
        + feature("HAS_BACKDROP", job.frame.stage.bodies.has_value()) + job.drape.features();
    return m_programs.try_emplace(features, ShaderFiles{"terrain.comp"}, features).first->second;
}

void GroundPainter::draw(const GroundJob &job, const GroundLight &light,
                         const GroundPicture::Canvas &canvas, GLuint fragments)
{
    const GlProgram &program = prepare(job);
    const Screen screen(job.frame);
    screen.use(program);
    uploadRamps(job);
    glBindTextureUnit(RampsUnit, m_ramps);
    setPaint(program, job, light.part.selection->drawn().placement.forKernels());
    setAir(program, job, screen);
    setShadow(program, job, screen);
    program.set("sunlight", light.sunlight);
    program.set("skylight", light.skylight);
    const RenderTarget &target = job.frame.target;
    glBindTextureUnit(BackdropUnit, target.sceneDepth());
    glBindImageTexture(SceneImage, target.sceneColor(), 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA8);
    glBindImageTexture(DepthImage, target.groundDepth(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_R32F);
    paintBands(program, screen, canvas, fragments, m_fragments);

    // A binding would keep a closed terrain's memory.
    glBindTextures(0, GroundDrapes::lastTextureUnit + 1, nullptr);
    glBindImageTextures(SceneImage, 2, nullptr);
}

void GroundPainter::writeDepths(const Frame &frame) const
{
    const Screen screen(frame);
    frame.target.bindScene();
    glDepthFunc(GL_GREATER);
    glColorMask(false, false, false, false);
    glBindTextureUnit(0, frame.target.groundDepth());
    screen.use(m_depthCopy);
    screen.fill(m_depthCopy, 0);
}

void GroundPainter::uploadRamps(const GroundJob &job) const
{
    std::array<std::array<std::uint32_t, ColorMap::size>, 2> rows{};
    for (int i = 0; i < ColorMap::size; ++i) {
        rows[0][i] = glm::packUnorm4x8(glm::vec4(job.style.below.colors[i], 1));
        rows[1][i] = glm::packUnorm4x8(glm::vec4(job.style.above.colors[i], 1));
    }
    glTextureSubImage2D(m_ramps, 0, 0, 0, ColorMap::size, rows.size(), GL_RGBA, GL_UNSIGNED_BYTE,
                        rows.data());
}

} // namespace tellurion
