// Pack: PACK_WIDTH doubles under the arithmetic operators. The multistep kernels pack bodies, on
// the CPU only. The adaptive kernel packs the nodes of a step: in a vector, or on NVIDIA's cards
// across eight lanes, which then all take the same branches.
//
//   PACK_AT(pack, k)            reads any element, for the same k in all lanes
//   FOR_OWN(k), OWN_AT(pack, k) the elements that this lane holds, to read or write
//   PACK_LANE, PACK_LANES       this lane among those that share a pack, and their number
#pragma once

#if defined(ON_CUDA) || defined(cl_nv_pragma_unroll) || defined(__NV_CL_C_VERSION)
#define HAS_PTX 1
#endif

#define FOR_AXES(a)                                                                                \
    UNROLL                                                                                         \
    for (int a = 0; a < 3; ++a)
#define FOR_PACK(k)                                                                                \
    UNROLL                                                                                         \
    for (int k = 0; k < PACK_WIDTH; ++k)

#ifdef ON_CPU
#include <backends/cpu/vectors.h> // in <>, so that OpenCL's text leaves it out
#define UNROLL_FOUR_TIMES _Pragma("GCC unroll 4")
#define UNROLL_NEVER _Pragma("GCC unroll 1")
#else
#define UNROLL_FOUR_TIMES _Pragma("unroll 4")
#define UNROLL_NEVER _Pragma("unroll 1")
#endif

#if PACK_WIDTH > 1 && defined(HAS_PTX)
typedef double Pack;
#define PACK_LANES PACK_WIDTH
#define PACK_LANE (laneInWarp() & (PACK_LANES - 1))
#define PACK_AT(pack, k) fromLane(pack, k)
#define OWN_AT(pack, k) (pack)
#define FOR_OWN(k) for (int k = PACK_LANE, k##Once = 1; k##Once; k##Once = 0, (void)k)

