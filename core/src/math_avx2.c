#include "net.h"

#ifdef IS_X86_64
#define TARGET USING("avx2")
enum { BYTES_PER_WEIGHT = 1 };

#include "math_x86.h"

#if defined(__GNUC__) || defined(__clang__)
#define lowest_bit (unsigned)__builtin_ctz
/* Left to itself, GCC copies each sum about, and addresses the weights in a slower way. */
#define HOLD(kind, value) __asm__("" : "+" kind(value))
#else
#define lowest_bit _tzcnt_u32
#define HOLD(kind, value)
#endif

/* Reorder a layer's weights into vectors of 8 channels by 4 inputs, in the order of their use. */
static void pack_dense(const int8_t *weights, int width, void *memory) {
    int8_t *packed = memory;
    for (int group = 0; group < width; group += 16)
        for (int input = 0; input < 3 * width; input += 4)
            for (int lane = 0; lane < 16; lane++, packed += 4) {
                /* Bits 2 and 3 trade places, which the closing horizontal add undoes. */
                int channel = group + (lane & 3) + (lane & 4) * 2 + (lane & 8) / 2;
                memcpy(packed, weights + channel * 3 * width + input, 4);
            }
}

TARGET INLINE void convolve_dense(const int8_t *weights, const int16_t *bias, int width,
                                  const uint8_t *in, int n_gaps, uint8_t *out) {
    for (int gap = 0; gap < n_gaps; gap += 4, in += 4 * width, out += 4 * width) {
        const int8_t *packed = weights;
        for (int group = 0; group < width; group += 16) {
            __m256i low[4] = {0}, high[4] = {0};
            UNROLL(2)
            for (int input = 0; input < 3 * width; input += 4, packed += 64) {
                __m256i low_weights = LOAD_256(packed), high_weights = LOAD_256(packed + 32);
                UNROLL(4)
                for (int i = 0; i < 4; i++) {
                    __m256i inputs = _mm256_set1_epi32(four_at(in + i * width + input));
                    low[i] = _mm256_add_epi16(low[i], _mm256_maddubs_epi16(inputs, low_weights));
                    high[i] = _mm256_add_epi16(high[i], _mm256_maddubs_epi16(inputs, high_weights));
                    HOLD("x", low[i]);
                    HOLD("x", high[i]);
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

/* At this width the sums of three gaps fit the registers. So each row can spread its inputs over the
 * three gaps that it is part of, two at a time, and skip the many pairs that are both zero. */
enum { SPARSE_WIDTH = 32 };

/* For each pair of inputs, what it adds to the gap before its row, to its own and to the one after. */
static void pack_sparse(const int8_t *weights, int8_t *packed) {
    for (int input = 0; input < SPARSE_WIDTH; input += 2)
        for (int tap = 3; tap--;)
            for (int lane = 0; lane < SPARSE_WIDTH; lane++, packed += 2) {
                /* Bits 3 and 4 trade places, which the closing pack to bytes undoes. */
                int channel = (lane & 7) + (lane & 8) * 2 + (lane & 16) / 2;
                memcpy(packed, weights + (channel * 3 + tap) * SPARSE_WIDTH + input, 2);
            }
}

TARGET INLINE void convolve_sparse(const int8_t *weights, const int16_t *bias, const uint8_t *in,
                                   int n_gaps, uint8_t *out) {
    const __m256i zero = _mm256_setzero_si256(), first = LOAD_256(bias), second = LOAD_256(bias + 16);
    const __m256i low_bias = _mm256_permute2x128_si256(first, second, 0x20);
    const __m256i high_bias = _mm256_permute2x128_si256(first, second, 0x31);
    __m256i sums[6] = {0};
    for (int row = 0; row < n_gaps + 2; row++, in += SPARSE_WIDTH) {
        sums[0] = sums[2], sums[1] = sums[3], sums[2] = sums[4], sums[3] = sums[5];
        sums[4] = low_bias, sums[5] = high_bias;
        uint32_t pairs = (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi16(LOAD_256(in), zero)) & 0x55555555;
        for (; pairs; pairs &= pairs - 1) {
            const size_t input = lowest_bit(pairs);
            int16_t pair;
            memcpy(&pair, in + input, sizeof pair);
            const __m256i inputs = _mm256_set1_epi16(pair);
            const int8_t *packed = weights + input * 3 * SPARSE_WIDTH;
            HOLD("r", packed);
            UNROLL(6)
            for (int i = 0; i < 6; i++) {
                sums[i] = _mm256_add_epi16(sums[i], _mm256_maddubs_epi16(inputs, LOAD_256(packed + 32 * i)));
                HOLD("x", sums[i]);
            }
        }
        if (row < 2) continue;
        const __m256i bytes = _mm256_packs_epi16(_mm256_srai_epi16(sums[0], 6), _mm256_srai_epi16(sums[1], 6));
        _mm256_storeu_si256((__m256i *)(out + (row - 2) * SPARSE_WIDTH), _mm256_max_epi8(bytes, zero));
    }
}

static void pack(const int8_t *weights, int width, void *packed) {
    if (width == SPARSE_WIDTH) pack_sparse(weights, packed);
    else pack_dense(weights, width, packed);
}

TARGET INLINE void convolve(const int8_t *weights, const int16_t *bias, int width,
                            const uint8_t *in, int n_gaps, uint8_t *out) {
    if (width == SPARSE_WIDTH) convolve_sparse(weights, bias, in, n_gaps, out);
    else convolve_dense(weights, bias, width, in, n_gaps, out);
}

#include "net_blocks.h"

const Path AVX2_PATH = {"AVX2", pack, BYTES_PER_WEIGHT, convolve_any, score, score_characters};
#endif
