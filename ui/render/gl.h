#pragma once

#include <QString>

#include <GL/gl.h>
#include <GL/glext.h>
#include <glm/glm.hpp>

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace tellurion {

/// Owns the name of a GL object. Its context must be current when it goes.
template<void (*Delete)(GLsizei, const GLuint *)>
class GlObject {
public:
    GlObject() = default;
    explicit GlObject(GLuint name) : m_name(name) {}
    GlObject(GlObject &&other) noexcept : m_name(std::exchange(other.m_name, 0)) {}
    GlObject &operator=(GlObject &&other) noexcept
    {
        std::swap(m_name, other.m_name);
        return *this;
    }
    ~GlObject()
    {
        if (m_name != 0)
            Delete(1, &m_name);
    }

    operator GLuint() const { return m_name; } // NOLINT(google-explicit-constructor)

private:
    GLuint m_name = 0;
};

using GlBuffer = GlObject<glDeleteBuffers>;
using GlTexture = GlObject<glDeleteTextures>;
using GlFramebuffer = GlObject<glDeleteFramebuffers>;
using GlVertexArray = GlObject<glDeleteVertexArrays>;
using GlQuery = GlObject<glDeleteQueries>;

/// Fixed storage; `contents` may be null.
GlBuffer createGlBuffer(std::size_t bytes, const void *contents,
                        GLbitfield flags = GL_DYNAMIC_STORAGE_BIT);
/// With no storage yet.
GlTexture createGlTexture(GLenum target);
/// One level, clamped to its edges.
GlTexture createGlTexture2D(GLenum format, int width, int height, GLint filter = GL_LINEAR);
GlFramebuffer createGlFramebuffer();
GlVertexArray createGlVertexArray();
GlQuery createGlQuery(GLenum target);

std::int64_t glLimit(GLenum name);

/// Binds a buffer as a shader's storage block. Throws Error if the driver takes none so large.
void bindStorage(GLuint binding, GLuint buffer);

/// Throws Error naming `action` if GL has recorded an error.
void checkGl(const char *action);

/// Shaders from resources/shaders, linked. The stage comes from the suffix: .vert, .frag or .comp.
/// The files have no #version line, and may `#include "resources/shaders/x.glsl"`.
class GlProgram {
public:
    /// `definitions` is put before each file's text. Throws Error with the compiler's log.
    GlProgram(std::initializer_list<const char *> files, const QByteArray &definitions = {});
    /// The same from texts. Only the suffix of a name matters, and its place in the log.
    explicit GlProgram(const std::vector<std::pair<QString, QByteArray>> &namesAndTexts);
    GlProgram(const GlProgram &) = delete;
    GlProgram &operator=(const GlProgram &) = delete;
    ~GlProgram();

    void use() const { glUseProgram(m_name); }
    GLuint name() const { return m_name; }

    /// A uniform that the shaders do not use is ignored.
    void set(const char *uniform, int value) const;
    void set(const char *uniform, unsigned value) const;
    void set(const char *uniform, float value) const;
    void set(const char *uniform, glm::ivec2 value) const;
    void set(const char *uniform, glm::vec2 value) const;
    void set(const char *uniform, const glm::vec3 &value) const;
    void set(const char *uniform, const glm::vec4 &value) const;
    void set(const char *uniform, const glm::mat3 &value) const;
    void set(const char *uniform, const glm::mat4 &value) const;

private:
    GLint locate(const char *uniform) const;

    GLuint m_name;
    /// A driver with a thread of its own answers a question only once that has caught up.
    mutable std::map<std::string, GLint, std::less<>> m_locations;
};

} // namespace tellurion
