#include "ui/render/terrain/ground_painter.h"

#include "core/stage/layer_style.h"
#include "ui/render/drapes/ground_drapes.h"
#include "ui/render/orbits/screen.h"
#include "ui/render/orbits/sky.h"

#include <glm/gtc/packing.hpp>

namespace tellurion {
namespace {

// The bindings of resources/shaders/terrain*.
enum TextureUnit { RampsUnit = 1 };
enum StorageBinding { FragmentsBinding = 0 };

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
    program.set("contourInterval", float(job.style.contourIntervalMetres.value_or(1)));
    program.set("voidOpacity", job.hatchesVoids() ? 1.0F : 0.0F);
    job.drape.bind(program);
}

void setAir(const GlProgram &program, const GroundJob &job, const Screen &screen)
{
    const Sky air = airOf(job);
    air.setUniforms(program, screen);
    const PlacedTerrain &placed = job.placed;
    const double drawn =
        placed.geometry.locate(placed.pose.toLocal(screen.eye.origin)).heightMetres;
    program.set("eyeHeight", float(drawn / placed.exaggeration));
    program.set("hazePerMetre", float(air.opacity / hazeMetres));
}

/// In bands of rows, since a driver may bind less than a large picture's fragments at once.
void drawBands(const GlProgram &program, const Screen &screen, const GroundPicture::Canvas &canvas,
               GLuint fragments)
{
    constexpr int apron = GroundPainter::apron;
    // So many rows keep a band's offset aligned for any driver.
    constexpr int rowsAtLeast = 64;
    const QRect &pixels = canvas.pixels;
    const std::int64_t rowBytes =
        std::int64_t(pixels.width()) * std::int64_t(sizeof(GroundFragment));
    const std::int64_t fitting = glLimit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE) / rowBytes - 2L * apron;
    const int bandRows =
        int(std::clamp<std::int64_t>(fitting / rowsAtLeast, 1, 1024)) * rowsAtLeast;
    program.set("rowLength", pixels.width());
    for (int first = 0; first + 2 * apron < pixels.height(); first += bandRows) {
        const int rows = std::min(bandRows + 2 * apron, pixels.height() - first);
        const glm::ivec2 corner(pixels.x(), pixels.y() + first);
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, FragmentsBinding, fragments, first * rowBytes,
                          rows * rowBytes);
        program.set("firstPixel", corner - glm::ivec2(screen.tileOrigin));
        program.set("rectangle",
                    glm::vec4(corner + apron, corner + glm::ivec2(pixels.width(), rows) - apron));
        for (int drawsEdges = 0; drawsEdges <= int(canvas.samples > 1); ++drawsEdges) {
            program.set("drawsEdges", drawsEdges);
            glDrawArrays(GL_TRIANGLES, 0, 6);
        }
    }
}

} // namespace

GroundPainter::GroundPainter() : m_ramps(createGlTexture2D(GL_SRGB8_ALPHA8, ColorMap::size, 2)) {}

const GlProgram &GroundPainter::prepare(const GroundJob &job)
{
    const ColorBy colorBy = job.style.colorBy;
    const bool isGroundShaded = isShaded(job.frame.scene.dataset(job.placed.dataset)->settings,
                                         job.frame.scene.views.at(job.frame.view),
                                         colorBy == ColorBy::Slope || colorBy == ColorBy::Aspect);
    const QByteArray features =
        feature(isGroundShaded ? "GROUND_IS_SHADED true" : "GROUND_IS_SHADED false", true)
        + feature("BY_HEIGHT", colorBy == ColorBy::Height || colorBy == ColorBy::None)
        + feature("BY_LEVEL", colorBy == ColorBy::Level)
        + feature("CONTOURS", job.style.contourIntervalMetres.has_value())
        + feature("HAZE", airOf(job).opacity > 0) + job.drape.features();
    return m_programs
        .try_emplace(features, ShaderFiles{"orbit_rectangle.vert", "terrain.frag"}, features)
        .first->second;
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
    program.set("sunlight", light.sunlight);
    program.set("skylight", light.skylight);
    if (job.placed.terrain->missingFraction() > 0)
        glEnable(GL_BLEND);
    drawBands(program, screen, canvas, fragments);
    glDisable(GL_BLEND);

    // A binding would keep a closed terrain's memory.
    glBindTextures(RampsUnit, GroundDrapes::lastTextureUnit, nullptr);
    glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, FragmentsBinding, 1, nullptr);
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
