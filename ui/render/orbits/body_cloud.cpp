#include "ui/render/orbits/body_cloud.h"

#include "backends/kernels/orbit_view_types.h"
#include "ui/render/render_target.h"

namespace tellurion {
namespace {

/// OpenGL promises storage blocks of 128 MiB, so bodies and pixels go in runs of half that.
constexpr std::size_t largestRun = std::size_t{1} << 22;
constexpr std::size_t bytesPerSum = 16;
constexpr std::size_t summingLanes = 256;

} // namespace

void BodyCloud::buildPrograms(const Screen &screen, std::size_t count)
{
    if (count <= mostSprites)
        return;
    for (const bool isDepthNeeded : {false, true})
        summingProgram(screen, isDepthNeeded);
}

void BodyCloud::draw(const Screen &screen, const RenderTarget &target, GLuint vertices,
                     std::size_t count, const Exposure &exposure, bool isDepthNeeded)
{
    if (count <= mostSprites) {
        drawSprites(screen, vertices, count, exposure);
        return;
    }
    if (isDepthNeeded)
        glBindTextureUnit(0, target.sceneDepth());
    const glm::ivec2 size = screen.tileSize;
    const int bandRows = std::min(static_cast<int>(largestRun) / size.x, size.y);
    const std::size_t bytes = bytesPerSum * size.x * bandRows;
    if (bytes > m_sumBytes) {
        m_sums = createGlBuffer(bytes, nullptr, 0);
        m_sumBytes = bytes;
        m_sumTexture = createGlBufferTexture(GL_RGBA32UI, m_sums);
    }
    bindStorage(1, m_sums);
    glBindTextureUnit(1, m_sumTexture);
    glDisable(GL_DEPTH_TEST);
    for (int row = 0; row < size.y; row += bandRows) {
        const glm::ivec2 rows(row, std::min(row + bandRows, size.y));
        glClearNamedBufferSubData(m_sums, GL_R32UI, 0, static_cast<GLsizeiptr>(bytes),
                                  GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
        const GlProgram &program = summingProgram(screen, isDepthNeeded);
        exposure.shadow.setUniforms(program, screen);
        sum(screen, program, vertices, count, rows);
        tone(screen, exposure, rows);
    }
    glEnable(GL_DEPTH_TEST);
}

void BodyCloud::drawSprites(const Screen &screen, GLuint vertices, std::size_t count,
                            const Exposure &exposure)
{
    if (!m_sprites)
        m_sprites.emplace(ShaderFiles{"orbit_sprite.vert", "orbit_sprite.frag"});
    const double crowding = 1 / (1 + 6 * exposure.bodiesPerPoint);
    screen.use(*m_sprites);
    exposure.shadow.setUniforms(*m_sprites, screen);
    m_sprites->set("radiusPoints",
                   std::lerp(0.6, 1.05, crowding) * std::pow(exposure.brightness, 0.25));
    m_sprites->set("opacity", std::min(0.8 * exposure.brightness, 1.0) * exposure.opacity);
    m_sprites->set("focusMetres", exposure.focusMetres);
    drawSpritesOf(vertices, count);
}

const GlProgram &BodyCloud::summingProgram(const Screen &screen, bool isDepthNeeded)
{
    const std::pair key(std::clamp(std::lround(screen.pointPixels), 1L, 32L), isDepthNeeded);
    if (!m_summing.contains(key))
        m_summing.try_emplace(key, ShaderFiles{"orbit_cloud.comp"},
                              QString("#define SIDE %1\n#define HAS_DEPTH %2\n")
                                  .arg(key.first)
                                  .arg(int(key.second))
                                  .toUtf8());
    return m_summing.at(key);
}

void BodyCloud::sum(const Screen &screen, const GlProgram &program, GLuint vertices,
                    std::size_t count, glm::ivec2 rows)
{
    screen.use(program);
    program.set("rows", rows);
    for (std::size_t first = 0; first < count; first += largestRun) {
        const std::size_t run = std::min(largestRun, count - first);
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, vertices,
                          static_cast<GLintptr>(first * sizeof(BodyVertex)),
                          static_cast<GLsizeiptr>(run * sizeof(BodyVertex)));
        program.set("count", static_cast<unsigned>(run));
        glDispatchCompute(static_cast<GLuint>((run + summingLanes - 1) / summingLanes), 1, 1);
    }
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
}

void BodyCloud::tone(const Screen &screen, const Exposure &exposure, glm::ivec2 rows)
{
    if (!m_toning)
        m_toning.emplace(ShaderFiles{"orbit_rectangle.vert", "orbit_cloud.frag"});
    const double dotPoints = std::max(1 / screen.pointPixels, 1.0);
    const double crowded = std::max(1.1 * exposure.bodiesPerPoint * dotPoints * dotPoints, 3.0);
    const double single = std::max(0.66 * std::pow(crowded, -0.5), 0.2);
    screen.use(*m_toning);
    m_toning->set("rows", rows);
    m_toning->set("single", std::min(single * exposure.brightness, 1.0));
    m_toning->set("crowded", crowded / exposure.brightness);
    m_toning->set("opacity", exposure.opacity);
    m_toning->set("highlight", glm::vec3(screen.isDark ? 1 : 0));
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, rows.x, static_cast<GLsizei>(screen.tileSize.x), rows.y - rows.x);
    screen.fill(*m_toning, 0);
    glDisable(GL_SCISSOR_TEST);
}

} // namespace tellurion
