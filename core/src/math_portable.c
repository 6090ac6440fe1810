/* Plain loops over 16-bit numbers, which compilers turn into any processor's vector instructions. */

#include "net.h"

#define TARGET
enum { BYTES_PER_WEIGHT = 2 };

INLINE void add_row(int16_t *restrict sums, const int8_t *restrict row, int width) {
    for (int i = 0; i < width; i++) sums[i] = (int16_t)(sums[i] + row[i]);
}

/* For each input, what it adds to each channel of the gap before it, its own and the one after. */
static void pack(const int8_t *weights, int width, void *memory) {
    int16_t *packed = memory;
    for (int input = 0; input < width; input++)
        for (int tap = 3; tap--;)
            for (int channel = 0; channel < width; channel++)
                *packed++ = weights[(channel * 3 + tap) * width + input];
}

/* Most inputs are zero. So each row spreads its other ones over the three rows that it is part of. */
INLINE void convolve(const int8_t *weights, const int16_t *restrict bias, int width,
                     const uint8_t *restrict in, int n_gaps, uint8_t *restrict out) {
    const int16_t *restrict columns = (const int16_t *)(const void *)weights;
    _Alignas(16) int16_t sums[3 * MAX_WIDTH];
    memset(sums, 0, 3 * (size_t)width * sizeof *sums);
    for (int row = 0; row < n_gaps + 2; row++, in += width) {
        int inputs[MAX_WIDTH + 1];
        size_t n_inputs = 0;
        UNROLL(16)
        for (int i = 0; i < width; i++) {
            inputs[n_inputs] = i;
            n_inputs += in[i] != 0;
        }
        for (int i = 0; i < 2 * width; i++) sums[i] = sums[width + i];
        for (int i = 0; i < width; i++) sums[2 * width + i] = bias[i];
        /* GCC would fuse a counted loop with the inner one, and then fail to vectorise that. */
        inputs[n_inputs] = -1;
        for (const int *input = inputs; *input >= 0; input++) {
            const int16_t value = in[*input], *column = columns + *input * 3 * width;
            for (int i = 0; i < 3 * width; i++) sums[i] = (int16_t)(sums[i] + value * column[i]);
        }
        if (row < 2) continue;
        for (int i = 0; i < width; i++) out[i] = activation((int16_t)(sums[i] >> 6));
        out += width;
    }
}

INLINE void project(const int8_t *weights, int width, const uint8_t *in, int n_gaps, int32_t *out) {
    for (int gap = 0; gap < n_gaps; gap++, in += width) {
        int32_t sum = 0;
        for (int i = 0; i < width; i++) sum += in[i] * weights[i];
        out[gap] = sum;
    }
}

#include "net_blocks.h"

const Path PORTABLE_PATH = {"portable", pack, BYTES_PER_WEIGHT, convolve_any, score, score_characters};
