#pragma once

// nvcc reads this header too, so it keeps to C++17 and does without Qt.

#include <cstddef>

namespace tellurion {

template<typename Entry>
struct KernelList {
    const Entry *entries;
    std::size_t count;

    const Entry *begin() const { return entries; }
    const Entry *end() const { return entries + count; }
};

struct CpuKernel;
struct CudaKernel;

/// One file of backends/kernels, as the build compiled it.
struct Program {
    const char *name;
    KernelList<CpuKernel> (*cpu[3])(); ///< for SSE2, AVX2 and AVX-512; call only what the CPU runs
    KernelList<CudaKernel> (*cuda)();  ///< null in a build without CUDA
};

KernelList<Program> allPrograms();

/// Where a kernel is: its program, and its index in each of that program's lists.
struct KernelPlace {
    const Program *program;
    std::size_t index;
};

/// Asking for a kernel that does not exist is a bug.
KernelPlace findKernel(const char *name);

} // namespace tellurion
