#include "backends/opencl/opencl_interop.h"

#include "core/base/error.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <GL/gl.h>

// <GL/glx.h> brings Xlib's macros, which break Qt's headers.
extern "C" void *glXGetCurrentContext();
extern "C" void *glXGetCurrentDisplay();

namespace tellurion {
namespace {

class SharingInterop : public GlInterop {
public:
    explicit SharingInterop(cl::Context context) : m_context(std::move(context)) {}

    Transfer transfer() const override { return Transfer::InPlace; }
    QString description() const override { return "GL buffers are shared by cl_khr_gl_sharing"; }

    std::unique_ptr<Buffer> wrap(unsigned glName, void *, std::size_t bytes) override
    {
        cl_int status = CL_SUCCESS;
        const cl::BufferGL memory(m_context, CL_MEM_READ_WRITE, glName, &status);
        checkOpenCl(status, "sharing a GL buffer");
        return std::make_unique<OpenClBuffer>(memory, bytes);
    }

    void acquire(Queue &queue, std::span<Buffer *const> buffers) override
    {
        glFinish();
        const std::vector<cl::Memory> objects = objectsOf(buffers);
        checkOpenCl(OpenClQueue::of(queue).enqueueAcquireGLObjects(&objects),
                    "acquiring GL buffers");
    }

    void release(Queue &queue, std::span<Buffer *const> buffers) override
    {
        const std::vector<cl::Memory> objects = objectsOf(buffers);
        checkOpenCl(OpenClQueue::of(queue).enqueueReleaseGLObjects(&objects),
                    "releasing GL buffers");
        queue.finish();
    }

private:
    static std::vector<cl::Memory> objectsOf(std::span<Buffer *const> buffers)
    {
        std::vector<cl::Memory> objects;
        objects.reserve(buffers.size());
        for (const Buffer *buffer : buffers)
            objects.push_back(OpenClBuffer::of(*buffer));
        return objects;
    }

    cl::Context m_context;
};

class HostPointerInterop : public GlInterop {
public:
    explicit HostPointerInterop(cl::Context context) : m_context(std::move(context)) {}

    Transfer transfer() const override { return Transfer::Mapped; }
    QString description() const override { return "kernels write a persistently mapped GL buffer"; }

    std::unique_ptr<Buffer> wrap(unsigned, void *mapping, std::size_t bytes) override
    {
        cl_int status = CL_SUCCESS;
        const cl::Buffer memory(m_context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, mapping,
                                &status);
        checkOpenCl(status, "wrapping a mapped GL buffer");
        return std::make_unique<OpenClBuffer>(memory, bytes);
    }

    void acquire(Queue &, std::span<Buffer *const>) override { glFinish(); }

    void release(Queue &queue, std::span<Buffer *const> buffers) override
    {
        // A driver may work on a copy. Mapping makes it bring the host's memory up to date.
        const cl::CommandQueue &commands = OpenClQueue::of(queue);
        for (const Buffer *buffer : buffers) {
            const cl::Buffer &memory = OpenClBuffer::of(*buffer);
            commands.enqueueUnmapMemObject(
                memory, commands.enqueueMapBuffer(memory, false, CL_MAP_READ, 0, buffer->bytes()));
        }
        queue.finish();
    }

private:
    cl::Context m_context;
};

cl_context_properties property(const void *pointer)
{
    return reinterpret_cast<cl_context_properties>(pointer);
}

} // namespace

cl::Context createSharingContext(const cl::Device &device)
{
    // NVIDIA shares without always listing the extension. Others may end the process if asked.
    const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
    if (device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_gl_sharing") == std::string::npos
        && platform.getInfo<CL_PLATFORM_VENDOR>().find("NVIDIA") == std::string::npos)
        throw Error("the driver lacks cl_khr_gl_sharing");

    const bool isGlx = glXGetCurrentContext() != nullptr;
    if (!isGlx && eglGetCurrentContext() == EGL_NO_CONTEXT)
        throw Error("the device was opened without a GL context");
    const std::array<cl_context_properties, 7> properties = {
        CL_CONTEXT_PLATFORM,
        property(platform()),
        CL_GL_CONTEXT_KHR,
        property(isGlx ? glXGetCurrentContext() : eglGetCurrentContext()),
        isGlx ? CL_GLX_DISPLAY_KHR : CL_EGL_DISPLAY_KHR,
        property(isGlx ? glXGetCurrentDisplay() : eglGetCurrentDisplay()),
        0};
    cl_int status = CL_SUCCESS;
    cl::Context context(device, properties.data(), nullptr, nullptr, &status);
    if (status != CL_SUCCESS) {
        throw Error(QString(isGlx
                                ? "the driver cannot share with the GLX context (OpenCL error %1); "
                                  "another device may be drawing"
                                : "the driver cannot share with an EGL context (OpenCL error %1); "
                                  "on an X11 display it uses GLX")
                        .arg(status));
    }
    return context;
}

std::unique_ptr<GlInterop> createOpenClInterop(const cl::Context &context, bool isGpu)
{
    if (isGpu)
        return std::make_unique<SharingInterop>(context);
    return std::make_unique<HostPointerInterop>(context);
}

} // namespace tellurion
