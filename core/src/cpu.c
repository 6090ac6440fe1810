/* Which instructions this processor has, and its system lets a program use. */

/* This comes first, as the core's constants are macros with plain names. */
#if defined(_WIN32) && (defined(_M_ARM64) || defined(__aarch64__))
#include <windows.h>
#endif

#include "net.h"

extern const Path PORTABLE_PATH, AVX2_PATH, VNNI_PATH, NEON_PATH, NEON_DOT_PATH, WASM_PATH;

#ifdef IS_X86_64
#include <immintrin.h>
#ifdef _MSC_VER
#include <intrin.h>
#else
#include <cpuid.h>
#endif

typedef struct {
    unsigned a, b, c, d;
} Registers;

static Registers ask(unsigned leaf) {
#ifdef _MSC_VER
    int r[4];
    __cpuidex(r, (int)leaf, 0);
    return (Registers){r[0], r[1], r[2], r[3]};
#else
    Registers r;
    __cpuid_count(leaf, 0, r.a, r.b, r.c, r.d);
    return r;
#endif
}

static int has_all(uint64_t bits, uint64_t wanted) { return (bits & wanted) == wanted; }

USING("xsave") static int add_vector_paths(const Path **paths) {
    const unsigned osxsave = 1u << 27, avx = 1u << 28, avx2 = 1u << 5, vnni = 1u << 11;
    const unsigned avx512_f_bw_vl = 1u << 16 | 1u << 30 | 1u << 31;
    const unsigned ymm_state = 0x06, zmm_state = 0xE6;
    if (ask(0).a < 7 || !has_all(ask(1).c, osxsave | avx)) return 0;
    const uint64_t saved = _xgetbv(0);
    const Registers features = ask(7);
    if (!has_all(saved, ymm_state) || !has_all(features.b, avx2)) return 0;
    paths[0] = &AVX2_PATH;
    if (!has_all(saved, zmm_state) || !has_all(features.b, avx512_f_bw_vl) || !has_all(features.c, vnni))
        return 1;
    paths[1] = &VNNI_PATH;
    return 2;
}

#elif defined(IS_ARM64)
#ifdef __linux__
#include <sys/auxv.h>
#endif

INLINE int has_dot_product(void) {
#if defined(__ARM_FEATURE_DOTPROD) || defined(__APPLE__)
    return 1;
#elif defined(__linux__)
    const unsigned long hwcap_asimddp = 1ul << 20;
    return (getauxval(AT_HWCAP) & hwcap_asimddp) != 0;
#elif defined(_WIN32)
    const DWORD pf_arm_v82_dp_instructions_available = 43;
    return IsProcessorFeaturePresent(pf_arm_v82_dp_instructions_available);
#else
    return 0;
#endif
}

static int add_vector_paths(const Path **paths) {
    int n = 0;
    paths[n++] = &NEON_PATH;
#ifdef CAN_BUILD_DOT_PRODUCT
    if (has_dot_product()) paths[n++] = &NEON_DOT_PATH;
#endif
    return n;
}

#elif defined(__wasm_simd128__)
static int add_vector_paths(const Path **paths) { return *paths = &WASM_PATH, 1; }

#else
static int add_vector_paths(const Path **paths) { return (void)paths, 0; }
#endif

int usable_paths(const Path **paths) {
    paths[0] = &PORTABLE_PATH;
    return 1 + add_vector_paths(paths + 1);
}
