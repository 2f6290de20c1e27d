#pragma once

#include <QString>

#include <array>
#include <cstddef>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace tellurion {

class Task;

struct DeviceInfo {
    QString id;      ///< "cpu", "cuda:0", "opencl:1"
    QString name;    ///< the product's name
    QString backend; ///< "cpu", "cuda" or "opencl"
    QString driver;
    std::size_t memoryBytes = 0;
    std::size_t largestBufferBytes = 0;
    int computeUnits = 0; ///< multiprocessors, or CPU threads
    bool isGpu = false;
    bool isIntegrated = false; ///< a GPU that shares the host's memory
    bool hasFp64 = false;
    bool hasWideAtomics = false; ///< of 64 bits
    bool isUsable = false;
    QString reason; ///< why the device is not usable, or what it lacks
};

/// Memory that the kernels of one device read and write. It must not outlive the device, nor be
/// destroyed while queued work uses it.
class Buffer {
public:
    explicit Buffer(std::size_t bytes) : m_bytes(bytes) {}
    Buffer(const Buffer &) = delete;
    Buffer &operator=(const Buffer &) = delete;
    virtual ~Buffer() = default;

    std::size_t bytes() const { return m_bytes; }

private:
    std::size_t m_bytes;
};

/// Host memory that a device copies to and from at full speed.
class PinnedMemory {
public:
    virtual ~PinnedMemory() = default;
    virtual std::span<std::byte> bytes() = 0;
};

/// A kernel and the size of its launch. The name also labels its timings and its errors.
struct Launch {
    const char *kernel = nullptr; ///< as in its KERNEL(...) line; unique among all programs
    std::size_t groups = 1;
    int lanes = 128; ///< per group; a power of two up to 256, which a device may halve
    bool isOverItems = false;
    /// Set by the queue, which may run the groups a range at a time.
    std::size_t firstGroup = 0;
    std::size_t allGroups = 0;

    /// Enough groups for FOR_EACH_ITEM over `items`.
    static Launch over(const char *kernel, std::size_t items, int lanes = 128)
    {
        return {kernel, (items + lanes - 1) / lanes, lanes, true};
    }
};

/// One kernel argument: a buffer, or a number or plain struct of exactly the parameter's size.
/// It refers to its value, so it lasts for one call.
struct KernelArgument {
    // NOLINTBEGIN(google-explicit-constructor)
    KernelArgument(const Buffer &buffer) : buffer(&buffer) {}
    template<typename Value>
    requires(std::is_trivially_copyable_v<Value> && !std::is_pointer_v<Value>)
        KernelArgument(const Value &value)
        : value(&value), bytes(sizeof value)
    {
    }
    // NOLINTEND(google-explicit-constructor)

    const Buffer *buffer = nullptr;
    const void *value = nullptr;
    std::size_t bytes = 0;
};

/// How long one launch ran, by the device's own clock.
struct KernelTime {
    const char *kernel = nullptr;
    double milliseconds = 0;
};

/// One entry for each kernel, in the order of their first launches.
std::vector<KernelTime> summedByKernel(const std::vector<KernelTime> &times);

class Device;

/// Runs work on a device in order. One thread at a time uses a queue; different queues run
/// concurrently, so finish() one before another reads what it wrote. Failures throw Error.
class Queue {
public:
    virtual ~Queue() = default;

    /// Copies from the host. `source` may be reused as soon as the call returns.
    virtual void write(Buffer &target, std::size_t offset, const void *source,
                       std::size_t bytes) = 0;
    /// Waits for earlier work, and copies to the host.
    virtual void read(const Buffer &source, std::size_t offset, void *target,
                      std::size_t bytes) = 0;
    virtual void copy(const Buffer &source, std::size_t sourceOffset, Buffer &target,
                      std::size_t targetOffset, std::size_t bytes) = 0;
    virtual void zero(Buffer &target, std::size_t offset, std::size_t bytes) = 0;
    /// Waits for all work so far.
    virtual void finish() = 0;

    /// Queues a kernel, and builds its program if Device::prepare has not. No groups is no work.
    void launch(const Launch &launch, std::initializer_list<KernelArgument> arguments);

    /// The same for work that may take long: it runs in pieces, each sized from the time of the
    /// last, so that none nears a display's watchdog and `task` can cancel between them. `work` is
    /// what one group does, in any unit that is the same for all launches of the kernel. It has
    /// ended on return.
    void launchInPieces(const Launch &launch, double work, const Task &task,
                        std::initializer_list<KernelArgument> arguments);

    /// While on, each launch is timed, and the times pile up until they are taken.
    void setTimed(bool timed) { m_timed = timed; }
    bool isTimed() const { return m_timed; }
    /// The times of launches since the last call, in order. Waits for them to end.
    virtual std::vector<KernelTime> takeTimes() = 0;

    template<typename Element>
    void write(Buffer &target, const std::vector<Element> &values)
    {
        write(target, 0, values.data(), values.size() * sizeof(Element));
    }

    template<typename Element>
    std::vector<Element> read(const Buffer &source, std::size_t count, std::size_t first = 0)
    {
        std::vector<Element> values(count);
        read(source, first * sizeof(Element), values.data(), count * sizeof(Element));
        return values;
    }

protected:
    virtual void enqueue(const Launch &launch, std::span<const KernelArgument> arguments) = 0;

private:
    friend class Device;

    bool m_timed = false;
    Device *m_device = nullptr;
};

class GlInterop;

/// A place where kernels run. Safe from any thread. Failures throw Error.
class Device {
public:
    explicit Device(DeviceInfo info) : m_info(std::move(info)) {}
    Device(const Device &) = delete;
    Device &operator=(const Device &) = delete;
    virtual ~Device() = default;

    const DeviceInfo &info() const { return m_info; }

    /// Uninitialised memory. Refuses, with the figures, what the device cannot hold.
    std::unique_ptr<Buffer> allocate(std::size_t bytes);
    virtual std::unique_ptr<PinnedMemory> allocatePinned(std::size_t bytes) = 0;

    /// An interactive queue's short kernels go ahead of other work, where the device can do that.
    enum class Priority { Background, Interactive };
    std::unique_ptr<Queue> createQueue(Priority priority = Priority::Background);

    /// Builds or loads the program that holds `kernel`, so that its first launch does not wait.
    virtual void prepare(const char *kernel) = 0;

    /// How this device reaches the buffers of the current GL context. Throws Error, with the
    /// reason, if it cannot. SharedDevice is the only caller.
    virtual std::unique_ptr<GlInterop> createGlInterop() = 0;

protected:
    virtual std::unique_ptr<Queue> makeQueue(Priority priority) = 0;
    /// Null if the device has no room.
    virtual std::unique_ptr<Buffer> tryAllocate(std::size_t bytes) = 0;

private:
    friend Queue;

    DeviceInfo m_info;
    std::mutex m_mutex;
    std::map<std::string, double> m_workInAPiece; ///< by kernel
};

} // namespace tellurion
