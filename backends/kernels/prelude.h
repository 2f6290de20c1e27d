// The language of kernels: a subset of C that builds as CUDA, OpenCL C 1.2 and C++.
// The build puts this file before each program, backends/kernels/NAME.cl.
//
//   KERNEL(name, parameters...)   defines a kernel: GLOBAL pointers, numbers and plain structs
//   FUNCTION                      starts a helper function, which is inlined
//   GLOBAL, RESTRICT              qualify a pointer to a buffer
//   CONSTANT                      starts a table at file scope
//   LOCAL_ARRAY, LOCAL            declare a group's array at the top of a kernel; point to it
//   GROUP, GROUPS                 this work-group and their number; in a kernel's own body only
//   LANE, LANES, BARRIER()        cooperation in a group; on the CPU 0, 1 and nothing
//   FOR_EACH_ITEM(i, count)       runs the next statement for each uint i below count, with
//                                 Launch::over; leave it by `continue`, never `return`
//   UNROLL                        unrolls the next loop
//   atomicAddUint, atomicMinUint, atomicMaxUint    on a GLOBAL uint; they return the old value
//   peekUint                      reads a GLOBAL uint that others may be raising; it gives 0 in
//                                 OpenCL 1.2, which has no atomic load
//   floatBits, bitsToFloat, mulHigh, rsqrt, min, max, and C's mathematics without the f suffix
//   uchar, ushort, uint, ulong; long has 64 bits. Use no vector types and no bool in a struct.
//
// HAS_FP64 is defined where `double` exists; a program that uses double without testing it needs a
// device with fp64. Three directives, each a line of its own in NAME.cl, change how it is built:
//   #define BUILD_WITH_EXACT_ARITHMETIC   no multiply-add is contracted: backends agree to the bit
//   #define BUILD_FOR_EACH_VECTOR_WIDTH   the CPU gets it three times, with VECTOR_WIDTH 2,
//                                         4 (AVX2) and 8 (AVX-512)
//   #define BUILD_WITH_REGISTERS 168      a lane of an NVIDIA card gets no more, so that more fit
#pragma once

#if defined(__OPENCL_VERSION__)

#define ON_OPENCL 1
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define HAS_FP64 1
#endif
// OpenCL C 1.2 has no variadic macros, so the backend spells out KERNEL before it builds.
#define FUNCTION static inline __attribute__((always_inline))
#define GLOBAL __global
#define RESTRICT restrict
#define CONSTANT __constant
#define LOCAL_ARRAY __local
#define LOCAL __local
#define GROUP (firstGroup + (uint)get_group_id(0))
#define GROUPS allGroups
#define LANE ((uint)get_local_id(0))
#define LANES ((uint)get_local_size(0))
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define UNROLL _Pragma("unroll")
#define peekUint(word) 0U
#define atomicAddUint atomic_add
#define atomicMinUint atomic_min
#define atomicMaxUint atomic_max
#define floatBits as_uint
#define bitsToFloat as_float
#define mulHigh mul_hi

#elif defined(__CUDACC__)

#define ON_CUDA 1
#define HAS_FP64 1
#define KERNEL(name, ...)                                                                          \
    __global__ void name([[maybe_unused]] uint firstGroup, [[maybe_unused]] uint allGroups,        \
                         __VA_ARGS__)
#define FUNCTION [[maybe_unused]] __device__ __forceinline__
#define GLOBAL
#define RESTRICT __restrict__
#define CONSTANT [[maybe_unused]] __constant__ const
#define LOCAL_ARRAY __shared__
#define LOCAL
#define GROUP (firstGroup + blockIdx.x)
#define GROUPS allGroups
#define LANE threadIdx.x
#define LANES blockDim.x
#define BARRIER() __syncthreads()
#define UNROLL _Pragma("unroll")
#define peekUint(word) (*(word))
#define atomicAddUint atomicAdd
#define atomicMinUint atomicMin
#define atomicMaxUint atomicMax
#define floatBits __float_as_uint
#define bitsToFloat __uint_as_float
#define mulHigh __umulhi

#else

#include <backends/cpu/kernel_builtins.h> // in <>, so that OpenCL's text leaves it out

#define ON_CPU 1
#define HAS_FP64 1
#define KERNEL(name, ...) void name([[maybe_unused]] CpuGroup cpuGroup, __VA_ARGS__)
#define FUNCTION [[maybe_unused, gnu::always_inline]] inline
#define GLOBAL
#define RESTRICT __restrict__
#define CONSTANT [[maybe_unused]] constexpr
#define LOCAL_ARRAY
#define LOCAL
#define peekUint(word) __atomic_load_n(word, __ATOMIC_RELAXED)
#define GROUP cpuGroup.index
#define GROUPS cpuGroup.count
#define LANE 0U
#define LANES 1U
#define BARRIER() static_cast<void>(0)
#define UNROLL _Pragma("GCC unroll 32")
#define FOR_EACH_ITEM(i, count)                                                                    \
    for (uint i = GROUP * cpuGroup.items, i##End = min(i + cpuGroup.items, (uint)(count));         \
         i < i##End; ++i)

#endif

#ifndef ON_OPENCL
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
#endif

#ifndef ON_CPU
#define FOR_EACH_ITEM(i, count)                                                                    \
    for (uint i = GROUP * LANES + LANE, i##Once = 1; i##Once && i < (uint)(count); i##Once = 0)
#endif
