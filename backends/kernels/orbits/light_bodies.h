// The pull of light bodies in fp32, whose rounding is a few parts in 1e13 of the Sun's pull. The
// CPU takes two bodies at a time, in the even and the odd floats of a vector.
#pragma once

#include "backends/kernels/orbits/pack.h"
#include "backends/kernels/orbits/perturbers.h"

#ifdef ON_CPU
#define TURNS_IN_PAIR 1
#define FOR_OWN_PARTS(i) FOR_PARTS(i, PACK_WIDTH / VECTOR_WIDTH)
typedef Vectors<Singles, PACK_WIDTH / VECTOR_WIDTH> Floats;

FUNCTION Floats floatsOfPair(const float *pair, int)
{
    double both = 0;
    __builtin_memcpy(&both, pair, sizeof both);
    Floats floats;
    FOR_OWN_PARTS(i)
    floats.parts[i] = (Singles)(both - Doubles{});
    return floats;
}

FUNCTION Floats floatsOfPack(Pack pack)
{
    Floats floats;
    FOR_OWN_PARTS(i)
    floats.parts[i] = twiceAsSingles(pack.parts[i]);
    return floats;
}

FUNCTION Pack packOfFloats(Floats floats)
{
    Pack pack;
    FOR_OWN_PARTS(i)
    pack.parts[i] = sumsOfTwo(floats.parts[i]);
    return pack;
}

FUNCTION Floats inverseCubeOfFloats(Floats square)
{
    FOR_OWN_PARTS(i)
    square.parts[i] = inverseCubeOf(square.parts[i]);
    return square;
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

/// In units of LIGHT_GM. `position` is heliocentric, like the pair.
FUNCTION void addPairPull(LightPair pair, const Floats *position, Floats *sum)
{
    UNROLL
    for (int turn = 0; turn < TURNS_IN_PAIR; ++turn) {
        const Floats scale = floatsOfPair(pair.scale, turn);
        Floats apart[3];
        FOR_AXES (a)
            apart[a] = floatsOfPair(pair.axis[a], turn) - scale * position[a];
        const Floats inverseCube =
            inverseCubeOfFloats(apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2]);
        FOR_AXES (a)
            sum[a] = sum[a] + inverseCube * apart[a];
    }
}