FUNCTION int laneInWarp(void)
{
    int lane;
    __asm__("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
}

FUNCTION double fromLane(double value, int lane)
{
    const uint lanes = ((1U << PACK_LANES) - 1) << (laneInWarp() & -PACK_LANES);
    double result;
    __asm__ volatile("{ .reg .b32 low, high;\n"
                     "mov.b64 {low, high}, %1;\n"
                     "shfl.sync.idx.b32 low, low, %2, %3, %4;\n"
                     "shfl.sync.idx.b32 high, high, %2, %3, %4;\n"
                     "mov.b64 %0, {low, high}; }"
                     : "=d"(result)
                     : "d"(value), "r"(lane), "n"((32 - PACK_LANES) << 8 | 31), "r"(lanes));
    return result;
}

#else
#if PACK_WIDTH == 1
typedef double Pack;
#define PACK_AT(pack, k) (pack)
#elif defined(ON_CPU)
typedef Vectors<Doubles, PACK_WIDTH / VECTOR_WIDTH> Pack;
#define PACK_AT(pack, k) (pack).parts[(k) / VECTOR_WIDTH][(k) % VECTOR_WIDTH]
#else
typedef double8 Pack;
#define PACK_AT(pack, k) ((double *)&(pack))[k]
#endif
#define PACK_LANES 1
#define PACK_LANE 0
#define OWN_AT PACK_AT
#define FOR_OWN FOR_PACK

FUNCTION double fromLane(double value, int lane)
{
    (void)lane;
    return value;
}
#endif

/// Every lane gets the first lane's sum, since a contracted one may differ in its last bit.
FUNCTION double sumOverLanes(double value)
{
    UNROLL
    for (int apart = 1; apart < PACK_LANES; apart *= 2)
        value += fromLane(value, PACK_LANE ^ apart);
    return fromLane(value, 0);
}

FUNCTION double mostOverLanes(double value)
{
    UNROLL
    for (int apart = 1; apart < PACK_LANES; apart *= 2)
        value = fmax(value, fromLane(value, PACK_LANE ^ apart));
    return value;
}

FUNCTION double sumOfPack(Pack pack)
{
    double sum = 0;
    FOR_OWN(k)
    sum += OWN_AT(pack, k);
    return sumOverLanes(sum);
}

FUNCTION double lastOfPack(Pack pack)
{
    return PACK_AT(pack, PACK_WIDTH - 1);
}

FUNCTION Pack packOf(double value)
{
#if defined(ON_CPU)
    return value - Pack{};
#else
    return (Pack)(value);
#endif
}

FUNCTION Pack loadPack(GLOBAL const double *values)
{
    Pack pack;
#if defined(ON_CPU)
    FOR_PARTS(i, PACK_WIDTH / VECTOR_WIDTH)
    __builtin_memcpy(&pack.parts[i], values + i * VECTOR_WIDTH, sizeof(Doubles));
#else
    FOR_OWN(k)
    OWN_AT(pack, k) = values[k];
#endif
    return pack;
}

FUNCTION void storePack(GLOBAL double *values, Pack pack)
{
#if defined(ON_CPU)
    FOR_PARTS(i, PACK_WIDTH / VECTOR_WIDTH)
    __builtin_memcpy(values + i * VECTOR_WIDTH, &pack.parts[i], sizeof(Doubles));
#else
    FOR_OWN(k)
    values[k] = OWN_AT(pack, k);
#endif
}

FUNCTION Pack dotPacks(const Pack *a, const Pack *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// 1 / sqrt(square) by the processor's fastest way: to 11 bits or more on a CPU, else to 20.
FUNCTION Pack roughInverseRoot(Pack square)
{
#if defined(ON_CPU)
    FOR_PARTS(i, PACK_WIDTH / VECTOR_WIDTH)
    square.parts[i] = estimateInverseRoot(square.parts[i]);
    return square;
#elif defined(HAS_PTX)
    Pack root;
    __asm__("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(root) : "d"(square));
    return root;
#else
    return rsqrt(square);
#endif
}

FUNCTION Pack roughLength(const Pack *vector)
{
    const Pack square = dotPacks(vector, vector) + 1e-30;
    return square * roughInverseRoot(square);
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
#elif defined(ON_CPU)
    return cube
           + (cube * error)
                 * ((1.5 + error * 1.875) + (error * error) * (2.1875 + error * 2.4609375));
#else
    return cube + (cube * error) * (1.5 + error * 1.875);
#endif
}

/// What the Sun's relativistic pull depends on, beside the body's state.
typedef struct {
    Pack velocity[3];
    Pack halfAcceleration[3];
    Pack potential; ///< of the other bodies: that at the Sun, and four times that at the body
} MovingSun;

/// Adds the Einstein-Infeld-Hoffmann terms whose source is the Sun, as JPL's Horizons has them.
/// `relativity` is its GM / c², `offset` and `motion` are heliocentric, and `inverseCube` is
/// 1 / |offset|³.
FUNCTION void addRelativity(double relativity, double gm, const MovingSun *sun, const Pack *offset,
                            const Pack *motion, Pack square, Pack inverseCube, Pack *acceleration)
{
    const Pack inverse = inverseCube * square;
    Pack radial = sun->potential + (4 * gm) * inverse;
    Pack along = packOf(0);
    FOR_AXES (a) {
        radial = radial + offset[a] * sun->halfAcceleration[a]
                 - motion[a] * (motion[a] - 2.0 * sun->velocity[a]);
        const Pack term = offset[a] * (4.0 * motion[a] + sun->velocity[a]);
        along = a == 0 ? term : along + term;
    }
    const Pack scale = relativity * inverseCube;
    const Pack dragged = (7 * relativity) * inverse;
    FOR_AXES (a)
        acceleration[a] = acceleration[a] + (scale * radial) * offset[a]
                          + (scale * along) * motion[a] + dragged * sun->halfAcceleration[a];
}
