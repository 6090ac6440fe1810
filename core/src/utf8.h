/* UTF-8, strictly: no overlong form, no surrogate, and nothing past U+10FFFF. */
#pragma once

#include "base.h"

/* Reads one character before `end`, and returns where the next one starts, or NULL. */
INLINE const char *decode_point(const char *at, const char *end, uint32_t *point) {
    const uint8_t first = (uint8_t)*at++;
    if (first < 0x80) return *point = first, at;
    const int n_more = 1 + (first >= 0xE0) + (first >= 0xF0);
    if (first < 0xC2 || first > 0xF4 || end - at < n_more) return NULL;
    uint32_t value = first & (0x3Fu >> n_more);
    for (int i = 0; i < n_more; i++, at++) {
        if ((*at & 0xC0) != 0x80) return NULL;
        value = value << 6 | (*at & 0x3F);
    }
    const int is_overlong = !(value >> (5 * n_more + 1));
    if (is_overlong || value >= N_POINTS || value - 0xD800 < 0x800) return NULL;
    return *point = value, at;
}

INLINE int encoded_size(uint32_t point) {
    return 1 + (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
}

INLINE char *encode_point(uint32_t point, char *out) {
    int n_more = encoded_size(point) - 1;
    *out++ = (char)(n_more ? 0xFF80 >> n_more | point >> 6 * n_more : point);
    while (n_more--) *out++ = (char)(0x80 | (point >> 6 * n_more & 0x3F));
    return out;
}
