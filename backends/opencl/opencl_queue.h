#pragma once

#include "backends/device.h"

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <functional>
#include <map>
#include <string_view>

namespace tellurion {

/// Throws Error naming `action` unless `status` is success.
void checkOpenCl(cl_int status, const char *action);

struct OpenClBuffer : Buffer {
    OpenClBuffer(cl::Buffer memory, std::size_t bytes) : Buffer(bytes), memory(std::move(memory)) {}

    static const cl::Buffer &of(const Buffer &buffer)
    {
        return static_cast<const OpenClBuffer &>(buffer).memory;
    }

    cl::Buffer memory;
};

class OpenClQueue : public Queue {
public:
    /// Gives the built program that holds a kernel.
    using ProgramSource = std::function<cl::Program(const char *kernel)>;

    OpenClQueue(const cl::Context &context, const cl::Device &device, ProgramSource programOf);
    ~OpenClQueue() override;

    static const cl::CommandQueue &of(Queue &queue)
    {
        return static_cast<OpenClQueue &>(queue).m_queue;
    }

    void write(Buffer &target, std::size_t offset, const void *source, std::size_t bytes) override;
    void read(const Buffer &source, std::size_t offset, void *target, std::size_t bytes) override;
    void copy(const Buffer &source, std::size_t sourceOffset, Buffer &target,
              std::size_t targetOffset, std::size_t bytes) override;
    void zero(Buffer &target, std::size_t offset, std::size_t bytes) override;
    void finish() override;
    std::vector<KernelTime> takeTimes() override;

private:
    void enqueue(const Launch &launch, std::span<const KernelArgument> arguments) override;

    cl::CommandQueue m_queue;
    ProgramSource m_programOf;
    /// A kernel object holds its arguments, so threads cannot share one.
    std::map<std::string_view, cl::Kernel> m_kernels;
    std::vector<std::pair<const char *, cl::Event>> m_events;
    const char *m_lastKernel = "a copy";
};

} // namespace tellurion
