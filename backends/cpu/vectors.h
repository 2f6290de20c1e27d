// Vectors for the programs that are built for each VECTOR_WIDTH. A kernel includes it, so that all
// is in that program's own namespace.
#pragma once

typedef double Doubles __attribute__((vector_size(8 * VECTOR_WIDTH)));
typedef float Singles __attribute__((vector_size(8 * VECTOR_WIDTH)));
typedef float HalfOfSingles __attribute__((vector_size(4 * VECTOR_WIDTH)));

#define FOR_PARTS(i, count)                                                                        \
    UNROLL                                                                                         \
    for (int i = 0; i < (count); ++i)

/// Several vectors as one. GCC would keep a single wider vector in memory.
template<typename Part, int Count>
struct Vectors {
    Part parts[Count];
};

#define DEFINE_VECTORS_OPERATOR(sign)                                                              \
    template<typename Part, int Count>                                                             \
    FUNCTION Vectors<Part, Count> operator sign(Vectors<Part, Count> a, Vectors<Part, Count> b)    \
    {                                                                                              \
        FOR_PARTS(i, Count)                                                                        \
        a.parts[i] = a.parts[i] sign b.parts[i];                                                   \
        return a;                                                                                  \
    }                                                                                              \
    template<int Count>                                                                            \
    FUNCTION Vectors<Doubles, Count> operator sign(Vectors<Doubles, Count> a, double b)            \
    {                                                                                              \
        FOR_PARTS(i, Count)                                                                        \
        a.parts[i] = a.parts[i] sign b;                                                            \
        return a;                                                                                  \
    }                                                                                              \
    template<int Count>                                                                            \
    FUNCTION Vectors<Doubles, Count> operator sign(double a, Vectors<Doubles, Count> b)            \
    {                                                                                              \
        FOR_PARTS(i, Count)                                                                        \
        b.parts[i] = a sign b.parts[i];                                                            \
        return b;                                                                                  \
    }

DEFINE_VECTORS_OPERATOR(+)
DEFINE_VECTORS_OPERATOR(-)
DEFINE_VECTORS_OPERATOR(*)
DEFINE_VECTORS_OPERATOR(/)

/// To 14 bits with AVX-512, else to 11. The square must be in the range of a float.
FUNCTION Doubles estimateInverseRoot(Doubles square)
{
#if VECTOR_WIDTH == 8
    return __builtin_ia32_rsqrt14pd512_mask(square, square, 0xff);
#elif VECTOR_WIDTH == 4
    return __builtin_ia32_cvtps2pd256(__builtin_ia32_rsqrtps(__builtin_ia32_cvtpd2ps256(square)));
#else
    const auto roots = __builtin_ia32_rsqrtps(__builtin_ia32_cvtpd2ps(square));
    return Doubles{roots[0], roots[1]};
#endif
}

/// 1 / square^1.5, to a few units of the last place.
FUNCTION Singles inverseCubeOf(Singles square)
{
#if VECTOR_WIDTH == 8
    const Singles root = __builtin_ia32_rsqrt14ps512_mask(square, square, 0xffff);
    const Singles root2 = root * root;
    const Singles cube = root * root2;
    return cube + (1.5F * cube) * (1.0F - square * root2);
#elif VECTOR_WIDTH == 4
    return 1.0F / (__builtin_ia32_sqrtps256(square) * square);
#else
    return 1.0F / (__builtin_ia32_sqrtps(square) * square);
#endif
}

/// Each double becomes two floats.
FUNCTION Singles twiceAsSingles(Doubles values)
{
    const auto half = __builtin_convertvector(values, HalfOfSingles);
#if VECTOR_WIDTH == 8
    return __builtin_shufflevector(half, half, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7);
#elif VECTOR_WIDTH == 4
    return __builtin_ia32_permvarsf256(
        __builtin_ia32_ps256_ps(half),
        (int __attribute__((vector_size(32)))){0, 0, 1, 1, 2, 2, 3, 3});
#else
    return __builtin_shufflevector(half, half, 0, 0, 1, 1);
#endif
}

/// Each two floats become one double.
FUNCTION Doubles sumsOfTwo(Singles values)
{
#if VECTOR_WIDTH == 8
    const HalfOfSingles sums = __builtin_shufflevector(values, values, 0, 2, 4, 6, 8, 10, 12, 14)
                               + __builtin_shufflevector(values, values, 1, 3, 5, 7, 9, 11, 13, 15);
    return __builtin_ia32_cvtps2pd512_mask(sums, Doubles{}, 0xff, 4);
#elif VECTOR_WIDTH == 4
    return __builtin_ia32_cvtps2pd256(__builtin_ia32_haddps(
        __builtin_ia32_ps_ps256(values), __builtin_ia32_vextractf128_ps256(values, 1)));
#else
    return Doubles{values[0] + values[1], values[2] + values[3]};
#endif
}
