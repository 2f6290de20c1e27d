#include "backends/backend.h"
#include "backends/cuda/kernel_table.h"
#include "backends/gl_interop.h"
#include "core/base/error.h"

#include <cuda_gl_interop.h>
#include <cuda_runtime_api.h>

namespace tellurion {
namespace {

QString explain(cudaError_t status)
{
    const QString words = QString("%1 (CUDA error %2)").arg(cudaGetErrorString(status)).arg(status);
    if (status == cudaErrorDevicesUnavailable)
        return "another program holds it in exclusive mode: " + words;
    if (status == cudaErrorInsufficientDriver) {
        return QString("no NVIDIA driver that runs CUDA %1 is installed; with an older one, OpenCL "
                       "reaches the card")
            .arg(CUDART_VERSION / 1000);
    }
    return words;
}

void checkCuda(cudaError_t status, const char *action = nullptr)
{
    if (status == cudaSuccess)
        return;
    cudaGetLastError();
    throw DeviceError(action ? QString("CUDA failed in %1: %2").arg(action, explain(status))
                             : explain(status));
}

struct CudaBuffer : Buffer {
    using Buffer::Buffer;
    ~CudaBuffer() override
    {
        if (resource)
            cudaGraphicsUnregisterResource(resource);
        else
            cudaFree(address);
    }

    static std::byte *at(const Buffer &buffer, std::size_t offset)
    {
        return static_cast<std::byte *>(static_cast<const CudaBuffer &>(buffer).address) + offset;
    }

    void *address = nullptr; ///< of a GL buffer, only while it is mapped
    cudaGraphicsResource_t resource = nullptr;
};

struct CudaPinnedMemory : PinnedMemory {
    ~CudaPinnedMemory() override { cudaFreeHost(address); }
    std::span<std::byte> bytes() override { return {static_cast<std::byte *>(address), size}; }

    void *address = nullptr;
    std::size_t size = 0;
};

const void *functionOf(const char *kernel)
{
    const KernelPlace place = findKernel(kernel);
    return place.program->cuda().entries[place.index].function;
}

class CudaQueue : public Queue {
public:
    CudaQueue(int ordinal, Device::Priority priority) : m_ordinal(ordinal)
    {
        checkCuda(cudaSetDevice(ordinal));
        int lowest = 0;
        int highest = 0;
        cudaDeviceGetStreamPriorityRange(&lowest, &highest);
        checkCuda(cudaStreamCreateWithPriority(&m_stream, cudaStreamNonBlocking,
                                               priority == Device::Priority::Interactive ? highest
                                                                                         : lowest),
                  "creating a stream");
    }

    ~CudaQueue() override
    {
        cudaStreamSynchronize(m_stream);
        cudaStreamDestroy(m_stream);
    }

    /// Also makes the device current, which is a matter for each thread.
    cudaStream_t stream() const
    {
        cudaSetDevice(m_ordinal);
        return m_stream;
    }

    void write(Buffer &target, std::size_t offset, const void *source, std::size_t bytes) override
    {
        transfer(CudaBuffer::at(target, offset), source, bytes, cudaMemcpyHostToDevice);
        finish();
    }

    void read(const Buffer &source, std::size_t offset, void *target, std::size_t bytes) override
    {
        transfer(target, CudaBuffer::at(source, offset), bytes, cudaMemcpyDeviceToHost);
        finish();
    }

    void copy(const Buffer &source, std::size_t sourceOffset, Buffer &target,
              std::size_t targetOffset, std::size_t bytes) override
    {
        transfer(CudaBuffer::at(target, targetOffset), CudaBuffer::at(source, sourceOffset), bytes,
                 cudaMemcpyDeviceToDevice);
    }

    void zero(Buffer &target, std::size_t offset, std::size_t bytes) override
    {
        checkCuda(cudaMemsetAsync(CudaBuffer::at(target, offset), 0, bytes, stream()), "a fill");
    }

