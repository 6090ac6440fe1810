/* The net's vector arithmetic, in plain C and for AVX2 and VNNI. Widths are multiples of 16. */

typedef struct {
    void (*add_row)(int16_t *sums, const int8_t *row, int width);
    /* A gap's three input vectors lie side by side, so a layer is one matrix product. */
    void (*convolve)(const int8_t *weights, const int16_t *bias, int width, const uint8_t *in,
                     int n_gaps, uint8_t *out);
    void (*project)(const int8_t *weights, int width, const uint8_t *in, int n_gaps, int32_t *out);
} Math;

INLINE uint8_t activate(int16_t sum) {
    int16_t capped = sum > 127 ? 127 : sum;
    return (uint8_t)(capped < 0 ? 0 : capped);
}

static inline void add_row_portable(int16_t *restrict sums, const int8_t *restrict row, int width) {
    for (int i = 0; i < width; i++) sums[i] = (int16_t)(sums[i] + row[i]);
}

static void pack_portable(const int8_t *weights, int width, int8_t *packed) {
    memcpy(packed, weights, 3 * width * width);
}

static inline void convolve_portable(const int8_t *weights, const int16_t *bias, int width,
                                     const uint8_t *in, int n_gaps, uint8_t *out) {
    for (int gap = 0; gap < n_gaps; gap++, in += width, out += width) {
        for (int channel = 0; channel < width; channel++) {
            const int8_t *row = weights + channel * 3 * width;
            int16_t sum = bias[channel];
            for (int i = 0; i < 3 * width; i++) sum = (int16_t)(sum + in[i] * row[i]);
            out[channel] = activate(sum >> 6);
        }
    }
}

static inline void project_portable(const int8_t *weights, int width, const uint8_t *in, int n_gaps,
                                    int32_t *out) {
    for (int gap = 0; gap < n_gaps; gap++, in += width) {
        int32_t sum = 0;
        for (int i = 0; i < width; i++) sum += in[i] * weights[i];
        out[gap] = sum;
    }
}

static const Math PORTABLE_MATH = {add_row_portable, convolve_portable, project_portable};

#ifdef HAVE_AVX2
/* These work on four gaps at a time, and so up to three past the end: buffers have the room.
 * Inputs are at most 127, so no sum of two products saturates. */

#define LOAD_128(address) _mm_loadu_si128((const __m128i *)(address))
#define LOAD_256(address) _mm256_loadu_si256((const __m256i *)(address))

AVX2 static inline void add_row_avx2(int16_t *restrict sums, const int8_t *restrict row, int width) {
    for (int i = 0; i < width; i += 16) {
        __m256i sum = _mm256_add_epi16(LOAD_256(sums + i), _mm256_cvtepi8_epi16(LOAD_128(row + i)));
        _mm256_storeu_si256((__m256i *)(sums + i), sum);
    }
}

/* Reorder a layer's weights into vectors of 8 channels by 4 inputs, in the order of their use. */
static void pack_avx2(const int8_t *weights, int width, int8_t *packed) {
    for (int group = 0; group < width; group += 16)
        for (int input = 0; input < 3 * width; input += 4)
            for (int lane = 0; lane < 16; lane++, packed += 4) {
                /* Bits 2 and 3 trade places, which the closing horizontal add undoes. */
                int channel = group + (lane & 3) + (lane & 4) * 2 + (lane & 8) / 2;
                memcpy(packed, weights + channel * 3 * width + input, 4);
            }
}

