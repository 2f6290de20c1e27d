#include "ui/render/gl.h"

#include "core/base/error.h"
#include "core/base/resources.h"

namespace tellurion {
namespace {

using Texts = std::vector<std::pair<QString, QByteArray>>;

struct Binary {
    GLenum format = 0;
    QByteArray bytes;
};

GLint valueOf(GLuint program, GLenum name)
{
    GLint value = 0;
    glGetProgramiv(program, name, &value);
    return value;
}

GLenum stageOfFile(const QString &file)
{
    if (file.endsWith(".vert"))
        return GL_VERTEX_SHADER;
    return file.endsWith(".frag") ? GL_FRAGMENT_SHADER : GL_COMPUTE_SHADER;
}

QString logOf(GLuint name, void (*getLog)(GLuint, GLsizei, GLsizei *, GLchar *))
{
    std::array<char, 4096> log{};
    getLog(name, log.size(), nullptr, log.data());
    return QString::fromUtf8(log.data());
}

Texts textsOf(std::initializer_list<const char *> files, const QByteArray &definitions)
{
    Texts texts;
    for (const QString file : files)
        texts.emplace_back(file, definitions + "\n#line 1\n"
                                     + embeddedSource("resources/shaders/" + file));
    return texts;
}

} // namespace

GlBuffer createGlBuffer(std::size_t bytes, const void *contents, GLbitfield flags)
{
    GlBuffer buffer = GlBuffer::create(glCreateBuffers);
    glNamedBufferStorage(buffer, GLsizeiptr(std::max<std::size_t>(bytes, 4)),
                         bytes > 0 ? contents : nullptr, flags);
    return buffer;
}

GlTexture createGlTexture(GLenum target)
{
    return GlTexture::create(glCreateTextures, target);
}

GlTexture createGlBufferTexture(GLenum format, GLuint buffer)
{
    GlTexture texture = createGlTexture(GL_TEXTURE_BUFFER);
    glTextureBuffer(texture, format, buffer);
    return texture;
}

GlTexture createGlTexture2D(GLenum format, int width, int height, GLint filter)
{
    GlTexture texture = createGlTexture(GL_TEXTURE_2D);
    glTextureStorage2D(texture, 1, format, width, height);
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, filter);
    glTextureParameteri(texture, GL_TEXTURE_MAG_FILTER, filter);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

GlFramebuffer createGlFramebuffer(GLuint color, GLuint depth)
{
    GlFramebuffer framebuffer = GlFramebuffer::create(glCreateFramebuffers);
    glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, color, 0);
    glNamedFramebufferTexture(framebuffer, GL_DEPTH_ATTACHMENT, depth, 0);
    return framebuffer;
}

std::int64_t glLimit(GLenum name)
{
    GLint64 limit = 0;
    glGetInteger64v(name, &limit);
    return limit;
}

void bindStorage(GLuint binding, GLuint buffer)
{
    GLint64 bytes = 0;
    if (buffer != 0)
        glGetNamedBufferParameteri64v(buffer, GL_BUFFER_SIZE, &bytes);
    if (const std::int64_t limit = glLimit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE); bytes > limit)
        throw Error(QString("the picture needs %1 MB in one buffer, and this OpenGL driver takes "
                            "%2 MB. Show less data.")
                        .arg(bytes >> 20)
                        .arg(limit >> 20));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer);
}

void checkGl(const char *action)
{
    const GLenum status = glGetError();
    if (status == GL_OUT_OF_MEMORY)
        throw Error(QString("OpenGL ran out of memory while %1.").arg(action));
    if (status != GL_NO_ERROR)
        throw Error(QString("OpenGL error 0x%1 while %2.").arg(status, 0, 16).arg(action));
}

GlProgram::GlProgram(std::initializer_list<const char *> files, const QByteArray &definitions)
    : GlProgram(textsOf(files, definitions))
{
}

GlProgram::GlProgram(const std::vector<std::pair<QString, QByteArray>> &namesAndTexts)
    : m_name(glCreateProgram())
{
    // A change of device makes every program anew, and some take seconds to link.
    thread_local std::map<Texts, Binary> linked;
    Binary &binary = linked[namesAndTexts];
    if (!binary.bytes.isEmpty()) {
        glProgramBinary(m_name, binary.format, binary.bytes, GLsizei(binary.bytes.size()));
        if (valueOf(m_name, GL_LINK_STATUS) == GL_TRUE)
            return;
    }
    QString logs;
    for (const auto &[file, body] : namesAndTexts) {
        const QByteArray text = "#version 450 core\n" + body;
        const char *source = text.constData();
        const GLuint shader = glCreateShader(stageOfFile(file));
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        logs += '\n' + file + ": " + logOf(shader, glGetShaderInfoLog);
        glAttachShader(m_name, shader);
        glDeleteShader(shader);
    }
    glProgramParameteri(m_name, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    glLinkProgram(m_name);
    if (valueOf(m_name, GL_LINK_STATUS) == GL_FALSE) {
        logs += logOf(m_name, glGetProgramInfoLog);
        glDeleteProgram(m_name);
        throw Error("the graphics driver cannot build a shader:" + logs);
    }
    binary.bytes.resize(valueOf(m_name, GL_PROGRAM_BINARY_LENGTH));
    if (!binary.bytes.isEmpty())
        glGetProgramBinary(m_name, GLsizei(binary.bytes.size()), nullptr, &binary.format,
                           binary.bytes.data());
}

GlProgram::~GlProgram()
{
    glDeleteProgram(m_name);
}

GLint GlProgram::locate(const char *uniform) const
{
    if (const auto known = m_locations.find(std::string_view(uniform)); known != m_locations.end())
        return known->second;
    return m_locations[uniform] = glGetUniformLocation(m_name, uniform);
}

} // namespace tellurion
