#include "net.h"

#ifdef IS_X86_64
#include <immintrin.h>

#define TARGET USING("avx2,avx512f,avx512bw,avx512vl,avx512vnni")
enum { BYTES_PER_WEIGHT = 1 };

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

/* Reorder a layer's weights into vectors of 16 channels by 4 inputs. */
static void pack(const int8_t *weights, int width, void *memory) {
    int8_t *packed = memory;
    for (int group = 0; group < width; group += 16)
        for (int input = 0; input < 3 * width; input += 4)
            for (int channel = group; channel < group + 16; channel++, packed += 4)
                memcpy(packed, weights + channel * 3 * width + input, 4);
}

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
                for (int i = 0; i < 10; i++) {
                    int32_t four;
                    memcpy(&four, in + i * width + input, 4);
                    inputs[i] = _mm512_set1_epi32(four);
                }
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

const Path VNNI_PATH = {"AVX-512 VNNI", pack, BYTES_PER_WEIGHT, convolve_any, score};
#endif
