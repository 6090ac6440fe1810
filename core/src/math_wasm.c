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

/* So many channels go together. The sums of 32, for three gaps, just fit x86's registers. */
INLINE int group_of(int width) { return width % 32 ? 16 : 32; }

/* For each input, what it adds to a group's channels in the gap before it, its own and the one after. */
static void pack(const int8_t *weights, int width, void *memory) {
    int16_t *packed = memory;
    for (int first = 0; first < width; first += group_of(width))
        for (int input = 0; input < width; input++)
            for (int tap = 3; tap--;)
                for (int channel = first; channel < first + group_of(width); channel++)
                    *packed++ = weights[(channel * 3 + tap) * width + input];
}

INLINE uint32_t nonzero_bits(const uint8_t *in) {
    return wasm_i8x16_bitmask(wasm_i8x16_gt(wasm_v128_load(in), wasm_i8x16_const_splat(0)));
}

/* Most inputs are zero. So each row spreads its other ones over the three gaps that it is part of. */
INLINE void convolve_group(const int16_t *columns, const int16_t *bias, int width, int group,
                           const uint8_t *in, int n_gaps, uint8_t *out) {
    const int n = group / 8;
    v128_t sums[12] = {0};
    for (int row = 0; row < n_gaps + 2; row++, in += width) {
        for (int i = 0; i < 2 * n; i++) sums[i] = sums[n + i];
        for (int i = 0; i < n; i++) sums[2 * n + i] = wasm_v128_load(bias + 8 * i);
        for (int first = 0; first < width; first += group) {
            uint32_t inputs = nonzero_bits(in + first) | (group > 16 ? nonzero_bits(in + first + 16) << 16 : 0);
            for (; inputs; inputs &= inputs - 1) {
                const int input = first + __builtin_ctz(inputs);
                const v128_t value = wasm_i16x8_splat(in[input]), *column = (const v128_t *)(columns + input * 3 * group);
                for (int i = 0; i < 3 * n; i++) sums[i] = wasm_i16x8_add(sums[i], wasm_i16x8_mul(value, column[i]));
            }
        }
        if (row < 2) continue;
        for (int i = 0; i < n; i += 2) {
            const v128_t bytes = wasm_i8x16_narrow_i16x8(wasm_i16x8_shr(sums[i], 6), wasm_i16x8_shr(sums[i + 1], 6));
            wasm_v128_store(out + 8 * i, wasm_i8x16_max(bytes, wasm_i8x16_const_splat(0)));
        }
        out += width;
    }
}

INLINE void convolve(const int8_t *weights, const int16_t *bias, int width, const uint8_t *in,
                     int n_gaps, uint8_t *out) {
    for (int first = 0; first < width; first += group_of(width)) {
        const int16_t *columns = (const int16_t *)(const void *)weights + first * 3 * width;
        if (group_of(width) == 32) convolve_group(columns, bias + first, width, 32, in, n_gaps, out + first);
        else convolve_group(columns, bias + first, width, 16, in, n_gaps, out + first);
    }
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

const Path WASM_PATH = {"WebAssembly SIMD", pack, BYTES_PER_WEIGHT, convolve_any, score};
#endif
