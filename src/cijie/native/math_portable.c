#include "net.h"

#define TARGET
enum { BYTES_PER_WEIGHT = 1 };

INLINE uint8_t clamp(int16_t sum) {
    int16_t capped = sum > 127 ? 127 : sum;
    return (uint8_t)(capped < 0 ? 0 : capped);
}

INLINE void add_row(int16_t *restrict sums, const int8_t *restrict row, int width) {
    for (int i = 0; i < width; i++) sums[i] = (int16_t)(sums[i] + row[i]);
}

static void pack(const int8_t *weights, int width, void *memory) {
    int8_t *packed = memory;
    memcpy(packed, weights, 3 * width * width);
}

INLINE void convolve(const int8_t *weights, const int16_t *bias, int width,
                                     const uint8_t *in, int n_gaps, uint8_t *out) {
    for (int gap = 0; gap < n_gaps; gap++, in += width, out += width) {
        for (int channel = 0; channel < width; channel++) {
            const int8_t *row = weights + channel * 3 * width;
            int16_t sum = bias[channel];
            for (int i = 0; i < 3 * width; i++) sum = (int16_t)(sum + in[i] * row[i]);
            out[channel] = clamp(sum >> 6);
        }
    }
}

INLINE void project(const int8_t *weights, int width, const uint8_t *in, int n_gaps,
                                    int32_t *out) {
    for (int gap = 0; gap < n_gaps; gap++, in += width) {
        int32_t sum = 0;
        for (int i = 0; i < width; i++) sum += in[i] * weights[i];
        out[gap] = sum;
    }
}

#include "net_blocks.h"

const Path PORTABLE_PATH = {"portable", pack, BYTES_PER_WEIGHT, convolve_any, score};
