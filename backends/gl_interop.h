#pragma once

#include "backends/device.h"

namespace tellurion {

/// How the results of kernels reach a GL buffer.
enum class Transfer {
    InPlace, ///< the GPU that draws also computes, in the same memory
    Mapped,  ///< CPU kernels write a persistently mapped GL buffer
    Staged   ///< a copy through pinned host memory
};

/// "in-place", "mapped" or "staged".
QString transferName(Transfer transfer);

/// A backend's direct way into GL buffers. GL thread only. Failures throw Error.
class GlInterop {
public:
    virtual ~GlInterop() = default;

    virtual Transfer transfer() const = 0;
    /// The mechanism, for the user.
    virtual QString description() const = 0;

    /// Wraps a GL buffer. For Transfer::Mapped, `mapping` is its persistent mapping.
    virtual std::unique_ptr<Buffer> wrap(unsigned glName, void *mapping, std::size_t bytes) = 0;
    /// Orders `queue` after the GL commands so far.
    virtual void acquire(Queue &queue, std::span<Buffer *const> buffers) = 0;
    /// Orders later GL commands after the work in `queue`.
    virtual void release(Queue &queue, std::span<Buffer *const> buffers) = 0;
};

} // namespace tellurion
