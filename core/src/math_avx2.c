#include "net.h"

#ifdef IS_X86_64
#define TARGET USING("avx2")
enum { BYTES_PER_WEIGHT = 1 };

#include "math_x86.h"

/* Reorder a layer's weights into vectors of 8 channels by 4 inputs, in the order of their use. */
static void pack(const int8_t *weights, int width, void *memory) {
    int8_t *packed = memory;
    for (int group = 0; group < width; group += 16)
        for (int input = 0; input < 3 * width; input += 4)
            for (int lane = 0; lane < 16; lane++, packed += 4) {
                /* Bits 2 and 3 trade places, which the closing horizontal add undoes. */
                int channel = group + (lane & 3) + (lane & 4) * 2 + (lane & 8) / 2;
                memcpy(packed, weights + channel * 3 * width + input, 4);
            }
}

TARGET INLINE void convolve(const int8_t *weights, const int16_t *bias, int width,
                            const uint8_t *in, int n_gaps, uint8_t *out) {
    for (int gap = 0; gap < n_gaps; gap += 4, in += 4 * width, out += 4 * width) {
        const int8_t *packed = weights;
        for (int group = 0; group < width; group += 16) {
            __m256i low[4] = {0}, high[4] = {0};
            /* Unrolled further, GCC does all the products first, and spills them. */
            UNROLL(2)
            for (int input = 0; input < 3 * width; input += 4, packed += 64) {
                __m256i low_weights = LOAD_256(packed), high_weights = LOAD_256(packed + 32);
                UNROLL(4)
                for (int i = 0; i < 4; i++) {
                    __m256i inputs = _mm256_set1_epi32(four_at(in + i * width + input));
                    low[i] = _mm256_add_epi16(low[i], _mm256_maddubs_epi16(inputs, low_weights));
                    high[i] = _mm256_add_epi16(high[i], _mm256_maddubs_epi16(inputs, high_weights));
                }
            }
            UNROLL(4)
            for (int i = 0; i < 4; i++) {
                __m256i sums = _mm256_hadd_epi16(low[i], high[i]);
                sums = _mm256_srai_epi16(_mm256_add_epi16(sums, LOAD_256(bias + group)), 6);
                __m128i bytes = _mm_packs_epi16(_mm256_castsi256_si128(sums),
                                                _mm256_extracti128_si256(sums, 1));
                _mm_storeu_si128((__m128i *)(out + i * width + group),
                                 _mm_max_epi8(bytes, _mm_setzero_si128()));
            }
        }
    }
}

#include "net_blocks.h"

const Path AVX2_PATH = {"AVX2", pack, BYTES_PER_WEIGHT, convolve_any, score};
#endif
