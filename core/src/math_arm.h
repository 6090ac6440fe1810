/* What the two NEON paths share. Define TARGET first. Activations fit a signed byte. */
#pragma once

#include <arm_neon.h>

TARGET INLINE void add_row(int16_t *restrict sums, const int8_t *restrict row, int width) {
    for (int i = 0; i < width; i += 16) {
        const int8x16_t bytes = vld1q_s8(row + i);
        vst1q_s16(sums + i, vaddw_s8(vld1q_s16(sums + i), vget_low_s8(bytes)));
        vst1q_s16(sums + i + 8, vaddw_high_s8(vld1q_s16(sums + i + 8), bytes));
    }
}

TARGET INLINE void project(const int8_t *weights, int width, const uint8_t *in, int n_gaps,
                           int32_t *out) {
    for (int gap = 0; gap < n_gaps; gap++, in += width) {
        int32x4_t sums = vdupq_n_s32(0);
        for (int at = 0; at < width; at += 16) {
            const int8x16_t a = vld1q_s8((const int8_t *)in + at), b = vld1q_s8(weights + at);
            sums = vpadalq_s16(sums, vmlal_high_s8(vmull_s8(vget_low_s8(a), vget_low_s8(b)), a, b));
        }
        out[gap] = vaddvq_s32(sums);
    }
}

/* From the sums of 16 channels to their activations. */
TARGET INLINE void activate(int16x8_t low, int16x8_t high, const int16_t *bias, uint8_t *out) {
    const int8x16_t bytes = vcombine_s8(vqshrn_n_s16(vaddq_s16(low, vld1q_s16(bias)), 6),
                                        vqshrn_n_s16(vaddq_s16(high, vld1q_s16(bias + 8)), 6));
    vst1q_s8((int8_t *)out, vmaxq_s8(bytes, vdupq_n_s8(0)));
}
