#pragma once

/// Compiles a function for several instruction sets, of which the loader picks the widest. It does
/// so before ThreadSanitizer has started, which would then crash.
#ifdef __SANITIZE_THREAD__
#define FOR_EACH_VECTOR_WIDTH
#define WITH_AND_WITHOUT_AVX2
#else
#define FOR_EACH_VECTOR_WIDTH [[gnu::target_clones("avx512f", "avx2", "default")]]
/// For vectors of four doubles, and with multiply-adds, which "avx2" alone lacks.
#define WITH_AND_WITHOUT_AVX2 [[gnu::target_clones("arch=x86-64-v3", "default")]]
#endif
