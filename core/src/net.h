/* The window net. Twin: tests/reference/net.py. */
#pragma once

#include "table.h"
#include "units.h"

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define IS_X86_64
#elif defined(__aarch64__) || defined(_M_ARM64)
#define IS_ARM64
#if !defined(__clang__) || __clang_major__ >= 16 || defined(__ARM_FEATURE_DOTPROD)
#define CAN_BUILD_DOT_PRODUCT
#endif
#endif

/* MSVC lets any function use any instruction. */
#if defined(__GNUC__) || defined(__clang__)
#define USING(instructions) __attribute__((target(instructions)))
#define PRAGMA(text) _Pragma(#text)
#define UNROLL(n) PRAGMA(GCC unroll n)
#else
#define USING(instructions)
#define UNROLL(n)
#endif

enum {
    /* Gaps are scored a block at a time, so that the vectors stay in the first-level cache. */
    BLOCK_GAPS = 256,
    ROW_SLACK = 8,
    BLOCK_ROOM = BLOCK_GAPS + 2 * SLACK,
};

/* One criterion's view of a model. */
typedef struct {
    int criterion, width, n_layers, n_taps, n_banks;
    Table bigrams, lexicon;
    const int8_t *characters, *lexicon_rows, *layer_weights, *head_weights;
    const int16_t *input_bias, *layer_bias;
    int head_bias;
} Net;

struct Recognizer;

/* The nets on one set of instructions. Each math_*.c defines one, and all give the same bits. */
typedef struct {
    const char *name;
    /* Reorders one layer's weights for `score`, into so many bytes each. */
    void (*pack)(const int8_t *weights, int width, void *packed);
    int bytes_per_weight;
    /* One 3-wide layer, from n + 2 rows to n. It may touch ROW_SLACK rows past the end of each. */
    void (*convolve)(const int8_t *packed, const int16_t *bias, int width, const uint8_t *in, int n,
                     uint8_t *out);
    /* Scores the gaps before the units from `first` up to `last`, where they hold 0. */
    void (*score)(const Net *net, const Units *units, Index first, Index last, void *scratch,
                  int16_t *gaps);
    /* Gives each of so many characters a score for each type and place. */
    void (*score_characters)(const struct Recognizer *recognizer, const uint32_t *points, int n, uint8_t *scratch,
                             int32_t *scores);
} Path;

/* A `pack` for vectors of 16 channels by 4 inputs. */
void pack_by_fours(const int8_t *weights, int width, void *packed);

/* cpu.c. Lists the paths that this processor can run, the quickest last, and counts them. */
enum { MAX_PATHS = 4 };
int usable_paths(const Path **paths);

typedef struct {
    const Path *path;
    /* Holds id ^ UNKNOWN_ID, so that the pages of unknown code points are never touched. */
    uint16_t *id_of;
    void *packed_weights;
    /* Without these, every gap that the rules leave open scores 0. */
    Net *nets;
    Index n_criteria;
    size_t scratch_bytes;
} Model;

/* Checks the window net of `stored`, which must outlive the model. The model starts as all zeros,
 * and needs `free_model` even if this fails. A tagger and a ranker go the same way. */
Fault prepare_model(Model *model, const Stored *stored, const Path *path);
void free_model(Model *model);
/* Fills `id_of` from rows of a code point and its id. */
Fault read_vocabulary(Model *model, Tensor vocabulary, int64_t n_ids);

/* A tensor of layers in the order that the path reads them, from `aligned` on in a block from malloc. */
void *pack_layers(const Path *path, Tensor layers, int width);

INLINE void *aligned(void *address) { return (char *)address + (-(uintptr_t)address & 63); }

INLINE int32_t four_at(const uint8_t *bytes) {
    int32_t four;
    memcpy(&four, bytes, sizeof four);
    return four;
}

INLINE uint8_t activation(int16_t sum) {
    const int16_t capped = sum > MAX_ACTIVATION ? MAX_ACTIVATION : sum;
    return (uint8_t)(capped < 0 ? 0 : capped);
}
