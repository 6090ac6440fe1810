/* The window net: the twin of window_reference.py. The sizes are those of window_weights.py. */

enum {
    UNKNOWN_ID = 1,
    KEY_BYTES = 4,
    BIGRAM_WIDTH = 16,
    MAX_WORD_UNITS = 8,
    N_LEXICON_ROWS = 8 * 8 * 4 * 3,
    HAS_LONGER = 8,
    MAX_WIDTH = 512,
    MAX_LAYERS = 8,
    MAX_SCORE = 32000,
    /* Gaps are scored a block at a time, so that the vectors stay in the first-level cache. */
    BLOCK_GAPS = 256,
    /* Room on each side of a block, and of a text's ids, that spares the loops their checks. */
    SLACK = MAX_LAYERS + MAX_WORD_UNITS + 8,
    BLOCK_ROOM = BLOCK_GAPS + 2 * SLACK,
};

typedef struct {
    const uint16_t *pilots;
    const uint8_t *records;
    uint64_t n_pilots, n_records, record_bytes;
} Table;

/* One criterion's view of a model. */
typedef struct {
    int criterion, width, n_layers, n_taps;
    Table bigrams, lexicon;
    const int8_t *characters, *lexicon_rows, *layer_weights, *head_weights;
    const int16_t *input_bias, *layer_bias;
    int head_bias;
} Net;

static const uint8_t NO_VALUE[BIGRAM_WIDTH];

INLINE uint32_t extend_key(uint32_t key, uint16_t id) {
    uint32_t mixed = (key + id) * 0x9E3779B1u;
    return mixed ^ (mixed >> 15);
}

INLINE const uint8_t *request_record(const Table *table, uint32_t key) {
    uint32_t pilot = table->pilots[key * table->n_pilots >> 32];
    uint32_t mixed = (key ^ pilot * 0x85EBCA6Bu) * 0xC2B2AE35u;
    const uint8_t *record = table->records + (mixed * table->n_records >> 32) * table->record_bytes;
    PREFETCH(record);
    return record;
}

INLINE int holds(const uint8_t *record, uint32_t key) { return !memcmp(record, &key, KEY_BYTES); }

INLINE void add_row(int16_t *restrict sums, const int8_t *restrict row, int width) {
    for (int i = 0; i < width; i++) sums[i] = (int16_t)(sums[i] + row[i]);
}

INLINE uint8_t activate(int16_t sum) { return (uint8_t)(sum < 0 ? 0 : sum > 127 ? 127 : sum); }

/* Add the rows of the words that start at ids[first] to ids[last - 1] and end by ids[n_units].
 * All words of one length are looked up together: their cache misses overlap, and no branch
 * depends on what is found. */