AVX2 static inline void convolve_avx2(const int8_t *weights, const int16_t *bias, int width,
                                      const uint8_t *in, int n_gaps, uint8_t *out) {
    for (int gap = 0; gap < n_gaps; gap += 4, in += 4 * width, out += 4 * width) {
        const int8_t *packed = weights;
        for (int group = 0; group < width; group += 16) {
            __m256i low[4] = {0}, high[4] = {0};
#pragma GCC unroll 24
            for (int input = 0; input < 3 * width; input += 4, packed += 64) {
                __m256i low_weights = LOAD_256(packed), high_weights = LOAD_256(packed + 32);
#pragma GCC unroll 4
                for (int i = 0; i < 4; i++) {
                    int32_t four;
                    memcpy(&four, in + i * width + input, 4);
                    __m256i inputs = _mm256_set1_epi32(four);
                    low[i] = _mm256_add_epi16(low[i], _mm256_maddubs_epi16(inputs, low_weights));
                    high[i] = _mm256_add_epi16(high[i], _mm256_maddubs_epi16(inputs, high_weights));
                    /* Keeps the compiler from regrouping the sums, which spills them to memory. */
                    __asm__ volatile("" : "+x"(low[i]), "+x"(high[i]) : : "memory");
                }
            }
#pragma GCC unroll 4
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

AVX2 static inline void project_avx2(const int8_t *weights, int width, const uint8_t *in, int n_gaps,
                                     int32_t *out) {
    for (int gap = 0; gap < n_gaps; gap += 4, in += 4 * width) {
        __m128i sums[4] = {0};
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            for (int at = 0; at < width; at += 16) {
                __m128i pairs = _mm_maddubs_epi16(LOAD_128(in + i * width + at), LOAD_128(weights + at));
                sums[i] = _mm_add_epi32(sums[i], _mm_madd_epi16(pairs, _mm_set1_epi16(1)));
            }
        _mm_storeu_si128((__m128i *)(out + gap), _mm_hadd_epi32(_mm_hadd_epi32(sums[0], sums[1]),
                                                                _mm_hadd_epi32(sums[2], sums[3])));
    }
}

static const Math AVX2_MATH = {add_row_avx2, convolve_avx2, project_avx2};

/* Reorder a layer's weights into vectors of 16 channels by 4 inputs. */
static void pack_vnni(const int8_t *weights, int width, int8_t *packed) {
    for (int group = 0; group < width; group += 16)
        for (int input = 0; input < 3 * width; input += 4)
            for (int channel = group; channel < group + 16; channel++, packed += 4)
                memcpy(packed, weights + channel * 3 * width + input, 4);
}

/* Eight gaps at a time. An input is read once for the three gaps that it is a neighbour of. */
VNNI static inline void convolve_vnni(const int8_t *weights, const int16_t *bias, int width,
                                      const uint8_t *in, int n_gaps, uint8_t *out) {
    for (int gap = 0; gap < n_gaps; gap += 8, in += 8 * width, out += 8 * width) {
        for (int group = 0; group < width; group += 16) {
            const int8_t *packed = weights + group * 3 * width;
            __m512i sums[8];
#pragma GCC unroll 8
            for (int i = 0; i < 8; i++) sums[i] = _mm512_cvtepi16_epi32(LOAD_256(bias + group));
#pragma GCC unroll 8
            for (int input = 0; input < width; input += 4, packed += 64) {
                __m512i inputs[10];
#pragma GCC unroll 10
                for (int i = 0; i < 10; i++) {
                    int32_t four;
                    memcpy(&four, in + i * width + input, 4);
                    inputs[i] = _mm512_set1_epi32(four);
                }
#pragma GCC unroll 3
                for (int tap = 0; tap < 3; tap++) {
                    __m512i tap_weights = _mm512_loadu_si512(packed + tap * 16 * width);
#pragma GCC unroll 8
                    for (int i = 0; i < 8; i++)
                        sums[i] = _mm512_dpbusd_epi32(sums[i], inputs[i + tap], tap_weights);
                }
            }
#pragma GCC unroll 8
            for (int i = 0; i < 8; i++) {
                __m256i wrapped = _mm256_srai_epi16(_mm512_cvtepi32_epi16(sums[i]), 6);
                _mm_storeu_si128((__m128i *)(out + i * width + group),
                                 _mm_max_epi8(_mm256_cvtsepi16_epi8(wrapped), _mm_setzero_si128()));
            }
        }
    }
}

static const Math VNNI_MATH = {add_row_avx2, convolve_vnni, project_avx2};
#endif
