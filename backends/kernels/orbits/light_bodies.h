// The pull of light bodies in fp32, whose rounding is a few parts in 1e13 of the Sun's pull. The
// CPU takes two bodies at a time, in the even and the odd floats of a vector.
#pragma once

#include "backends/kernels/orbits/pack.h"
#include "backends/kernels/orbits/perturbers.h"

#ifdef ON_CPU
#define TURNS_IN_PAIR 1
typedef float Floats __attribute__((vector_size(8 * PACK_WIDTH)));
typedef ulong FloatPairs __attribute__((vector_size(8 * PACK_WIDTH)));
typedef float HalfFloats __attribute__((vector_size(4 * PACK_WIDTH)));
typedef uint HalfBits __attribute__((vector_size(4 * PACK_WIDTH)));

FUNCTION Floats floatsOfPair(const float *pair, int)
{
    ulong bits = 0;
    __builtin_memcpy(&bits, pair, sizeof bits);
    return (Floats)(bits + FloatPairs{});
}

FUNCTION Floats floatsOfPack(Pack pack)
{
    const auto bits =
        __builtin_convertvector((HalfBits) __builtin_convertvector(pack, HalfFloats), FloatPairs);
    return (Floats)(bits | bits << 32);
}

FUNCTION Pack packOfFloats(Floats floats)
{
    const Floats sums = floats + (Floats)((FloatPairs)floats >> 32);
    return __builtin_convertvector((HalfFloats) __builtin_convertvector((FloatPairs)sums, HalfBits),
                                   Pack);
}

FUNCTION Floats inverseCubeOfFloats(Floats square)
{
#if VECTOR_WIDTH == 8
    const Floats root = __builtin_ia32_rsqrt14ps512_mask(square, square, 0xffff);
    const Floats root2 = root * root;
    const Floats cube = root * root2;
    return cube + (1.5F * cube) * (1.0F - square * root2);
#else
    Floats root = square;
    for (int k = 0; k < 2 * PACK_WIDTH; ++k)
        root[k] = __builtin_sqrtf(root[k]);
    return 1.0F / (root * square);
#endif
}

#else
#define TURNS_IN_PAIR 2
typedef float Floats;
#define floatsOfPair(pair, turn) (pair)[turn]
#define floatsOfPack(pack) (float)(pack)
#define packOfFloats(floats) (double)(floats)

FUNCTION float inverseCubeOfFloats(float square)
{
    float root;
#ifdef HAS_PTX
    __asm__("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(square));
#else
    root = rsqrt(square);
#endif
    return root * root * root;
}
#endif

/// `offset` is heliocentric, like the pairs. The lightest come first, and so are not rounded away.
FUNCTION void addLightPulls(GLOBAL const LightPair *RESTRICT pairs, int count, const Pack *offset,
                            Pack *acceleration)
{
    Floats position[3];
    Floats sum[3];
    FOR_AXES (a) {
        position[a] = floatsOfPack(offset[a]);
        sum[a] = floatsOfPack(packOf(0));
    }
    for (int first = 0; first < count; first += LightPairsAtOnce) {
        UNROLL
        for (int i = 0; i < LightPairsAtOnce; ++i) {
            const LightPair pair = pairs[first + i];
            UNROLL
            for (int turn = 0; turn < TURNS_IN_PAIR; ++turn) {
                const Floats scale = floatsOfPair(pair.scale, turn);
                Floats apart[3];
                FOR_AXES (a)
                    apart[a] = floatsOfPair(pair.axis[a], turn) - scale * position[a];
                const Floats inverseCube = inverseCubeOfFloats(
                    apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2]);
                FOR_AXES (a)
                    sum[a] = sum[a] + inverseCube * apart[a];
            }
        }
    }
    FOR_AXES (a)
        acceleration[a] = acceleration[a] + LIGHT_GM * packOfFloats(sum[a]);
}
