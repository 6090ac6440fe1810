#include "net.h"

#ifdef IS_ARM64
#define TARGET
enum { BYTES_PER_WEIGHT = 1 };

#include "math_arm.h"

/* Two gaps at a time. A vector holds 2 channels by 4 inputs, which pairwise adds bring together. */
INLINE void convolve(const int8_t *weights, const int16_t *bias, int width, const uint8_t *in,
                     int n_gaps, uint8_t *out) {
    for (int gap = 0; gap < n_gaps; gap += 2, in += 2 * width, out += 2 * width) {
        const int8_t *packed = weights;
        for (int group = 0; group < width; group += 16) {
            int16x8_t sums[2][8];
            UNROLL(16)
            for (int i = 0; i < 16; i++) sums[i / 8][i % 8] = vdupq_n_s16(0);
            UNROLL(1)
            for (int input = 0; input < 3 * width; input += 4, packed += 64) {
                UNROLL(2)
                for (int i = 0; i < 2; i++) {
                    const int8x16_t a = vreinterpretq_s8_s32(vdupq_n_s32(four_at(in + i * width + input)));
                    UNROLL(4)
                    for (int j = 0; j < 4; j++) {
                        const int8x16_t b = vld1q_s8(packed + 16 * j);
                        sums[i][2 * j] = vmlal_s8(sums[i][2 * j], vget_low_s8(a), vget_low_s8(b));
                        sums[i][2 * j + 1] = vmlal_high_s8(sums[i][2 * j + 1], a, b);
                    }
                }
            }
            UNROLL(2)
            for (int i = 0; i < 2; i++) {
                const int16x8_t *s = sums[i];
                activate(vpaddq_s16(vpaddq_s16(s[0], s[1]), vpaddq_s16(s[2], s[3])),
                         vpaddq_s16(vpaddq_s16(s[4], s[5]), vpaddq_s16(s[6], s[7])), bias + group,
                         out + i * width + group);
            }
        }
    }
}

#include "net_blocks.h"

const Path NEON_PATH = {"NEON", pack_by_fours, BYTES_PER_WEIGHT, convolve_any, score, score_characters};
#endif
