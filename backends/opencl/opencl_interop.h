#pragma once

#include "backends/gl_interop.h"
#include "backends/opencl/opencl_queue.h"

namespace tellurion {

/// A context on `device` that shares buffers with the current GL context.
/// Throws Error with the reason if there can be none.
cl::Context createSharingContext(const cl::Device &device);

/// For a context from createSharingContext().
std::unique_ptr<GlInterop> createSharingInterop(const cl::Context &context);
/// For a device that computes in host memory.
std::unique_ptr<GlInterop> createHostPointerInterop(const cl::Context &context);

} // namespace tellurion