    void finish() override { checkCuda(cudaStreamSynchronize(stream()), m_lastKernel); }

    std::vector<KernelTime> takeTimes() override
    {
        std::vector<KernelTime> times;
        for (const Span &span : std::exchange(m_spans, {})) {
            float milliseconds = 0;
            checkCuda(cudaEventSynchronize(span.end.get()), span.kernel);
            cudaEventElapsedTime(&milliseconds, span.start.get(), span.end.get());
            times.push_back({span.kernel, milliseconds});
        }
        return times;
    }

private:
    using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;
    struct Span {
        const char *kernel;
        Event start;
        Event end;
    };

    Event mark() const
    {
        cudaEvent_t event = nullptr;
        if (isTimed()) {
            cudaStream_t current = stream();
            checkCuda(cudaEventCreate(&event), "creating a timer");
            cudaEventRecord(event, current);
        }
        return {event, cudaEventDestroy};
    }

    void transfer(void *target, const void *source, std::size_t bytes, cudaMemcpyKind kind) const
    {
        checkCuda(cudaMemcpyAsync(target, source, bytes, kind, stream()), "a copy");
    }

    void enqueue(const Launch &launch, std::span<const KernelArgument> arguments) override
    {
        auto firstGroup = unsigned(launch.firstGroup);
        auto allGroups = unsigned(launch.allGroups);
        std::vector<void *> values{&firstGroup, &allGroups};
        for (const KernelArgument &argument : arguments) {
            const auto *buffer = static_cast<const CudaBuffer *>(argument.buffer);
            values.push_back(const_cast<void *>(buffer ? &buffer->address : argument.value));
        }
        m_lastKernel = launch.kernel;
        const void *function = functionOf(launch.kernel);
        Event start = mark();
        checkCuda(cudaLaunchKernel(function, dim3(launch.groups), dim3(launch.lanes), values.data(),
                                   0, stream()),
                  launch.kernel);
        if (isTimed())
            m_spans.push_back({launch.kernel, std::move(start), mark()});
    }

    int m_ordinal;
    cudaStream_t m_stream = nullptr;
    const char *m_lastKernel = "a copy";
    std::vector<Span> m_spans;
};

class CudaInterop : public GlInterop {
public:
    explicit CudaInterop(int ordinal) : m_ordinal(ordinal)
    {
        std::array<int, 16> drawing{};
        unsigned count = 0;
        if (cudaGLGetDevices(&count, drawing.data(), drawing.size(), cudaGLDeviceListAll)
            != cudaSuccess) {
            cudaGetLastError();
            count = 0;
        }
        if (std::count(drawing.begin(), drawing.begin() + count, ordinal) == 0) {
            throw Error("another device draws the picture. On a hybrid laptop, start with "
                        "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia");
        }
    }

    Transfer transfer() const override { return Transfer::InPlace; }
    QString description() const override { return "GL buffers are CUDA graphics resources"; }

    std::unique_ptr<Buffer> wrap(unsigned glName, void *, std::size_t bytes) override
    {
        auto buffer = std::make_unique<CudaBuffer>(bytes);
        cudaSetDevice(m_ordinal);
        checkCuda(
            cudaGraphicsGLRegisterBuffer(&buffer->resource, glName, cudaGraphicsRegisterFlagsNone),
            "sharing a GL buffer");
        return buffer;
    }

    void acquire(Queue &queue, std::span<Buffer *const> buffers) override
    {
        auto resources = resourcesOf(buffers);
        checkCuda(
            cudaGraphicsMapResources(int(resources.size()), resources.data(), streamOf(queue)),
            "mapping GL buffers");
        for (Buffer *buffer : buffers) {
            auto *shared = static_cast<CudaBuffer *>(buffer);
            std::size_t bytes = 0;
            checkCuda(
                cudaGraphicsResourceGetMappedPointer(&shared->address, &bytes, shared->resource),
                "mapping GL buffers");
        }
    }

