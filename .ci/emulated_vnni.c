/* The VNNI path for a processor without it: `.ci/platforms vnni` builds this in place of cpu.c and
 * math_vnni.c. SIMDe stands in for its AVX-512 intrinsics, but for two conversions that it lacks. */

#include <immintrin.h>
#include <simde/x86/avx512/cvts.h>
#include <simde/x86/avx512/dpbusd.h>
#include <simde/x86/avx512/loadu.h>
#include <simde/x86/avx512/set1.h>

#include "net.h"

typedef int16_t Shorts __attribute__((vector_size(32)));
typedef int32_t Ints __attribute__((vector_size(64)));

#define __m512i simde__m512i
#define _mm512_dpbusd_epi32 simde_mm512_dpbusd_epi32
#define _mm512_loadu_si512 simde_mm512_loadu_si512
#define _mm512_set1_epi32 simde_mm512_set1_epi32
#define _mm256_cvtsepi16_epi8 simde_mm256_cvtsepi16_epi8
#define _mm512_cvtepi16_epi32(shorts) (__m512i) __builtin_convertvector((Shorts)(shorts), Ints)
#define _mm512_cvtepi32_epi16(ints) (__m256i) __builtin_convertvector((Ints)(ints), Shorts)

#undef USING
#define USING(instructions)
#undef UNROLL
#define UNROLL(n)
#include "math_vnni.inc"

int usable_paths(const Path **paths) {
    paths[0] = &VNNI_PATH;
    return 1;
}
