#pragma once

/// Compiles a function for several instruction sets, of which the loader picks the widest. It does
/// so before ThreadSanitizer has started, which would then crash.
#ifdef __SANITIZE_THREAD__
#define FOR_EACH_VECTOR_WIDTH
#else
#define FOR_EACH_VECTOR_WIDTH [[gnu::target_clones("avx512f", "avx2", "default")]]
#endif
