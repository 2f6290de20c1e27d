#include "ui/render/compute/kernel_shader.h"

#include "core/base/error.h"
#include "ui/render/compute/kernel_glsl.h"

namespace tellurion {
namespace {

std::vector<std::pair<QString, QByteArray>> stagesOf(const QString &kernel, int lanes,
                                                     const QByteArray &text)
{
    if (lanes > 0)
        return {
            {kernel + ".comp", "#define GROUP_LANES " + QByteArray::number(lanes) + '\n' + text}};
    return {{kernel + ".vert", "#define ON_VERTICES\n" + text},
            {kernel + ".frag", "#define ON_FRAGMENTS\n" + text}};
}

/// The block has the words of C's structs in their order, but with gaps.
std::vector<GLint> offsetsIn(const GlProgram &program)
{
    GLint count = 0;
    glGetProgramInterfaceiv(program.name(), GL_UNIFORM, GL_ACTIVE_RESOURCES, &count);
    std::vector<GLint> offsets;
    for (GLint i = 0; i < count; ++i) {
        constexpr std::array<GLenum, 3> asked{GL_OFFSET, GL_ARRAY_SIZE, GL_ARRAY_STRIDE};
        std::array<GLint, 3> found{};
        glGetProgramResourceiv(program.name(), GL_UNIFORM, i, 3, asked.data(), 3, nullptr,
                               found.data());
        const auto [offset, size, stride] = found;
        for (GLint element = 0; offset >= 0 && element < size; ++element)
            offsets.push_back(offset + element * stride);
    }
    std::ranges::sort(offsets);
    return offsets;
}

std::size_t blockBytesOf(const GlProgram &program)
{
    GLint bytes = 0;
    glGetActiveUniformBlockiv(program.name(), 0, GL_UNIFORM_BLOCK_DATA_SIZE, &bytes);
    return bytes;
}

} // namespace

KernelShader::KernelShader(const QString &treePath, const char *kernel, int lanes,
                           const QByteArray &definitions)
    : m_program(stagesOf(kernel, lanes, definitions + glslOfKernel(treePath, kernel))),
      m_offsets(offsetsIn(m_program)), m_valueBytes(blockBytesOf(m_program)),
      m_values(createGlBuffer(m_valueBytes, nullptr))
{
}

void KernelShader::use(std::span<const KernelArgument> arguments) const
{
    std::vector<std::byte> words;
    GLuint binding = 0;
    for (const KernelArgument &argument : arguments) {
        const auto *value = static_cast<const std::byte *>(argument.value);
        if (argument.buffer)
            glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding++,
                             ShaderBuffer::nameOf(*argument.buffer));
        else
            words.insert(words.end(), value, value + argument.bytes);
    }
    if (words.size() != 4 * m_offsets.size())
        throw Error("the graphics driver lists only some of a shader's uniforms.");
    std::vector<std::byte> block(m_valueBytes);
    for (std::size_t i = 0; i < m_offsets.size(); ++i)
        std::memcpy(&block.at(m_offsets[i]), &words[4 * i], 4);
    glNamedBufferSubData(m_values, 0, GLsizeiptr(block.size()), block.data());
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, m_values);
    m_program.use();
}

void KernelShader::dispatch(const Launch &launch, std::span<const KernelArgument> arguments) const
{
    constexpr std::size_t mostGroups = 65535; // that every driver takes
    use(arguments);
    m_program.set("allGroups", unsigned(std::max(launch.allGroups, launch.groups)));
    for (std::size_t first = 0; first < launch.groups; first += mostGroups) {
        m_program.set("firstGroup", unsigned(launch.firstGroup + first));
        glDispatchCompute(GLuint(std::min(launch.groups - first, mostGroups)), 1, 1);
    }
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT
                    | GL_TEXTURE_FETCH_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);
    unbind();
}

void KernelShader::unbind()
{
    constexpr int mostBuffers = 10;
    glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, 0, mostBuffers, nullptr);
}

} // namespace tellurion
