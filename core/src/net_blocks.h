/* The net over a text. Each math_*.c includes this after its own arithmetic. */

static const uint8_t NO_VALUE[BIGRAM_WIDTH];

TARGET INLINE int holds(const uint8_t *record, uint32_t key) { return !memcmp(record, &key, KEY_BYTES); }

/* The strings of one length that may be words. They are looked up together, so that their cache
 * misses overlap and no branch depends on what is found. */
typedef struct {
    int n, starts[BLOCK_ROOM];
    uint32_t keys[BLOCK_ROOM];
    const uint8_t *records[BLOCK_ROOM];
} Candidates;

TARGET INLINE void add_word(const int8_t *row, int width, int length, int16_t *gap) {
    add_row(gap, row, width);
    for (int j = 1; j < length; j++) add_row(gap + j * width, row + width, width);
    add_row(gap + length * width, row + 2 * width, width);
}

/* Add the rows of the words among the candidates, and make way for those one unit longer. */
TARGET INLINE void add_words(const Net *net, int width, Candidates *open, const uint16_t *ids,
                             int length, Index text_end, int16_t *sums) {
    const Table lexicon = net->lexicon;
    const int own_byte = KEY_BYTES + (net->criterion + 1) / 2;
    const int own_shift = (net->criterion + 1) % 2 * 4, standing_bits = net->n_banks * 64 - 1;
    int word_starts[BLOCK_ROOM], standings[BLOCK_ROOM];
    size_t n_words = 0, n_longer = 0;
    for (int i = 0, n = open->n; i < n; i++) {
        const uint8_t *record = open->records[i];
        const int start = open->starts[i];
        const int found = -holds(record, open->keys[i]), shared = record[KEY_BYTES] & found;
        int standing = ((record[own_byte] & found) >> own_shift & 7) * 8 + (shared & 7);
        standing += (shared & SECOND_BANK) >> 1;
        word_starts[n_words] = open->starts[n_longer] = start;
        standings[n_words] = standing & standing_bits;
        open->keys[n_longer] = open->keys[i];
        n_words += standing != 0;
        n_longer += (shared & HAS_LONGER) != 0;
    }
    while (n_longer && open->starts[n_longer - 1] + length >= text_end) n_longer--;
    open->n = (int)n_longer;
    for (size_t i = 0; i < n_longer; i++) {
        open->keys[i] = extend_key(open->keys[i], ids[open->starts[i] + length]);
        PREFETCH(pilot_of(lexicon, open->keys[i]));
    }
    for (size_t i = 0; i < n_longer; i++) open->records[i] = request_record(lexicon, open->keys[i]);
    const int8_t *rows = net->lexicon_rows + (LESSER(length, 5) - 2) * N_ROLES * width;
    for (size_t i = 0; i < n_words; i++)
        add_word(rows + standings[i] * N_LENGTHS * N_ROLES * width, width, length,
                 sums + word_starts[i] * width);
}

/* The input vectors of the gaps before ids[0] to ids[n_gaps - 1]. The text's own units run from
 * ids[text_start] to ids[text_end - 1]; the rest is padding. Whatever may miss the cache is
 * requested a loop before it is read, with other work to do in between. */
