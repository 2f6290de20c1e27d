#include "backends/opencl/opencl_queue.h"

#include "core/base/error.h"

namespace tellurion {

void checkOpenCl(cl_int status, const char *action)
{
    if (status == CL_SUCCESS)
        return;
    const bool isFull =
        status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
    const QString message = QString("OpenCL failed in %1 with error %2").arg(action).arg(status);
    if (isFull)
        throw OutOfDeviceMemory(message + ": the device is out of memory");
    throw DeviceError(message);
}

OpenClQueue::OpenClQueue(const cl::Context &context, const cl::Device &device,
                         ProgramSource programOf)
    : m_programOf(std::move(programOf))
{
    cl_int status = CL_SUCCESS;
    m_queue = cl::CommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status);
    checkOpenCl(status, "creating a queue");
}

OpenClQueue::~OpenClQueue()
{
    m_queue.finish();
}

void OpenClQueue::write(Buffer &target, std::size_t offset, const void *source, std::size_t bytes)
{
    if (bytes > 0)
        checkOpenCl(
            m_queue.enqueueWriteBuffer(OpenClBuffer::of(target), true, offset, bytes, source),
            "a copy to the device");
}

void OpenClQueue::read(const Buffer &source, std::size_t offset, void *target, std::size_t bytes)
{
    if (bytes > 0)
        checkOpenCl(
            m_queue.enqueueReadBuffer(OpenClBuffer::of(source), true, offset, bytes, target),
            m_lastKernel);
}

void OpenClQueue::copy(const Buffer &source, std::size_t sourceOffset, Buffer &target,
                       std::size_t targetOffset, std::size_t bytes)
{
    if (bytes > 0)
        checkOpenCl(m_queue.enqueueCopyBuffer(OpenClBuffer::of(source), OpenClBuffer::of(target),
                                              sourceOffset, targetOffset, bytes),
                    "a copy on the device");
}

void OpenClQueue::zero(Buffer &target, std::size_t offset, std::size_t bytes)
{
    const cl::Buffer &memory = OpenClBuffer::of(target);
    if (bytes > 0)
        checkOpenCl((offset | bytes) % sizeof(cl_uint) == 0
                        ? m_queue.enqueueFillBuffer(memory, cl_uint(0), offset, bytes)
                        : m_queue.enqueueFillBuffer(memory, cl_uchar(0), offset, bytes),
                    "a fill");
}

void OpenClQueue::finish()
{
    checkOpenCl(m_queue.finish(), m_lastKernel);
}

std::vector<KernelTime> OpenClQueue::takeTimes()
{
    std::vector<KernelTime> times;
    for (const auto &[kernel, event] : std::exchange(m_events, {})) {
        checkOpenCl(event.wait(), kernel);
        const cl_ulong nanoseconds = event.getProfilingInfo<CL_PROFILING_COMMAND_END>()
                                     - event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
        times.push_back({kernel, double(nanoseconds) * 1e-6});
    }
    return times;
}

void OpenClQueue::enqueue(const Launch &launch, std::span<const KernelArgument> arguments)
{
    cl::Kernel &kernel = m_kernels[launch.kernel];
    if (!kernel()) {
        cl_int status = CL_SUCCESS;
        kernel = cl::Kernel(m_programOf(launch.kernel), launch.kernel, &status);
        checkOpenCl(status, launch.kernel);
    }
    for (cl_uint i = 0; i < arguments.size(); ++i) {
        const KernelArgument &argument = arguments[i];
        checkOpenCl(argument.buffer ? kernel.setArg(i + 2, OpenClBuffer::of(*argument.buffer))
                                    : kernel.setArg(i + 2, argument.bytes, argument.value),
                    launch.kernel);
    }
    // A kernel that needs many registers may allow smaller groups than its device does.
    const auto mostLanes =
        kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(m_queue.getInfo<CL_QUEUE_DEVICE>());
    std::size_t lanes = launch.lanes;
    while (lanes > std::max<std::size_t>(mostLanes, 1))
        lanes /= 2;
    const std::size_t split = launch.isOverItems ? launch.lanes / lanes : 1;
    checkOpenCl(kernel.setArg(0, cl_uint(launch.firstGroup * split)), launch.kernel);
    checkOpenCl(kernel.setArg(1, cl_uint(launch.allGroups * split)), launch.kernel);
    m_lastKernel = launch.kernel;
    cl::Event event;
    checkOpenCl(m_queue.enqueueNDRangeKernel(
                    kernel, cl::NullRange, cl::NDRange(launch.groups * split * lanes),
                    cl::NDRange(lanes), nullptr, isTimed() ? &event : nullptr),
                launch.kernel);
    if (isTimed())
        m_events.emplace_back(launch.kernel, event);
}

} // namespace tellurion
