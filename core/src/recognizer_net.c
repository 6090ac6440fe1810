/* The recognizer's net: from characters to their vectors. */

#include "recognizer.h"

/* The scratch has three parts of so many rows. The sums take up the last two. */
INLINE size_t n_rows_for(Index n) { return (size_t)n + ENTITY_MAX_DILATION + 2 * ROW_SLACK; }

size_t recognizer_scratch_bytes(const Recognizer *recognizer, Index n) {
    return 3 * n_rows_for(LESSER(n, MAX_READ)) * (size_t)recognizer->width;
}

INLINE void add_row(int16_t *restrict sums, const int8_t *restrict row, int width) {
    for (int i = 0; i < width; i++) sums[i] = (int16_t)(sums[i] + row[i]);
}

INLINE void add_trait(const Recognizer *recognizer, int trait, int length, int16_t *sums) {
    const int width = recognizer->width & ~15;
    const int8_t *rows = recognizer->traits + trait * N_ROLES * width;
    for (int at = 0; at < length; at++) add_row(sums + at * width, rows + ((at > 0) + (at == length - 1)) * width, width);
}

static void add_word(const Recognizer *recognizer, const uint16_t *record, int length, int16_t *sums) {
    const uint16_t *class = recognizer->classes + record[1] * recognizer->class_size;
    if (class[0] != length) return;
    const int context = recognizer->contexts[(record - (const uint16_t *)recognizer->lexicon.records) / 2];
    for (int i = 1; i < recognizer->class_size && class[i]; i++) add_trait(recognizer, class[i], length, sums);
    if (context) add_trait(recognizer, context, length, sums);
}

/* Every string is looked up, which spares the table the words' beginnings. Each loop requests what
 * the next one reads, so that the cache misses overlap. */
static void embed(const Recognizer *recognizer, const uint32_t *points, int n, int16_t *restrict sums,
                  uint8_t *restrict vectors) {
    const int width = recognizer->width & ~15;
    const Table lexicon = recognizer->lexicon;
    uint16_t ids[MAX_READ];
    uint32_t keys[MAX_READ];
    const uint16_t *records[MAX_READ];
    memset(sums, 0, (size_t)(n * width) * sizeof *sums);
    for (int i = 0; i < n; i++) {
        ids[i] = recognizer->blank.id_of[points[i]] ^ UNKNOWN_ID;
        keys[i] = extend_key(1, ids[i]);
        add_row(sums + i * width, recognizer->characters + ids[i] * width, width);
    }
    for (int length = 2; length <= ENTITY_MAX_WORD; length++) {
        const int n_starts = n - length + 1;
        for (int i = 0; i < n_starts; i++) {
            keys[i] = extend_key(keys[i], ids[i + length - 1]);
            PREFETCH(pilot_of(lexicon, keys[i]));
        }
        for (int i = 0; i < n_starts; i++) records[i] = (const uint16_t *)request_record(lexicon, keys[i]);
        for (int i = 0; i < n_starts; i++)
            if (records[i][0] == (keys[i] & 0xFFFF)) add_word(recognizer, records[i], length, sums + i * width);
    }
    for (int i = 0; i < n * width; i++) vectors[i] = activation(sums[i]);
}

INLINE void copy_row(uint8_t *restrict to, const uint8_t *restrict from, int width) {
    for (int i = 0; i < width; i += 16) memcpy(to + i, from + i, 16);
}

void read_characters(const Recognizer *recognizer, const uint32_t *points, int n, uint8_t *scratch) {
    const Path *path = recognizer->blank.path;
    const int width = recognizer->width;
    uint8_t *vectors = scratch, *in = vectors + n_rows_for(n) * width, *out = in + n_rows_for(n) * width;
    embed(recognizer, points, n, (int16_t *)in, vectors);
    for (int layer = 0; layer < recognizer->n_layers; layer++) {
        /* Rows that lie a dilation apart become neighbours, in runs with zeros at their ends. */
        const int dilation = recognizer->dilations[layer];
        uint8_t *row = in;
        for (int first = 0; first < dilation; first++) {
            memset(row, 0, (size_t)width), row += width;
            for (int i = first; i < n; i += dilation, row += width) copy_row(row, vectors + i * width, width);
        }
        memset(row, 0, (size_t)width);
        const int8_t *weights = (int8_t *)aligned(recognizer->packed_weights) + layer * 3 * width * width * path->bytes_per_weight;
        path->convolve(weights, recognizer->biases + layer * width, width, in, n + dilation - 1, row = out);
        for (int first = 0; first < dilation; first++, row += width)
            for (int i = first; i < n; i += dilation, row += width) copy_row(vectors + i * width, row, width);
    }
}
