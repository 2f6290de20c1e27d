#include "backends/backend.h"
#include "backends/opencl/opencl_interop.h"
#include "backends/programs.h"
#include "core/base/error.h"
#include "core/base/resources.h"

#include <QRegularExpression>

#include <mutex>

namespace tellurion {
namespace {

std::vector<cl::Device> allOpenClDevices()
{
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    std::vector<cl::Device> all;
    for (const cl::Platform &platform : platforms) {
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        all.insert(all.end(), devices.begin(), devices.end());
    }
    return all;
}

class OpenClPinnedMemory : public PinnedMemory {
public:
    OpenClPinnedMemory(const cl::Context &context, const cl::Device &device, std::size_t bytes)
        : m_queue(context, device), m_memory(context, CL_MEM_ALLOC_HOST_PTR, bytes)
    {
        cl_int status = CL_SUCCESS;
        void *address = m_queue.enqueueMapBuffer(m_memory, true, CL_MAP_READ | CL_MAP_WRITE, 0,
                                                 bytes, nullptr, nullptr, &status);
        checkOpenCl(status, "pinning host memory");
        m_bytes = {static_cast<std::byte *>(address), bytes};
    }

    ~OpenClPinnedMemory() override
    {
        m_queue.enqueueUnmapMemObject(m_memory, m_bytes.data());
        m_queue.finish();
    }

    std::span<std::byte> bytes() override { return m_bytes; }

private:
    cl::CommandQueue m_queue;
    cl::Buffer m_memory;
    std::span<std::byte> m_bytes;
};

class OpenClDevice : public Device {
public:
    OpenClDevice(const DeviceInfo &info, cl::Device device)
        : Device(info), m_device(std::move(device))
    {
        try {
            if (info.isGpu)
                m_context = createSharingContext(m_device);
        } catch (const Error &error) {
            m_whyNoSharing = error.message();
        }
        if (!m_context()) {
            cl_int status = CL_SUCCESS;
            m_context = cl::Context(m_device, nullptr, nullptr, nullptr, &status);
            if (status == CL_DEVICE_NOT_AVAILABLE || status == CL_INVALID_DEVICE)
                throw Error("the device is busy: another program may hold it in exclusive mode");
            checkOpenCl(status, "creating a context");
        }
    }

    std::unique_ptr<PinnedMemory> allocatePinned(std::size_t bytes) override
    {
        return std::make_unique<OpenClPinnedMemory>(m_context, m_device, bytes);
    }

    std::unique_ptr<Queue> makeQueue(Priority) override
    {
        return std::make_unique<OpenClQueue>(
            m_context, m_device, [this](const char *kernel) { return programOf(kernel); });
    }

    void prepare(const char *kernel) override { programOf(kernel); }

    std::unique_ptr<GlInterop> createGlInterop() override
    {
        if (!m_whyNoSharing.isEmpty())
            throw Error(m_whyNoSharing);
        return createOpenClInterop(m_context, info().isGpu);
    }

private:
    /// Each program has its own lock, so that a long build holds up no other.
    struct Build {
        std::mutex mutex;
        cl::Program program;
    };

    std::unique_ptr<Buffer> tryAllocate(std::size_t bytes) override
    {
        cl_int status = CL_SUCCESS;
        const cl::Buffer memory(m_context, CL_MEM_READ_WRITE, std::max<std::size_t>(bytes, 1),
                                nullptr, &status);
        return status == CL_SUCCESS ? std::make_unique<OpenClBuffer>(memory, bytes) : nullptr;
    }

    cl::Program programOf(const char *kernel)
    {
        const char *name = findKernel(kernel).program->name;
        Build &entry = [&]() -> Build & {
            const std::lock_guard lock(m_buildsMutex);
            return m_builds[name];
        }();
        const std::lock_guard lock(entry.mutex);
        if (!entry.program())
            entry.program = build(name);
        return entry.program;
    }

    cl::Program build(const QString &name) const
    {
        const QByteArray text =
            QString::fromUtf8(embeddedSource("backends/kernels/" + name + ".cl"))
                .replace(QRegularExpression(R"(\nKERNEL\((\w+),)"),
                         "\n__kernel void \\1(uint firstGroup, uint allGroups,")
                .toUtf8();
        QByteArray source = embeddedSource("backends/kernels/prelude.h");
        QByteArray options = "-cl-std=CL1.2 -w";
        const QString directives = embeddedFile("backends/kernels/" + name + ".cl");
        if (const auto cap =
                QRegularExpression(R"(\n#define BUILD_WITH_REGISTERS (\d+)\n)").match(directives);
            cap.hasMatch()
            && QByteArray::fromStdString(m_device.getInfo<CL_DEVICE_EXTENSIONS>())
                   .contains("cl_nv_compiler_options"))
            options += " -cl-nv-maxrregcount=" + cap.captured(1).toLatin1();
        if (directives.contains("\n#define BUILD_WITH_EXACT_ARITHMETIC\n")) {
            source += "#pragma OPENCL FP_CONTRACT OFF\n";
            if (m_device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>()
                & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
                options += " -cl-fp32-correctly-rounded-divide-sqrt";
        }
        cl::Program program(m_context, (source + "#line 1\n" + text).toStdString());
        if (program.build({m_device}, options.constData()) != CL_SUCCESS) {
            throw DeviceError(
                QString("%1 cannot build the kernels of %2: %3")
                    .arg(info().id, name,
                         program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(m_device).c_str()));
        }
        return program;
    }

    cl::Device m_device;
    cl::Context m_context;
    QString m_whyNoSharing;
    std::mutex m_buildsMutex;
    std::map<std::string_view, Build> m_builds;
};

std::vector<DeviceInfo> listOpenCl()
{
    std::vector<DeviceInfo> devices;
    for (const cl::Device &device : allOpenClDevices()) {
        DeviceInfo info;
        info.backend = "opencl";
        info.id = QString("opencl:%1").arg(devices.size());
        info.name = QString(device.getInfo<CL_DEVICE_NAME>().c_str()).simplified();
        info.driver = QString("%1 %2").arg(
            cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>().c_str(),
            device.getInfo<CL_DRIVER_VERSION>().c_str());
        info.memoryBytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>();
        info.largestBufferBytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
        info.computeUnits = int(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>());
        info.isGpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) == 0;
        cl_bool isUnified = CL_FALSE;
        clGetDeviceInfo(device(), CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof isUnified, &isUnified,
                        nullptr);
        info.isIntegrated = info.isGpu && isUnified;
        info.hasFp64 = device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0;
        info.hasWideAtomics =
            device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_int64_extended_atomics")
            != std::string::npos;
        info.isUsable =
            device.getInfo<CL_DEVICE_AVAILABLE>() && device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>();
        if (!info.isUsable) {
            info.reason = "the driver reports it as unavailable, or has no compiler";
        } else if (info.driver.startsWith("rusticl 25.0.")) {
            // It drops stores to structs that are passed by value, and so culls ground in sight.
            info.isUsable = false;
            info.reason = "the Rusticl of Mesa 25.0 compiles the kernels wrongly";
        } else if (!info.hasFp64) {
            info.reason = "it has no fp64, so orbits run on the CPU";
        }
        devices.push_back(info);
    }
    if (devices.empty())
        throw Error("no OpenCL driver is installed, or none has a device");
    return devices;
}

} // namespace

Backend openClBackend()
{
    return {listOpenCl, [](const DeviceInfo &info, int index) -> std::shared_ptr<Device> {
                return std::make_shared<OpenClDevice>(info, allOpenClDevices().at(index));
            }};
}

} // namespace tellurion
