// The language of backends/kernels/prelude.h and gang.h, for the programs that also build as
// shaders. ui/render/compute/kernel_glsl.cpp rewrites the rest, if the program keeps to this:
//
//   - A buffer has the name of the kernel's parameter everywhere, and is only indexed.
//   - Any other pointer is a const parameter.
//   - There is no cast, and no int stands for a bool.
//   - No function or kernel is inside an #if.
#ifdef HAS_WIDE_ATOMICS
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_NV_shader_atomic_int64 : require
#define ulong uint64_t
#endif

#define ON_OPENGL 1
#define FUNCTION
#define UNROLL
#define unsigned uint
#define patch patch_
#define sample sample_

#define asReal float
#define toWhole int
#define bitsOf floatBitsToInt
#define realOf intBitsToFloat
#define isNan isnan
#define fabs abs
#define rsqrt inversesqrt
#define atan2 atan
#define atomicAddUint atomicAdd
#define atomicMaxUint atomicMax

#ifdef GROUP_LANES
layout(local_size_x = GROUP_LANES) in;
uniform uint firstGroup;
uniform uint allGroups;
#define GROUP (firstGroup + gl_WorkGroupID.x)
#define GROUPS allGroups
#define LANE gl_LocalInvocationID.x
#define LANES uint(GROUP_LANES)
#define BARRIER barrier
#define FOR_EACH_ITEM FOR_EACH_GANG
#endif
