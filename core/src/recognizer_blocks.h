/* The recognizer's net, from characters to their scores. Each math_*.c gets this by net_blocks.h. */

#include "recognizer.h"

TARGET INLINE void add_traits(const Recognizer *recognizer, int width, const uint16_t *record, int length, int16_t *sums) {
    const uint16_t *class = recognizer->classes + record[1] * recognizer->class_size;
    if (class[0] != length) return;
    const int context = recognizer->contexts[(record - (const uint16_t *)recognizer->lexicon.records) / 2];
    for (int i = 1; i < recognizer->class_size && class[i]; i++)
        add_word(recognizer->traits + class[i] * N_ROLES * width, width, length - 1, sums);
    if (context) add_word(recognizer->traits + context * N_ROLES * width, width, length - 1, sums);
}

/* Every string is looked up, which spares the table the words' beginnings. Each loop requests what
 * the next one reads, so that the cache misses overlap. */
TARGET INLINE void embed_characters(const Recognizer *recognizer, int width, const uint32_t *points, int n,
                                    int16_t *restrict sums, uint8_t *restrict vectors) {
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
            if (records[i][0] == (keys[i] & 0xFFFF)) add_traits(recognizer, width, records[i], length, sums + i * width);
    }
    for (int i = 0; i < n * width; i++) vectors[i] = activation(sums[i]);
}

TARGET INLINE void copy_row(uint8_t *restrict to, const uint8_t *restrict from, int width) {
    for (int i = 0; i < width; i += 16) memcpy(to + i, from + i, 16);
}

/* Rows that lie a dilation apart become neighbours, in runs with zeros at their ends. */
TARGET INLINE void convolve_apart(const Recognizer *recognizer, int width, int layer, uint8_t *vectors, int n,
                                  uint8_t *in, uint8_t *out) {
    const int dilation = recognizer->dilations[layer];
    uint8_t *row = in;
    for (int first = 0; first < dilation; first++) {
        memset(row, 0, (size_t)width), row += width;
        for (int i = first; i < n; i += dilation, row += width) copy_row(row, vectors + i * width, width);
    }
    memset(row, 0, (size_t)width);
    const int8_t *weights = (int8_t *)aligned(recognizer->packed_weights) + layer * 3 * width * width * BYTES_PER_WEIGHT;
    convolve(weights, recognizer->biases + layer * width, width, in, n + dilation - 1, row = out);
    for (int first = 0; first < dilation; first++, row += width)
        for (int i = first; i < n; i += dilation, row += width) copy_row(vectors + i * width, row, width);
}

TARGET INLINE void score_places(const Recognizer *recognizer, int width, const uint8_t *bytes, int32_t *scores) {
    int16_t vector[ENTITY_MAX_WIDTH];
    for (int i = 0; i < width; i++) vector[i] = bytes[i];
    for (int type = 0; type < recognizer->n_types; type++, scores += N_PLACES) {
        const int16_t *weights = recognizer->head_weights + type * N_PLACES * width;
        int32_t a = 0, b = 0, c = 0, d = 0;
        for (int i = 0; i < width; i++) {
            a += vector[i] * weights[i], b += vector[i] * weights[width + i];
            c += vector[i] * weights[2 * width + i], d += vector[i] * weights[3 * width + i];
        }
        const int32_t sums[N_PLACES] = {a, b, c, d};
        for (int i = 0; i < N_PLACES; i++) scores[i] = sums[i] + recognizer->head_biases[type * N_PLACES + i];
    }
}

TARGET INLINE void score_at_width(const Recognizer *recognizer, int width, const uint32_t *points, int n,
                                  uint8_t *scratch, int32_t *scores) {
    uint8_t *vectors = scratch, *in = vectors + n_rows_for(n) * width, *out = in + n_rows_for(n) * width;
    embed_characters(recognizer, width, points, n, (int16_t *)in, vectors);
    for (int layer = 0; layer < recognizer->n_layers; layer++) convolve_apart(recognizer, width, layer, vectors, n, in, out);
    for (int i = 0; i < n; i++) score_places(recognizer, width, vectors + i * width, scores + i * recognizer->n_types * N_PLACES);
}

/* As in `score`, the bundled width gets a copy of its own. */
TARGET static void score_characters(const Recognizer *recognizer, const uint32_t *points, int n, uint8_t *scratch,
                                    int32_t *scores) {
    if (recognizer->width == 96) score_at_width(recognizer, 96, points, n, scratch, scores);
    else score_at_width(recognizer, recognizer->width & ~15, points, n, scratch, scores);
}
