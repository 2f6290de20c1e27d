#include "backends/backend.h"
#include "backends/gl_interop.h"
#include "backends/kernel_entries.h"
#include "core/base/large_memory.h"

#include <QElapsedTimer>

#include <GL/gl.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>

#include <cpuid.h>
#include <cstdlib>
#include <unistd.h>

namespace tellurion {
namespace {

/// An index into Program::cpu: the widest vectors that this processor runs.
int instructionSet()
{
    if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return 2;
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? 1 : 0;
}

QString processorName()
{
    constexpr unsigned firstBrandLeaf = 0x80000002;
    std::array<unsigned, 13> words{};
    for (std::size_t i = 0; i < 12; i += 4)
        __get_cpuid(firstBrandLeaf + i / 4, &words[i], &words[i + 1], &words[i + 2], &words[i + 3]);
    return QString::fromLatin1(reinterpret_cast<const char *>(words.data())).simplified();
}

using OwnedBytes = std::unique_ptr<void, void (*)(void *)>;

class HostBuffer : public Buffer, public PinnedMemory {
public:
    HostBuffer(OwnedBytes memory, std::size_t bytes) : Buffer(bytes), m_memory(std::move(memory)) {}

    static std::unique_ptr<HostBuffer> create(std::size_t bytes)
    {
        constexpr std::size_t line = 64;
        OwnedBytes memory(std::aligned_alloc(line, (bytes / line + 1) * line), std::free);
        preferHugePages(memory.get(), memory ? bytes : 0);
        return memory ? std::make_unique<HostBuffer>(std::move(memory), bytes) : nullptr;
    }

    static std::byte *at(const Buffer &buffer, std::size_t offset, std::size_t bytes)
    {
        Q_ASSERT(offset + bytes <= buffer.bytes());
        return static_cast<std::byte *>(static_cast<const HostBuffer &>(buffer).m_memory.get())
               + offset;
    }

    std::span<std::byte> bytes() override { return {at(*this, 0, 0), Buffer::bytes()}; }

private:
    OwnedBytes m_memory;
};

/// Runs each command before it returns, on all cores.
class CpuQueue : public Queue {
public:
    void write(Buffer &target, std::size_t offset, const void *source, std::size_t bytes) override
    {
        std::copy_n(static_cast<const std::byte *>(source), bytes,
                    HostBuffer::at(target, offset, bytes));
    }

    void read(const Buffer &source, std::size_t offset, void *target, std::size_t bytes) override
    {
        std::copy_n(HostBuffer::at(source, offset, bytes), bytes, static_cast<std::byte *>(target));
    }

    void copy(const Buffer &source, std::size_t sourceOffset, Buffer &target,
              std::size_t targetOffset, std::size_t bytes) override
    {
        write(target, targetOffset, HostBuffer::at(source, sourceOffset, bytes), bytes);
    }

    void zero(Buffer &target, std::size_t offset, std::size_t bytes) override
    {
        std::memset(HostBuffer::at(target, offset, bytes), 0, bytes);
    }

    void finish() override {}
    std::vector<KernelTime> takeTimes() override { return std::exchange(m_times, {}); }

private:
    void enqueue(const Launch &launch, std::span<const KernelArgument> arguments) override
    {
        std::vector<void *> addresses(arguments.size());
        std::vector<const void *> values(arguments.size());
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            addresses[i] =
                arguments[i].buffer ? HostBuffer::at(*arguments[i].buffer, 0, 0) : nullptr;
            values[i] = arguments[i].buffer ? &addresses[i] : arguments[i].value;
        }
        const KernelPlace place = findKernel(launch.kernel);
        const CpuKernel &kernel = place.program->cpu[instructionSet()]().entries[place.index];
        const auto groups = unsigned(launch.groups);
        QElapsedTimer timer;
        timer.start();
        tbb::parallel_for(0U, groups, [&](unsigned group) {
            kernel.run({unsigned(launch.firstGroup) + group, unsigned(launch.allGroups),
                        unsigned(launch.lanes)},
                       values.data());
        });
        if (isTimed())
            m_times.push_back({launch.kernel, double(timer.nsecsElapsed()) * 1e-6});
    }

    std::vector<KernelTime> m_times;
};

class CpuInterop : public GlInterop {
public:
    Transfer transfer() const override { return Transfer::Mapped; }
    QString description() const override { return "kernels write a persistently mapped GL buffer"; }

    std::unique_ptr<Buffer> wrap(unsigned, void *mapping, std::size_t bytes) override
    {
        return std::make_unique<HostBuffer>(OwnedBytes(mapping, [](void *) {}), bytes);
    }

    void acquire(Queue &, std::span<Buffer *const>) override { glFinish(); }
    void release(Queue &, std::span<Buffer *const>) override {}
};

class CpuDevice : public Device {
public:
    using Device::Device;

    std::unique_ptr<PinnedMemory> allocatePinned(std::size_t bytes) override
    {
        return std::unique_ptr<HostBuffer>(static_cast<HostBuffer *>(allocate(bytes).release()));
    }

    std::unique_ptr<Queue> makeQueue(Priority) override { return std::make_unique<CpuQueue>(); }
    void prepare(const char *) override {}
    std::unique_ptr<GlInterop> createGlInterop() override { return std::make_unique<CpuInterop>(); }

private:
    std::unique_ptr<Buffer> tryAllocate(std::size_t bytes) override
    {
        return HostBuffer::create(bytes);
    }
};

std::vector<DeviceInfo> listCpu()
{
    DeviceInfo info;
    info.id = info.backend = "cpu";
    info.name = processorName();
    info.computeUnits = tbb::info::default_concurrency();
    info.driver = QString("%1 threads, %2")
                      .arg(info.computeUnits)
                      .arg(std::array{"SSE2", "AVX2", "AVX-512"}.at(instructionSet()));
    info.memoryBytes = std::size_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    info.largestBufferBytes = info.memoryBytes;
    info.hasFp64 = info.hasWideAtomics = info.isUsable = true;
    return {info};
}

} // namespace

Backend cpuBackend()
{
    return {listCpu, [](const DeviceInfo &info, int) -> std::shared_ptr<Device> {
                return std::make_shared<CpuDevice>(info);
            }};
}

} // namespace tellurion
