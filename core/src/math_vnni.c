#include "net.h"

#ifdef IS_X86_64
#define TARGET USING("avx2,avx512f,avx512bw,avx512vl,avx512vnni")
enum { BYTES_PER_WEIGHT = 1 };

#include "math_x86.h"

/* Eight gaps at a time. An input is read once for the three gaps that it is a neighbour of. */
TARGET INLINE void convolve(const int8_t *weights, const int16_t *bias, int width,
                            const uint8_t *in, int n_gaps, uint8_t *out) {
    for (int gap = 0; gap < n_gaps; gap += 8, in += 8 * width, out += 8 * width) {
        for (int group = 0; group < width; group += 16) {
            const int8_t *packed = weights + group * 3 * width;
            __m512i sums[8];
            UNROLL(8)
            for (int i = 0; i < 8; i++) sums[i] = _mm512_cvtepi16_epi32(LOAD_256(bias + group));
            UNROLL(8)
            for (int input = 0; input < width; input += 4, packed += 64) {
                __m512i inputs[10];
                UNROLL(10)
                for (int i = 0; i < 10; i++) inputs[i] = _mm512_set1_epi32(four_at(in + i * width + input));
                UNROLL(3)
                for (int tap = 0; tap < 3; tap++) {
                    __m512i tap_weights = _mm512_loadu_si512(packed + tap * 16 * width);
                    UNROLL(8)
                    for (int i = 0; i < 8; i++)
                        sums[i] = _mm512_dpbusd_epi32(sums[i], inputs[i + tap], tap_weights);
                }
            }
            UNROLL(8)
            for (int i = 0; i < 8; i++) {
                __m256i wrapped = _mm256_srai_epi16(_mm512_cvtepi32_epi16(sums[i]), 6);
                _mm_storeu_si128((__m128i *)(out + i * width + group),
                                 _mm_max_epi8(_mm256_cvtsepi16_epi8(wrapped), _mm_setzero_si128()));
            }
        }
    }
}

#include "net_blocks.h"

const Path VNNI_PATH = {"AVX-512 VNNI", pack_by_fours, BYTES_PER_WEIGHT, convolve_any, score, score_characters};
#endif
