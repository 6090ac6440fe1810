/* What every file of the core shares. A function that can run out of memory returns 0 or -1. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "constants.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the stored tables are little-endian"
#endif

#if defined(__GNUC__) || defined(__clang__)
#define INLINE static inline __attribute__((always_inline))
#define PREFETCH(address) __builtin_prefetch(address)
#elif defined(_M_X64)
#include <xmmintrin.h>
#define INLINE static __forceinline
#define PREFETCH(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#else
#define INLINE static inline
#define PREFETCH(address) ((void)(address))
#endif

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

/* A place in a text, or a count. */
typedef ptrdiff_t Index;

enum { N_POINTS = 0x110000, TEXT_MARGIN = 4 };

/* As malloc, for a size that may be 0, or more than a 32-bit program can count. */
INLINE void *allocate(uint64_t n_bytes) { return n_bytes < PTRDIFF_MAX ? malloc((size_t)n_bytes + 1) : NULL; }

/* Code points below N_POINTS, with TEXT_MARGIN spaces on each side that spare the loops their checks. */
typedef struct {
    const uint32_t *points;
    Index length;
} Text;

typedef struct {
    int32_t start, end;
} Span;

/* A list that grows. It starts as all zeros, and its owner frees `items`. */
typedef struct {
    Span *items;
    Index n, room;
} Spans;

int reserve_spans(Spans *spans, Index n_more);

INLINE int add_span(Spans *spans, Index start, Index end) {
    if (spans->n == spans->room && reserve_spans(spans, 1)) return -1;
    spans->items[spans->n++] = (Span){(int32_t)start, (int32_t)end};
    return 0;
}

/* The letters that tests/reference/kinds.py explains. */
extern const char UNICODE_VERSION[];
extern const uint8_t KIND_PAGE_OF[], KIND_PAGES[][256], FAMILY_PAGE_OF[], FAMILY_PAGES[][256];

INLINE uint8_t kind_of(uint32_t point) { return KIND_PAGES[KIND_PAGE_OF[point >> 8]][point & 255]; }

INLINE uint8_t family_of(uint32_t point) {
    return FAMILY_PAGES[FAMILY_PAGE_OF[point >> 8]][point & 255];
}

int has_radicals(Text text);

/* Replace each radical by its ideograph. */
void read_radicals(uint32_t *points, Index length);

INLINE int is_mark(uint8_t kind) { return (kind == 'm') | (kind == 'z') | (kind == 'k'); }

INLINE int is_ruled(int16_t gap) { return (gap == CUT) | (gap == JOIN); }
