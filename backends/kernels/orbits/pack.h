// Pack: PACK_WIDTH doubles under the arithmetic operators. The multistep kernels pack bodies, on
// the CPU only; the adaptive kernel packs the nodes of a step.
#pragma once

#define FOR_AXES(a)                                                                                \
    UNROLL                                                                                         \
    for (int a = 0; a < 3; ++a)
#define FOR_PACK(k)                                                                                \
    UNROLL                                                                                         \
    for (int k = 0; k < PACK_WIDTH; ++k)

#if PACK_WIDTH == 1
typedef double Pack;
#define PACK_AT(pack, k) (pack)

#elif defined(ON_CPU)
typedef double Pack __attribute__((vector_size(8 * PACK_WIDTH)));
#define PACK_AT(pack, k) (pack)[k]

#elif defined(ON_OPENCL)
typedef double8 Pack;
#define PACK_AT(pack, k) ((double *)&(pack))[k]

#else
struct Pack {
    double at[PACK_WIDTH];
};
#define PACK_AT(pack, k) (pack).at[k]
#define PACK_FUNCTION(op, Left, left, Right, right)                                                \
    FUNCTION Pack operator op(const Left &a, const Right &b)                                       \
    {                                                                                              \
        Pack result;                                                                               \
        FOR_PACK (k)                                                                               \
            result.at[k] = left op right;                                                          \
        return result;                                                                             \
    }
#define PACK_OPERATOR(op)                                                                          \
    PACK_FUNCTION(op, Pack, a.at[k], Pack, b.at[k])                                                \
    PACK_FUNCTION(op, Pack, a.at[k], double, b)                                                    \
    PACK_FUNCTION(op, double, a, Pack, b.at[k])
PACK_OPERATOR(+)
PACK_OPERATOR(-)
PACK_OPERATOR(*)
#endif

FUNCTION Pack packOf(double value)
{
#if defined(ON_CPU)
    return value - Pack{};
#else
    Pack pack;
    FOR_PACK (k)
        PACK_AT(pack, k) = value;
    return pack;
#endif
}

FUNCTION Pack loadPack(GLOBAL const double *values)
{
    Pack pack;
#if defined(ON_CPU)
    __builtin_memcpy(&pack, values, sizeof pack);
#else
    FOR_PACK (k)
        PACK_AT(pack, k) = values[k];
#endif
    return pack;
}

FUNCTION void storePack(GLOBAL double *values, Pack pack)
{
#if defined(ON_CPU)
    __builtin_memcpy(values, &pack, sizeof pack);
#else
    FOR_PACK (k)
        values[k] = PACK_AT(pack, k);
#endif
}

FUNCTION Pack dotPacks(const Pack *a, const Pack *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// 1 / sqrt(square) by the processor's fastest way: to 14 bits with AVX-512, else to 20 or more.
FUNCTION Pack roughInverseRoot(Pack square)
{
#if defined(ON_CPU) && VECTOR_WIDTH == 8
    return __builtin_ia32_rsqrt14pd512_mask(square, square, 0xff);
#elif defined(ON_CPU)
    typedef float Floats __attribute__((vector_size(4 * PACK_WIDTH)));
    Floats root = __builtin_convertvector(square, Floats);
    for (int k = 0; k < PACK_WIDTH; ++k)
        root[k] = __builtin_sqrtf(root[k]);
    return __builtin_convertvector(1.0F / root, Pack);
#elif defined(ON_CUDA) || defined(cl_nv_pragma_unroll) || defined(__NV_CL_C_VERSION)
    Pack root;
    FOR_PACK (k) {
        double value;
        __asm__("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(value) : "d"(PACK_AT(square, k)));
        PACK_AT(root, k) = value;
    }
    return root;
#else
    return rsqrt(square);
#endif
}

/// scale / square^1.5 to full precision: the rough root's cube, and the series of its error.
FUNCTION Pack overCube(double scale, Pack square)
{
    const Pack root = roughInverseRoot(square);
    const Pack root2 = root * root;
    const Pack error = 1.0 - square * root2;
    const Pack cube = (scale * root) * root2;
#if defined(ON_CPU) && VECTOR_WIDTH == 8
    return cube + (cube * error) * (1.5 + error * (1.875 + error * 2.1875));
#else
    return cube + (cube * error) * (1.5 + error * 1.875);
#endif
}

/// Adds the Schwarzschild term of a body with GM / c² = `relativity`, where `inverseCube` is
/// 1 / |offset|³.
FUNCTION void addRelativity(double relativity, double gm, const Pack *offset, const Pack *velocity,
                            Pack square, Pack inverseCube, Pack *acceleration)
{
    const Pack scale = relativity * inverseCube;
    const Pack radial = scale * ((4 * gm) * (inverseCube * square) - dotPacks(velocity, velocity));
    const Pack along = (4.0 * scale) * dotPacks(offset, velocity);
    FOR_AXES (a)
        acceleration[a] = acceleration[a] + radial * offset[a] + along * velocity[a];
}