INLINE void add_words(const Net *net, int width, const uint16_t *ids, int first, int last,
                      Py_ssize_t n_units, int16_t *sums) {
    uint32_t keys[BLOCK_ROOM];
    int starts[BLOCK_ROOM], word_starts[BLOCK_ROOM], standings[BLOCK_ROOM], n_open = 0;
    const uint8_t *records[BLOCK_ROOM];
    const int own_byte = KEY_BYTES + (net->criterion + 1) / 2;
    const int own_shift = (net->criterion + 1) % 2 * 4;
    for (int start = first; start < last; start++, n_open++) {
        starts[n_open] = start;
        keys[n_open] = extend_key(1, ids[start]);
    }
    for (int length = 2; length <= MAX_WORD_UNITS && n_open; length++) {
        while (n_open && starts[n_open - 1] + length > n_units) n_open--;
        for (int i = 0; i < n_open; i++) {
            keys[i] = extend_key(keys[i], ids[starts[i] + length - 1]);
            records[i] = request_record(&net->lexicon, keys[i]);
        }
        int n_words = 0, n_longer = 0;
        for (int i = 0; i < n_open; i++) {
            int found = -holds(records[i], keys[i]), shared = records[i][KEY_BYTES] & found;
            int standing = ((records[i][own_byte] & found) >> own_shift & 7) * 8 + (shared & 7);
            word_starts[n_words] = starts[n_longer] = starts[i];
            standings[n_words] = standing;
            keys[n_longer] = keys[i];
            n_words += standing != 0;
            n_longer += (shared & HAS_LONGER) != 0;
        }
        n_open = n_longer;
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
 * ids[text_start] to ids[text_end - 1]; the rest is padding. */
INLINE void embed(const Net *net, int width, const uint16_t *ids, int n_gaps,
                  Py_ssize_t text_start, Py_ssize_t text_end, int16_t *restrict sums,
                  uint8_t *restrict hidden) {
    uint32_t keys[BLOCK_ROOM];
    const uint8_t *records[BLOCK_ROOM];
    const int n_taps = net->n_taps;
    for (int gap = 0; gap < n_gaps; gap++) {
        keys[gap] = extend_key(extend_key(1, ids[gap - 1]), ids[gap]);
        records[gap] = request_record(&net->bigrams, keys[gap]);
    }
    for (int gap = 0; gap < n_gaps; gap++) {
        int16_t *sum = sums + gap * width;
        memcpy(sum, net->input_bias, width * sizeof *sum);
        for (int tap = 0; tap < n_taps; tap++) {
            size_t row = (size_t)ids[gap + tap - n_taps / 2] * n_taps + tap;
            add_row(sum, net->characters + row * width, width);
        }
    }
    add_words(net, width, ids, (int)Py_MAX(text_start, -MAX_WORD_UNITS),
              (int)Py_MIN(text_end, n_gaps), text_end, sums);
    for (int gap = 0; gap < n_gaps; gap++) {
        const uint8_t *values[] = {NO_VALUE, records[gap] + KEY_BYTES};
        add_row(sums + gap * width, (const int8_t *)values[holds(records[gap], keys[gap])],
                BIGRAM_WIDTH);
    }
    for (int i = 0; i < n_gaps * width; i++) hidden[i] = activate(sums[i]);
}

typedef void Convolve(const int8_t *weights, const int16_t *bias, int width, const uint8_t *in,
                      int n_gaps, uint8_t *out);

/* A gap's three input vectors lie side by side, so a layer is one matrix product. */
INLINE void convolve_portable(const int8_t *weights, const int16_t *bias, int width,
                              const uint8_t *in, int n_gaps, uint8_t *out) {
    for (int gap = 0; gap < n_gaps; gap++, in += width, out += width) {
        for (int channel = 0; channel < width; channel++) {
            const int8_t *row = weights + channel * 3 * width;
            int16_t sum = bias[channel];
            for (int i = 0; i < 3 * width; i++) sum = (int16_t)(sum + in[i] * row[i]);
            out[channel] = activate(sum >> 6);
        }
    }
}

/* Score the open gaps of one text. `ids` has SLACK spaces on each side. */
INLINE void score_gaps(const Net *net, int width, Convolve convolve, const uint16_t *ids,
                       const uint32_t *offsets, Py_ssize_t n_units, void *scratch, int16_t *gaps) {
    int16_t *sums = (int16_t *)scratch + SLACK * width;
    uint8_t *in = (uint8_t *)scratch + 2 * BLOCK_ROOM * width, *out = in + BLOCK_ROOM * width;
    for (Py_ssize_t block = 1; block < n_units; block += BLOCK_GAPS) {
        int n_gaps = (int)Py_MIN(n_units - block, BLOCK_GAPS) + 2 * net->n_layers;
        Py_ssize_t first = block - net->n_layers;
        embed(net, width, ids + first, n_gaps, -first, n_units - first, sums, in);
        for (int layer = 0; layer < net->n_layers; layer++) {
            n_gaps -= 2;
            convolve(net->layer_weights + layer * 3 * width * width,
                     net->layer_bias + layer * width, width, in, n_gaps, out);
            uint8_t *spare = in;
            in = out;
            out = spare;
        }
        for (int gap = 0; gap < n_gaps; gap++) {
            int sum = net->head_bias;
            for (int i = 0; i < width; i++) sum += in[gap * width + i] * net->head_weights[i];
            int16_t *score = gaps + offsets[block + gap];
            *score = *score ? *score : (int16_t)Py_MAX(-MAX_SCORE, Py_MIN(sum >> 2, MAX_SCORE));
        }
    }
}

typedef void Scorer(const Net *net, const uint16_t *ids, const uint32_t *offsets,
                    Py_ssize_t n_units, void *scratch, int16_t *gaps);

/* The bundled width gets a copy of its own, in which the compiler unrolls every row. */
#define DEFINE_SCORER(name, convolve)                                                      \
    void name(const Net *net, const uint16_t *ids, const uint32_t *offsets,                \
              Py_ssize_t n_units, void *scratch, int16_t *gaps) {                          \
        if (net->width == 32)                                                              \
            score_gaps(net, 32, convolve, ids, offsets, n_units, scratch, gaps);           \
        else                                                                               \
            score_gaps(net, net->width & ~15, convolve, ids, offsets, n_units, scratch, gaps); \
    }

static DEFINE_SCORER(score_portable, convolve_portable)

#ifdef HAVE_AVX2
/* Reorder a layer's weights into vectors of 8 channels by 4 inputs, in the order of their use. */
static void pack_for_avx2(const int8_t *weights, int width, int8_t *packed) {
    for (int group = 0; group < width; group += 16)
        for (int input = 0; input < 3 * width; input += 4)
            for (int lane = 0; lane < 16; lane++, packed += 4) {
                /* Bits 2 and 3 trade places, which the closing horizontal add undoes. */
                int channel = group + (lane & 3) + (lane & 4) * 2 + (lane & 8) / 2;
                memcpy(packed, weights + channel * 3 * width + input, 4);
            }
}

/* Four gaps by sixteen channels at a time. Inputs are at most 127, so no product saturates. */
AVX2 static inline void convolve_avx2(const int8_t *weights, const int16_t *bias, int width,
                                      const uint8_t *in, int n_gaps, uint8_t *out) {
    for (int gap = 0; gap < n_gaps; gap += 4, in += 4 * width, out += 4 * width) {
        const __m256i *packed = (const __m256i *)weights;
        for (int group = 0; group < width; group += 16) {
            __m256i low[4] = {0}, high[4] = {0};
#pragma GCC unroll 2
            for (int input = 0; input < 3 * width; input += 4, packed += 2) {
                __m256i low_weights = _mm256_loadu_si256(packed);
                __m256i high_weights = _mm256_loadu_si256(packed + 1);
#pragma GCC unroll 4
                for (int i = 0; i < 4; i++) {
                    int32_t four;
                    memcpy(&four, in + i * width + input, 4);
                    __m256i inputs = _mm256_set1_epi32(four);
                    low[i] = _mm256_add_epi16(low[i], _mm256_maddubs_epi16(inputs, low_weights));
                    high[i] = _mm256_add_epi16(high[i], _mm256_maddubs_epi16(inputs, high_weights));
                }
            }
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++) {
                __m256i sums = _mm256_add_epi16(_mm256_hadd_epi16(low[i], high[i]),
                                                _mm256_loadu_si256((const __m256i *)(bias + group)));
                sums = _mm256_srai_epi16(sums, 6);
                __m128i bytes = _mm_packs_epi16(_mm256_castsi256_si128(sums),
                                                _mm256_extracti128_si256(sums, 1));
                _mm_storeu_si128((__m128i *)(out + i * width + group),
                                 _mm_max_epi8(bytes, _mm_setzero_si128()));
            }
        }
    }
}

AVX2 static DEFINE_SCORER(score_avx2, convolve_avx2)
#endif
