#pragma once

#include "backends/gl_interop.h"
#include "backends/opencl/opencl_queue.h"

namespace tellurion {

/// A context on `device` that shares buffers with the current GL context.
/// Throws Error with the reason if there can be none.
cl::Context createSharingContext(const cl::Device &device);

/// A GPU's context is from createSharingContext(). Any other device computes in host memory.
std::unique_ptr<GlInterop> createOpenClInterop(const cl::Context &context, bool isGpu);

} // namespace tellurion
