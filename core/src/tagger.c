#include "tagger.h"

enum {
    BLOCK_WORDS = 96,
    WORD_ROOM = BLOCK_WORDS + 2 * (TAGGER_MAX_LAYERS + 1) + 2 * ROW_SLACK,
};

typedef struct {
    uint32_t key;
    int kind;
    const uint16_t *record;
    /* Of its four characters, its shape and the word itself. */
    const int8_t *rows[6];
} Spelling;

INLINE uint16_t id_of(const Tagger *tagger, uint32_t point) {
    return point < TAGGER_POINTS ? tagger->ids[point] : TAGGER_SYMBOL;
}

INLINE const int8_t *character_row(const Tagger *tagger, int place, uint32_t point) {
    const uint16_t id = id_of(tagger, point);
    const Index row = place * tagger->n_characters + (id < tagger->n_characters ? id : tagger->kinds[id]);
    PREFETCH(tagger->characters + row * tagger->width);
    return tagger->characters + row * tagger->width;
}

INLINE void spell(const Tagger *tagger, const uint32_t *points, Index length, Spelling *spelling) {
    uint32_t key = 1;
    int kind = 0;
    for (Index i = 0; i < length; i++) {
        const uint16_t id = id_of(tagger, points[i]);
        key = extend_key(key, id);
        kind = GREATER(kind, tagger->kinds[id]);
    }
    PREFETCH(pilot_of(tagger->lexicon, key));
    const Index step = length > 1, shape = kind * TAGGER_LENGTHS + LESSER(length, TAGGER_LENGTHS) - 1;
    spelling->key = key;
    spelling->kind = kind;
    spelling->rows[0] = character_row(tagger, 0, points[0]);
    spelling->rows[1] = character_row(tagger, 1, points[length - 1]);
    spelling->rows[2] = character_row(tagger, 2, points[step]);
    spelling->rows[3] = character_row(tagger, 2, points[length - 1 - step]);
    spelling->rows[4] = tagger->shapes + shape * tagger->width;
}

/* Each loop requests what the next one reads, so that the cache misses overlap. */
static void embed(const Tagger *tagger, Spelling *spellings, int n, uint8_t *restrict vectors) {
    const int width = tagger->width & ~15;
    for (Spelling *s = spellings; s < spellings + n; s++)
        s->record = (const uint16_t *)request_record(tagger->lexicon, s->key);
    for (Spelling *s = spellings; s < spellings + n; s++) {
        s->rows[5] = tagger->words + (s->record[0] == (s->key & 0xFFFF)) * s->record[1] * width;
        PREFETCH(s->rows[5]);
    }
    for (const Spelling *s = spellings; s < spellings + n; s++, vectors += width) {
        const int8_t *a = s->rows[0], *b = s->rows[1], *c = s->rows[2], *d = s->rows[3],
                     *e = s->rows[4], *f = s->rows[5];
        for (int i = 0; i < width; i++) {
            const int16_t sum = (int16_t)(a[i] + b[i] + c[i] + d[i] + e[i] + f[i]);
            const int16_t capped = LESSER(sum, 127);
            vectors[i] = (uint8_t)GREATER(capped, 0);
        }
    }
}

/* The first allowed tag with the highest score. Each rank holds a score and, below it, the tag. */
INLINE uint8_t best_tag(const uint8_t *scores, const uint8_t *allowed, int width) {
    int16_t best = 0;
    for (int16_t i = 0; i < width; i++) {
        const int16_t rank = (int16_t)((scores[i] * 128 + 255 - i) * allowed[i]);
        best = GREATER(best, rank);
    }
    return (uint8_t)(127 - best % 128);
}

static void tag_line(const Tagger *tagger, int tagset, Text text, const Span *words, Index n_words,
                     uint8_t *scratch, uint8_t *tags) {
    static const uint32_t edge = ' ';
    const int width = tagger->width & ~15, reach = tagger->n_shared + 1;
    const int8_t *packed = aligned(tagger->packed_weights);
    const Index layer_bytes = 3 * width * width * tagger->path->bytes_per_weight;
    const uint8_t *allowed = tagger->allowed + tagset * TAGGER_KINDS * width;
    for (Index first = 0; first < n_words; first += BLOCK_WORDS) {
        Spelling spellings[WORD_ROOM];
        uint8_t *in = scratch, *out = scratch + WORD_ROOM * width;
        int n = (int)LESSER(n_words - first, BLOCK_WORDS) + 2 * reach;
        for (Index i = 0, at = first - reach; i < n; i++, at++) {
            if (at < 0 || at >= n_words) spell(tagger, &edge, 1, spellings + i);
            else spell(tagger, text.points + words[at].start, words[at].end - words[at].start, spellings + i);
        }
        embed(tagger, spellings, n, in);
        for (int step = 0; step < reach; step++) {
            const int layer = step < tagger->n_shared ? step : step + tagset;
            n -= 2;
            tagger->path->convolve(packed + layer * layer_bytes, tagger->biases + layer * width,
                                   width, in, n, out);
            uint8_t *spare = in;
            in = out;
            out = spare;
        }
        for (int i = 0; i < n; i++)
            tags[first + i] = best_tag(in + i * width, allowed + spellings[reach + i].kind * width, width);
    }
}

INLINE int breaks_line(Text text, Index start, Index end) {
    while (start < end && text.points[start] != '\n') start++;
    return start < end;
}

int tag_words(const Tagger *tagger, int tagset, Text text, const Span *words, Index n_words,
              uint8_t *tags) {
    void *scratch = malloc(2 * WORD_ROOM * (size_t)tagger->width + 64);
    if (!scratch) return -1;
    for (Index first = 0, end = 1; end <= n_words; end++)
        if (end == n_words || breaks_line(text, words[end - 1].end, words[end].start)) {
            tag_line(tagger, tagset, text, words + first, end - first, aligned(scratch), tags + first);
            first = end;
        }
    free(scratch);
    return 0;
}
