/* GCC inlines only between functions of one target, so it must hear of this before any header. */
#if defined(__aarch64__) && defined(__GNUC__) && !defined(__clang__) && !defined(__ARM_FEATURE_DOTPROD)
#pragma GCC target("arch=armv8.2-a+dotprod")
#endif

#include "net.h"

#ifdef CAN_BUILD_DOT_PRODUCT
#if defined(__clang__) && !defined(__ARM_FEATURE_DOTPROD)
#define TARGET USING("dotprod")
#else
#define TARGET
#endif
enum { BYTES_PER_WEIGHT = 1 };

#include "math_arm.h"

/* The lane must be a constant. */
#define ADD_LANE(lane)                                                                            \
    UNROLL(16)                                                                                    \
    for (int k = 0; k < 16; k++)                                                                  \
        sums[k / 4][k % 4] = vdotq_laneq_s32(sums[k / 4][k % 4],                                  \
                                             vld1q_s8(packed + 64 * lane + 16 * (k % 4)),         \
                                             inputs[k / 4], lane)

/* Four gaps by 16 channels at a time. */
TARGET INLINE void convolve(const int8_t *weights, const int16_t *bias, int width,
                            const uint8_t *in, int n_gaps, uint8_t *out) {
    for (int gap = 0; gap < n_gaps; gap += 4, in += 4 * width, out += 4 * width) {
        const int8_t *packed = weights;
        for (int group = 0; group < width; group += 16) {
            int32x4_t sums[4][4];
            UNROLL(16)
            for (int i = 0; i < 16; i++) sums[i / 4][i % 4] = vdupq_n_s32(0);
            UNROLL(1)
            for (int input = 0; input < 3 * width; input += 16, packed += 256) {
                int8x16_t inputs[4];
                UNROLL(4)
                for (int i = 0; i < 4; i++) inputs[i] = vld1q_s8((const int8_t *)in + i * width + input);
                ADD_LANE(0);
                ADD_LANE(1);
                ADD_LANE(2);
                ADD_LANE(3);
            }
            UNROLL(4)
            for (int i = 0; i < 4; i++)
                activate(vmovn_high_s32(vmovn_s32(sums[i][0]), sums[i][1]),
                         vmovn_high_s32(vmovn_s32(sums[i][2]), sums[i][3]), bias + group,
                         out + i * width + group);
        }
    }
}

#include "net_blocks.h"

const Path NEON_DOT_PATH = {"NEON dot product", pack_by_fours, BYTES_PER_WEIGHT, convolve_any, score, score_characters};
#endif
