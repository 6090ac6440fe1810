/* WebAssembly's 128-bit vectors, which multiply nothing narrower than 16 bits. */

#include "net.h"

#ifdef __wasm_simd128__
#include <wasm_simd128.h>

#define TARGET
enum { BYTES_PER_WEIGHT = 2 };

INLINE void add_row(int16_t *restrict sums, const int8_t *restrict row, int width) {
    for (int i = 0; i < width; i += 8)
        wasm_v128_store(sums + i, wasm_i16x8_add(wasm_v128_load(sums + i), wasm_i16x8_load8x8(row + i)));
}

/* Channels go 16 at a time. V8 loads all of an input's weights before it uses any, so the sums of
 * more would not fit x86's registers. */
enum { GROUP = 16 };

/* For each input, what it adds to a group's channels in the gap before it, its own and the one after. */
static void pack(const int8_t *weights, int width, void *memory) {
    int16_t *packed = memory;
    for (int first = 0; first < width; first += GROUP)
        for (int input = 0; input < width; input++)
            for (int tap = 3; tap--;)
                for (int channel = first; channel < first + GROUP; channel++)
                    *packed++ = weights[(channel * 3 + tap) * width + input];
}

/* A bit for each of up to 64 inputs that is not zero. */
INLINE uint64_t nonzero_bits(const uint8_t *in, int n) {
    uint64_t bits = 0;
    for (int i = 0; i < n; i += 16)
        bits |= (uint64_t)wasm_i8x16_bitmask(wasm_i8x16_gt(wasm_v128_load(in + i), wasm_i8x16_const_splat(0))) << i;
    return bits;
}

/* Most inputs are zero. So each row spreads its other ones over the three gaps that it is part of. */
INLINE void convolve_group(const v128_t *columns, const int16_t *bias, int width, const uint8_t *in,
                           int n_gaps, uint8_t *out) {
    v128_t sums[6] = {0};
    for (int row = 0; row < n_gaps + 2; row++, in += width) {
        sums[0] = sums[2], sums[1] = sums[3], sums[2] = sums[4], sums[3] = sums[5];
        sums[4] = wasm_v128_load(bias), sums[5] = wasm_v128_load(bias + 8);
        for (int first = 0; first < width; first += 64)
            for (uint64_t inputs = nonzero_bits(in + first, LESSER(width - first, 64)); inputs; inputs &= inputs - 1) {
                const int input = first + __builtin_ctzll(inputs);
                const v128_t value = wasm_i16x8_splat(in[input]), *column = columns + 6 * input;
                UNROLL(6)
                for (int i = 0; i < 6; i++) sums[i] = wasm_i16x8_add(sums[i], wasm_i16x8_mul(value, column[i]));
            }
        if (row < 2) continue;
        const v128_t bytes = wasm_i8x16_narrow_i16x8(wasm_i16x8_shr(sums[0], 6), wasm_i16x8_shr(sums[1], 6));
        wasm_v128_store(out + (row - 2) * width, wasm_i8x16_max(bytes, wasm_i8x16_const_splat(0)));
    }
}

INLINE void convolve(const int8_t *weights, const int16_t *bias, int width, const uint8_t *in,
                     int n_gaps, uint8_t *out) {
    const v128_t *columns = (const v128_t *)(const void *)weights;
    for (int first = 0; first < width; first += GROUP, columns += 6 * width)
        convolve_group(columns, bias + first, width, in, n_gaps, out + first);
}

INLINE void project(const int8_t *weights, int width, const uint8_t *in, int n_gaps, int32_t *out) {
    for (int gap = 0; gap < n_gaps; gap++, in += width) {
        v128_t sums = wasm_i32x4_const_splat(0);
        for (int i = 0; i < width; i += 8)
            sums = wasm_i32x4_add(sums, wasm_i32x4_dot_i16x8(wasm_u16x8_load8x8(in + i), wasm_i16x8_load8x8(weights + i)));
        sums = wasm_i32x4_add(sums, wasm_i32x4_shuffle(sums, sums, 2, 3, 0, 1));
        out[gap] = wasm_i32x4_extract_lane(sums, 0) + wasm_i32x4_extract_lane(sums, 1);
    }
}

#include "net_blocks.h"

const Path WASM_PATH = {"WebAssembly SIMD", pack, BYTES_PER_WEIGHT, convolve_any, score, score_characters};
#endif