    void release(Queue &queue, std::span<Buffer *const> buffers) override
    {
        auto resources = resourcesOf(buffers);
        checkCuda(
            cudaGraphicsUnmapResources(int(resources.size()), resources.data(), streamOf(queue)),
            "unmapping GL buffers");
    }

private:
    static cudaStream_t streamOf(Queue &queue) { return static_cast<CudaQueue &>(queue).stream(); }

    static std::vector<cudaGraphicsResource_t> resourcesOf(std::span<Buffer *const> buffers)
    {
        std::vector<cudaGraphicsResource_t> resources;
        resources.reserve(buffers.size());
        for (Buffer *buffer : buffers)
            resources.push_back(static_cast<CudaBuffer *>(buffer)->resource);
        return resources;
    }

    int m_ordinal;
};

class CudaDevice : public Device {
public:
    CudaDevice(const DeviceInfo &info, int ordinal) : Device(info), m_ordinal(ordinal)
    {
        // This creates the context, and so finds a busy card or one that the build has no code for.
        checkCuda(cudaSetDevice(ordinal));
        cudaFuncAttributes attributes{};
        checkCuda(cudaFuncGetAttributes(&attributes, functionOf("writePattern")));
    }

    std::unique_ptr<PinnedMemory> allocatePinned(std::size_t bytes) override
    {
        auto memory = std::make_unique<CudaPinnedMemory>();
        memory->size = bytes;
        cudaSetDevice(m_ordinal);
        checkCuda(cudaMallocHost(&memory->address, bytes), "pinning host memory");
        return memory;
    }

    std::unique_ptr<Queue> makeQueue(Priority priority) override
    {
        return std::make_unique<CudaQueue>(m_ordinal, priority);
    }

    void prepare(const char *kernel) override
    {
        cudaSetDevice(m_ordinal);
        for (const CudaKernel &sibling : findKernel(kernel).program->cuda()) {
            cudaFuncAttributes attributes{};
            checkCuda(cudaFuncGetAttributes(&attributes, sibling.function), kernel);
        }
    }

    std::unique_ptr<GlInterop> createGlInterop() override
    {
        return std::make_unique<CudaInterop>(m_ordinal);
    }

private:
    std::unique_ptr<Buffer> tryAllocate(std::size_t bytes) override
    {
        auto buffer = std::make_unique<CudaBuffer>(bytes);
        cudaSetDevice(m_ordinal);
        const cudaError_t status = cudaMalloc(&buffer->address, bytes);
        if (status == cudaErrorMemoryAllocation) {
            cudaGetLastError();
            return nullptr;
        }
        checkCuda(status, "an allocation");
        return buffer;
    }

    int m_ordinal;
};

std::vector<DeviceInfo> listCuda()
{
    int count = 0;
    checkCuda(cudaGetDeviceCount(&count));
    int version = 0;
    cudaDriverGetVersion(&version);
    std::vector<DeviceInfo> devices;
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        cudaDeviceProp properties{};
        checkCuda(cudaGetDeviceProperties(&properties, ordinal));
        DeviceInfo &info = devices.emplace_back();
        info.backend = "cuda";
        info.id = QString("cuda:%1").arg(ordinal);
        info.name = properties.name;
        info.driver = QString("CUDA %1.%2").arg(version / 1000).arg(version % 1000 / 10);
        info.memoryBytes = info.largestBufferBytes = properties.totalGlobalMem;
        info.computeUnits = properties.multiProcessorCount;
        info.isIntegrated = properties.integrated != 0;
        info.isGpu = info.hasFp64 = info.hasWideAtomics = info.isUsable = true;
    }
    return devices;
}

} // namespace

Backend cudaBackend()
{
    return {listCuda, [](const DeviceInfo &info, int ordinal) -> std::shared_ptr<Device> {
                return std::make_shared<CudaDevice>(info, ordinal);
            }};
}

} // namespace tellurion
