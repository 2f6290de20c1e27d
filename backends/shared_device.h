#pragma once

#include "backends/device.h"
#include "backends/gl_interop.h"

#include <functional>

namespace tellurion {

class Task;

/// A GL buffer of 32-bit elements that kernels reach too. Its size is fixed. GL thread only.
class SharedBuffer {
public:
    ~SharedBuffer();

    unsigned glName() const { return m_glName; }
    std::size_t bytes() const { return m_bytes; }

    /// The buffer as a kernel argument, while it is acquired.
    Buffer &forKernels();

    /// How much, from the start, kernels write: a staged transfer copies no more. At first, all.
    void setUsedBytes(std::size_t bytes) { m_usedBytes = bytes; }

private:
    friend class SharedDevice;
    SharedBuffer() = default;

    unsigned m_glName = 0;
    std::size_t m_bytes = 0;
    std::size_t m_usedBytes = 0;
    bool m_isAcquired = false;
    std::unique_ptr<Buffer> m_buffer;
};

/// A device joined to the current GL context by the best transfer that is proved to work.
/// GL thread only, with that context current; destroy its buffers first.
class SharedDevice {
public:
    enum class TransferChoice { Auto, Staged };

    SharedDevice(std::shared_ptr<Device> device, TransferChoice choice);
    ~SharedDevice();

    Device &device() const { return *m_device; }
    /// For workers, which make queues of their own.
    const std::shared_ptr<Device> &devicePointer() const { return m_device; }
    /// The GL thread's queue, and the only one that may touch shared buffers.
    Queue &queue() const { return *m_queue; }

    Transfer transfer() const { return m_interop ? m_interop->transfer() : Transfer::Staged; }
    /// Why it is this transfer, for the user.
    const QString &reason() const { return m_reason; }

    /// Says so, if results are staged although that was not asked for.
    void warnOfFallback(Task &task) const;

    /// A buffer that kernels write and GL reads, zeroed if no `contents` are given. It keeps its
    /// contents between frames.
    std::unique_ptr<SharedBuffer> createBuffer(std::size_t bytes, const void *contents = nullptr);

    /// Hands `buffers` to queue() for the length of `kernels`, then back to GL with the results.
    /// Returns how many bytes of results crossed host memory.
    std::size_t acquire(std::span<SharedBuffer *const> buffers,
                        const std::function<void()> &kernels);

private:
    void release(std::span<SharedBuffer *const> buffers, std::span<Buffer *const> shared);
    std::size_t stage(std::span<SharedBuffer *const> buffers);
    void proveSharing();

    std::shared_ptr<Device> m_device;
    std::unique_ptr<Queue> m_queue;
    std::unique_ptr<GlInterop> m_interop; ///< null when staged
    std::unique_ptr<PinnedMemory> m_staging;
    QString m_reason;
    bool m_hasFallenBack = false;
};

} // namespace tellurion
