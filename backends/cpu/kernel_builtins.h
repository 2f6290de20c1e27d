#pragma once

// What CUDA and OpenCL give kernels for free. All is static, because a program is compiled for
// several instruction sets and the linker must not mix them.

#include "backends/kernel_entries.h"

#include <math.h> // NOLINT(modernize-deprecated-headers): kernels call it without std::

template<typename Number>
static inline Number min(Number a, Number b)
{
    return b < a ? b : a;
}

template<typename Number>
static inline Number max(Number a, Number b)
{
    return a < b ? b : a;
}

static inline float rsqrt(float x)
{
    return 1 / __builtin_sqrtf(x);
}

static inline double rsqrt(double x)
{
    return 1 / __builtin_sqrt(x);
}

static inline unsigned floatBits(float x)
{
    return __builtin_bit_cast(unsigned, x);
}

static inline float bitsToFloat(unsigned bits)
{
    return __builtin_bit_cast(float, bits);
}

static inline unsigned mulHigh(unsigned a, unsigned b)
{
    return static_cast<unsigned>((static_cast<unsigned long>(a) * b) >> 32);
}

static inline unsigned atomicAddUint(unsigned *target, unsigned value)
{
    return __atomic_fetch_add(target, value, __ATOMIC_RELAXED);
}

template<typename Word, typename Choose>
static inline Word atomicChoose(Word *target, Word value, Choose choose)
{
    Word old = __atomic_load_n(target, __ATOMIC_RELAXED);
    while (choose(old, value) != old
           && !__atomic_compare_exchange_n(target, &old, value, true, __ATOMIC_RELAXED,
                                           __ATOMIC_RELAXED)) {
    }
    return old;
}

static inline unsigned atomicMinUint(unsigned *target, unsigned value)
{
    return atomicChoose(target, value, min<unsigned>);
}

static inline unsigned atomicMaxUint(unsigned *target, unsigned value)
{
    return atomicChoose(target, value, max<unsigned>);
}