TARGET INLINE void embed(const Net *net, int width, int n_taps, const uint16_t *ids, int n_gaps,
                         Index text_start, Index text_end, int16_t *restrict sums,
                         uint8_t *restrict hidden) {
    const Table lexicon = net->lexicon, bigrams = net->bigrams;
    const int8_t *characters = net->characters;
    const int16_t *bias = net->input_bias;
    /* Each pair of units is a candidate, and the bigram of the gap between them. */
    const int first = (int)GREATER(text_start, -MAX_WORD_UNITS), lowest = LESSER(first, -1);
    uint32_t key_room[BLOCK_ROOM], *keys = key_room + MAX_WORD_UNITS;
    for (int i = lowest; i < n_gaps; i++) keys[i] = extend_key(extend_key(1, ids[i]), ids[i + 1]);
    Candidates open;
    open.n = (int)LESSER(text_end - 1, n_gaps) - first;
    for (int i = 0, n = open.n; i < n; i++) {
        open.starts[i] = first + i;
        open.keys[i] = keys[first + i];
    }
    for (int i = lowest; i < n_gaps; i++) {
        PREFETCH(pilot_of(lexicon, keys[i]));
        PREFETCH(characters + (size_t)ids[i] * n_taps * width);
        PREFETCH(characters + (size_t)ids[i] * n_taps * width + n_taps * width - 1);
    }
    for (int i = 0, n = open.n; i < n; i++) {
        open.records[i] = request_record(lexicon, open.keys[i]);
        PREFETCH(pilot_of(bigrams, open.keys[i]));
    }

    const uint8_t *records[BLOCK_ROOM];
    for (int gap = 0; gap < n_gaps; gap++) {
        int16_t *sum = sums + gap * width;
        records[gap] = request_record(bigrams, keys[gap - 1]);
        memcpy(sum, bias, (size_t)width * sizeof *sum);
        for (int tap = 0; tap < n_taps; tap++) {
            size_t row = (size_t)ids[gap + tap - n_taps / 2] * n_taps + tap;
            add_row(sum, characters + row * width, width);
        }
    }
    add_words(net, width, &open, ids, 2, text_end, sums);
    for (int gap = 0; gap < n_gaps; gap++) {
        const uint8_t *values[] = {NO_VALUE, records[gap] + KEY_BYTES};
        add_row(sums + gap * width, (const int8_t *)values[holds(records[gap], keys[gap - 1])],
                BIGRAM_WIDTH);
    }
    for (int length = 3; length <= MAX_WORD_UNITS && open.n > 0; length++)
        add_words(net, width, &open, ids, length, text_end, sums);
    for (int i = 0; i < n_gaps * width; i++) hidden[i] = activation(sums[i]);
}

/* Score the open gaps of one text. `ids` has SLACK spaces on each side. */
TARGET INLINE void score_gaps(const Net *net, int width, int n_taps, const Units *units, Index start,
        Index end, void *scratch, int16_t *gaps) {
    const uint16_t *ids = units->ids;
    const uint32_t *offsets = units->offsets;
    const Index n_units = units->n;
    int16_t *sums = (int16_t *)scratch + SLACK * width;
    uint8_t *in = (uint8_t *)scratch + 2 * BLOCK_ROOM * width, *out = in + BLOCK_ROOM * width;
    for (Index block = start; block < end; block += BLOCK_GAPS) {
        int n_gaps = (int)LESSER(end - block, BLOCK_GAPS) + 2 * net->n_layers;
        Index first = block - net->n_layers;
        embed(net, width, n_taps, ids + first, n_gaps, -first, n_units - first, sums, in);
        for (int layer = 0; layer < net->n_layers; layer++) {
            n_gaps -= 2;
            convolve(net->layer_weights + layer * 3 * width * width * BYTES_PER_WEIGHT,
                          net->layer_bias + layer * width, width, in, n_gaps, out);
            uint8_t *spare = in;
            in = out;
            out = spare;
        }
        int32_t scores[BLOCK_ROOM];
        project(net->head_weights, width, in, n_gaps, scores);
        for (int gap = 0; gap < n_gaps; gap++) {
            int32_t score = (scores[gap] + net->head_bias) >> 2;
            scores[gap] = GREATER(-MAX_SCORE, LESSER(score, MAX_SCORE));
        }
        for (int gap = 0; gap < n_gaps; gap++) {
            int16_t *score = gaps + offsets[block + gap];
            *score |= (int16_t)(scores[gap] & -(*score == 0));
        }
    }
}

/* The bundled shape gets a copy of its own, in which the compiler unrolls every row. */
TARGET static void score(const Net *net, const Units *units, Index first, Index last, void *scratch,
                         int16_t *gaps) {
    if (net->width == 32 && net->n_taps == 4) score_gaps(net, 32, 4, units, first, last, scratch, gaps);
    else score_gaps(net, net->width & ~15, net->n_taps, units, first, last, scratch, gaps);
}

TARGET static void convolve_any(const int8_t *packed, const int16_t *bias, int width,
                                const uint8_t *in, int n, uint8_t *out) {
    convolve(packed, bias, width & ~15, in, n, out);
}

#include "recognizer_blocks.h"
