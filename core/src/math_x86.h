/* What the AVX2 and VNNI paths share. Define TARGET first. */
#pragma once

#include <immintrin.h>

#define LOAD_128(address) _mm_loadu_si128((const __m128i *)(address))
#define LOAD_256(address) _mm256_loadu_si256((const __m256i *)(address))

TARGET INLINE void add_row(int16_t *restrict sums, const int8_t *restrict row, int width) {
    for (int i = 0; i < width; i += 16) {
        __m256i sum = _mm256_add_epi16(LOAD_256(sums + i), _mm256_cvtepi8_epi16(LOAD_128(row + i)));
        _mm256_storeu_si256((__m256i *)(sums + i), sum);
    }
}

TARGET INLINE void project(const int8_t *weights, int width, const uint8_t *in, int n_gaps,
                           int32_t *out) {
    for (int gap = 0; gap < n_gaps; gap += 4, in += 4 * width) {
        __m128i sums[4] = {0};
        UNROLL(4)
        for (int i = 0; i < 4; i++)
            for (int at = 0; at < width; at += 16) {
                __m128i pairs = _mm_maddubs_epi16(LOAD_128(in + i * width + at), LOAD_128(weights + at));
                sums[i] = _mm_add_epi32(sums[i], _mm_madd_epi16(pairs, _mm_set1_epi16(1)));
            }
        _mm_storeu_si128((__m128i *)(out + gap), _mm_hadd_epi32(_mm_hadd_epi32(sums[0], sums[1]),
                                                                _mm_hadd_epi32(sums[2], sums[3])));
    }
}
