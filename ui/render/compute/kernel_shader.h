#pragma once

#include "backends/device.h"
#include "ui/render/gl.h"

namespace tellurion {

/// The memory of a GlDevice.
class ShaderBuffer : public Buffer {
public:
    explicit ShaderBuffer(std::size_t bytes)
        : Buffer(bytes), m_name(createGlBuffer(bytes, nullptr, 0))
    {
    }

    static GLuint nameOf(const Buffer &buffer)
    {
        return static_cast<const ShaderBuffer &>(buffer).m_name;
    }

private:
    GlBuffer m_name;
};

/// A kernel's text, built by OpenGL. Its buffers are ShaderBuffers.
class KernelShader {
public:
    /// As a compute shader of so many lanes; with none, as a vertex and a fragment shader, in which
    /// ON_VERTICES and ON_FRAGMENTS are defined. Throws Error with the compiler's log.
    KernelShader(const QString &treePath, const char *kernel, int lanes,
                 const QByteArray &definitions = {});

    /// Makes it the current program, with these arguments.
    void use(std::span<const KernelArgument> arguments) const;
    /// Runs a compute shader. Later commands see what it wrote.
    void dispatch(const Launch &launch, std::span<const KernelArgument> arguments) const;
    /// After use(): a binding would keep a closed terrain's memory.
    static void unbind();

private:
    GlProgram m_program;
    std::vector<GLint> m_offsets; ///< of each word of the values, in the uniform block
    std::size_t m_valueBytes;
    GlBuffer m_values;
};

} // namespace tellurion
