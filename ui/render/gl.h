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
    /// By one of the glCreate functions, with its target if it takes one.
    template<typename... Target>
    static GlObject create(auto glCreate, Target... target)
    {
        GlObject object;
        glCreate(target..., 1, &object.m_name);
        return object;
    }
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
/// A view of a buffer.
GlTexture createGlBufferTexture(GLenum format, GLuint buffer);
/// One level, clamped to its edges.
GlTexture createGlTexture2D(GLenum format, int width, int height, GLint filter = GL_LINEAR);
/// With these textures attached, where they are not 0.
GlFramebuffer createGlFramebuffer(GLuint color = 0, GLuint depth = 0);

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

    /// A uniform that the shaders do not use is ignored. A double becomes a float.
    template<typename Value>
    void set(const char *uniform, const Value &value) const
    {
        const GLint place = locate(uniform);
        if constexpr (std::is_floating_point_v<Value>)
            glProgramUniform1f(m_name, place, float(value));
        else if constexpr (std::is_same_v<Value, int>)
            glProgramUniform1i(m_name, place, value);
        else if constexpr (std::is_same_v<Value, unsigned>)
            glProgramUniform1ui(m_name, place, value);
        else if constexpr (std::is_same_v<Value, glm::ivec2>)
            glProgramUniform2iv(m_name, place, 1, &value.x);
        else if constexpr (std::is_same_v<Value, glm::vec2>)
            glProgramUniform2fv(m_name, place, 1, &value.x);
        else if constexpr (std::is_same_v<Value, glm::vec3>)
            glProgramUniform3fv(m_name, place, 1, &value.x);
        else if constexpr (std::is_same_v<Value, glm::vec4>)
            glProgramUniform4fv(m_name, place, 1, &value.x);
        else if constexpr (std::is_same_v<Value, glm::mat3>)
            glProgramUniformMatrix3fv(m_name, place, 1, GL_FALSE, &value[0].x);
        else
            static_assert(sizeof(Value) == 0, "no uniform has this type");
    }

private:
    GLint locate(const char *uniform) const;

    GLuint m_name;
    /// A driver with a thread of its own answers a question only once that has caught up.
    mutable std::map<std::string, GLint, std::less<>> m_locations;
};

} // namespace tellurion
