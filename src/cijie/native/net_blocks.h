/* The net over a text. Each math_*.c includes this after its own arithmetic. */

static const uint8_t NO_VALUE[BIGRAM_WIDTH];

TARGET INLINE uint32_t extend_key(uint32_t key, uint16_t id) {
    uint32_t mixed = (key + id) * 0x9E3779B1u;
    return mixed ^ (mixed >> 15);
}

/* Find the one record that could hold each key, and start fetching it. The pilots have a loop of
 * their own, so short that many of their cache misses overlap. */
TARGET INLINE void request_records(Table table, const uint32_t *keys, int n_keys,
                            const uint8_t **restrict records) {
    uint32_t pilots[BLOCK_ROOM];
    for (int i = 0; i < n_keys; i++) pilots[i] = table.pilots[keys[i] * table.n_pilots >> 32];
    for (int i = 0; i < n_keys; i++) {
        uint32_t mixed = (keys[i] ^ pilots[i] * 0x85EBCA6Bu) * 0xC2B2AE35u;
        records[i] = table.records + (mixed * table.n_records >> 32) * table.record_bytes;
        PREFETCH(records[i]);
    }
}

TARGET INLINE int holds(const uint8_t *record, uint32_t key) { return !memcmp(record, &key, KEY_BYTES); }

/* The strings of one length that may be words. They are looked up together, so that their cache
 * misses overlap and no branch depends on what is found. */
typedef struct {
    int n, starts[BLOCK_ROOM];
    uint32_t keys[BLOCK_ROOM];
    const uint8_t *records[BLOCK_ROOM];
} Candidates;

TARGET INLINE void lengthen(const Net *net, Candidates *open, const uint16_t *ids, int length,
                     Index text_end) {
    while (open->n && open->starts[open->n - 1] + length > text_end) open->n--;
    for (int i = 0, n = open->n; i < n; i++)
        open->keys[i] = extend_key(open->keys[i], ids[open->starts[i] + length - 1]);
    request_records(net->lexicon, open->keys, open->n, open->records);
}

/* Add the rows of the words among the candidates, and of all longer words that start with one. */
TARGET INLINE void add_words(const Net *net, int width, Candidates *open, const uint16_t *ids,
                      Index text_end, int16_t *sums) {
    int word_starts[BLOCK_ROOM], standings[BLOCK_ROOM];
    const int own_byte = KEY_BYTES + (net->criterion + 1) / 2;
    const int own_shift = (net->criterion + 1) % 2 * 4;
    for (int length = 2; length <= MAX_WORD_UNITS && open->n; length++) {
        int n_words = 0, n_longer = 0;
        for (int i = 0, n = open->n; i < n; i++) {
            const uint8_t *record = open->records[i];
            int found = -holds(record, open->keys[i]), shared = record[KEY_BYTES] & found;
            int standing = ((record[own_byte] & found) >> own_shift & 7) * 8 + (shared & 7);
            standing += (shared & SECOND_BANK) >> 1;
            word_starts[n_words] = open->starts[n_longer] = open->starts[i];
            standings[n_words] = standing & (net->n_banks * 64 - 1);
            open->keys[n_longer] = open->keys[i];
            n_words += standing != 0;
            n_longer += (shared & HAS_LONGER) != 0;
        }
        open->n = n_longer;
        lengthen(net, open, ids, length + 1, text_end);
        const int8_t *rows = net->lexicon_rows + (length < 5 ? length - 2 : 3) * 3 * width;
        for (int i = 0; i < n_words; i++) {
            const int8_t *row = rows + standings[i] * 4 * 3 * width;
            int16_t *gap = sums + word_starts[i] * width;
            add_row(gap, row, width);
            for (int j = 1; j < length; j++) add_row(gap + j * width, row + width, width);
            add_row(gap + length * width, row + 2 * width, width);
        }
    }
}

/* The input vectors of the gaps before ids[0] to ids[n_gaps - 1]. The text's own units run from
 * ids[text_start] to ids[text_end - 1]; the rest is padding. Each record is requested well before
 * it is read. */
TARGET INLINE void embed(const Net *net, int width, int n_taps, const uint16_t *ids, int n_gaps,
                  Index text_start, Index text_end, int16_t *restrict sums,
                  uint8_t *restrict hidden) {
    const int8_t *characters = net->characters;
    const int16_t *bias = net->input_bias;
    const int first = (int)GREATER(text_start, -MAX_WORD_UNITS);
    Candidates open;
    open.n = (int)LESSER(text_end - 1, n_gaps) - first;
    for (int i = 0, n = open.n; i < n; i++) {
        open.starts[i] = first + i;
        open.keys[i] = extend_key(extend_key(1, ids[first + i]), ids[first + i + 1]);
    }
    request_records(net->lexicon, open.keys, open.n, open.records);

    uint32_t keys[BLOCK_ROOM];
    const uint8_t *records[BLOCK_ROOM];
    for (int gap = 0; gap < n_gaps; gap++)
        keys[gap] = extend_key(extend_key(1, ids[gap - 1]), ids[gap]);
    request_records(net->bigrams, keys, n_gaps, records);

    for (int gap = 0; gap < n_gaps; gap++) {
        int16_t *sum = sums + gap * width;
        PREFETCH(records[gap] + KEY_BYTES + BIGRAM_WIDTH - 1);
        memcpy(sum, bias, width * sizeof *sum);
        for (int tap = 0; tap < n_taps; tap++) {
            size_t row = (size_t)ids[gap + tap - n_taps / 2] * n_taps + tap;
            add_row(sum, characters + row * width, width);
        }
    }
    add_words(net, width, &open, ids, text_end, sums);
    for (int gap = 0; gap < n_gaps; gap++) {
        const uint8_t *values[] = {NO_VALUE, records[gap] + KEY_BYTES};
        add_row(sums + gap * width, (const int8_t *)values[holds(records[gap], keys[gap])],
                     BIGRAM_WIDTH);
    }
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
