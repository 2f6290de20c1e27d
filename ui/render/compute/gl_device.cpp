#include "ui/render/compute/gl_device.h"

#include "backends/gl_interop.h"
#include "backends/programs.h"
#include "ui/render/gl_context.h"
#include "ui/render/gl_timer.h"

namespace tellurion {
namespace {

bool hasExtension(const char *name)
{
    for (std::int64_t i = glLimit(GL_NUM_EXTENSIONS) - 1; i >= 0; --i) {
        if (qstrcmp(reinterpret_cast<const char *>(glGetStringi(GL_EXTENSIONS, GLuint(i))), name)
            == 0)
            return true;
    }
    return false;
}

DeviceInfo infoOfContext()
{
    DeviceInfo info;
    info.id = info.backend = "opengl";
    info.name = GlContext::describeCurrent();
    // OpenGL tells neither its memory nor its multiprocessors.
    info.memoryBytes = info.largestBufferBytes = glLimit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE);
    info.computeUnits = GlContext::isCurrentSoftware() ? 16 : 128;
    info.hasWideAtomics =
        hasExtension("GL_NV_shader_atomic_int64") && hasExtension("GL_ARB_gpu_shader_int64");
    info.isGpu = info.isUsable = true;
    return info;
}

} // namespace

class GlDevice::GlQueue : public Queue {
public:
    explicit GlQueue(GlDevice &device) : m_gl(device) {}

    void write(Buffer &target, std::size_t offset, const void *source, std::size_t bytes) override
    {
        // A driver may move a buffer that is written directly into the host's memory.
        glNamedBufferData(m_staging, GLsizeiptr(bytes), source, GL_STREAM_DRAW);
        glCopyNamedBufferSubData(m_staging, ShaderBuffer::nameOf(target), 0, GLintptr(offset),
                                 GLsizeiptr(bytes));
    }

    void read(const Buffer &source, std::size_t offset, void *target, std::size_t bytes) override
    {
        glGetNamedBufferSubData(ShaderBuffer::nameOf(source), GLintptr(offset), GLsizeiptr(bytes),
                                target);
    }

    void copy(const Buffer &source, std::size_t sourceOffset, Buffer &target,
              std::size_t targetOffset, std::size_t bytes) override
    {
        glCopyNamedBufferSubData(ShaderBuffer::nameOf(source), ShaderBuffer::nameOf(target),
                                 GLintptr(sourceOffset), GLintptr(targetOffset), GLsizeiptr(bytes));
    }

    void zero(Buffer &target, std::size_t offset, std::size_t bytes) override
    {
        Q_ASSERT(offset % 4 == 0 && bytes % 4 == 0);
        const auto first = unsigned(offset / 4);
        const auto count = unsigned(bytes / 4);
        m_clearing.dispatch(Launch::over("clearWords", count, 1024),
                            std::array<KernelArgument, 3>{target, first, count});
        m_gl.m_timer.lap("clear");
    }

    void finish() override { glFinish(); }
    std::vector<KernelTime> takeTimes() override { return {}; }

private:
    void enqueue(const Launch &launch, std::span<const KernelArgument> arguments) override
    {
        const QString path =
            QString("backends/kernels/%1.cl").arg(findKernel(launch.kernel).program->name);
        m_gl.m_shaders
            .try_emplace({launch.kernel, launch.lanes}, path, launch.kernel, launch.lanes,
                         m_gl.m_definitions)
            .first->second.dispatch(launch, arguments);
        m_gl.m_timer.lap(launch.kernel);
    }

    GlDevice &m_gl;
    KernelShader m_clearing{"resources/shaders/clear_words.glsl", "clearWords", 128};
    GlBuffer m_staging = GlBuffer::create(glCreateBuffers);
};

GlDevice::GlDevice(GlTimer &timer, QByteArray definitions)
    : Device(infoOfContext()), m_timer(timer), m_definitions(std::move(definitions))
{
    if (info().hasWideAtomics)
        m_definitions += "#define HAS_WIDE_ATOMICS\n";
}

std::unique_ptr<PinnedMemory> GlDevice::allocatePinned(std::size_t)
{
    qFatal("nothing is staged from OpenGL");
}

std::unique_ptr<GlInterop> GlDevice::createGlInterop()
{
    qFatal("OpenGL needs no way into its own buffers");
}

std::unique_ptr<Queue> GlDevice::makeQueue(Priority)
{
    return std::make_unique<GlQueue>(*this);
}

std::unique_ptr<Buffer> GlDevice::tryAllocate(std::size_t bytes)
{
    auto buffer = std::make_unique<ShaderBuffer>(bytes);
    checkGl("making room for terrain");
    return buffer;
}

} // namespace tellurion
