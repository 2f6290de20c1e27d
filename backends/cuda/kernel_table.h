#pragma once

#include "backends/programs.h"

namespace tellurion {

struct CudaKernel {
    const void *function;
};

} // namespace tellurion

// clang-format off
#define CUDA_KERNEL(name) {reinterpret_cast<const void *>(&::name)}
// clang-format on
