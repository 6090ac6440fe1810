#include "matching.h"

enum {
    /* A soft entry yields where the model gives these log-odds against a cut at its edge, or for a
     * cut inside it. Chosen on dev with benchmarks/dictionary.py. */
    SOFT_EDGE = 1 * SCORE_SCALE,
    SOFT_INSIDE = 1 * SCORE_SCALE,
    /* A firm entry yields only at an edge. A shorter one could only split a word, and is ignored. */
    FIRM_EDGE = 2 * SCORE_SCALE,
    MIN_FIRM_CHARACTERS = 2,
    /* For each place and dictionary, so that search tokens stay in proportion to the text. */
    MAX_INNER_ENTRIES = 4,
    BLOCK_STARTS = 256,
};

/* For each start in a block, the longest string that the filter takes for an entry. The last
 * element takes the writes that are not wanted. */
typedef struct {
    int lengths[BLOCK_STARTS + 1];
    Key keys[BLOCK_STARTS + 1];
} Leads;

/* All starts advance together, so that their cache misses overlap and no branch depends on what is
 * found. No lead reaches past points[n_points - 1]. */
static void find_leads(const Dictionary *shared, const uint32_t *points, int n_starts,
                       Index n_points, Leads *leads) {
    const Dictionary dictionary = *shared;
    int starts[BLOCK_STARTS], n_open = n_starts;
    Key keys[BLOCK_STARTS];
    for (int i = 0; i < n_starts; i++) {
        leads->lengths[i] = 0;
        starts[i] = i;
        keys[i] = dictionary.has_singles ? EMPTY_KEY : lengthened(EMPTY_KEY, points[i]);
    }
    for (int length = 2 - dictionary.has_singles; n_open && length <= MAX_ENTRY_CHARACTERS; length++) {
        while (n_open && starts[n_open - 1] + length > n_points) n_open--;
        int n_longer = 0;
        for (int i = 0; i < n_open; i++) {
            keys[i] = lengthened(keys[i], points[starts[i] + length - 1]);
            PREFETCH(dictionary.filter + scaled(keys[i], dictionary.n_filter_words));
        }
        for (int i = 0; i < n_open; i++) {
            const int start = starts[i];
            const Key key = keys[i];
            const int is_entry = may_be(&dictionary, key, IS_ENTRY);
            const int is_prefix = may_be(&dictionary, key, IS_PREFIX);
            const int place = BLOCK_STARTS + ((start - BLOCK_STARTS) & -is_entry);
            PREFETCH(dictionary.slots + (scaled(key, dictionary.n_slots) & -(size_t)is_entry));
            leads->lengths[place] = length;
            leads->keys[place] = key;
            starts[n_longer] = start;
            keys[n_longer] = key;
            n_longer += is_prefix;
        }
        n_open = n_longer;
    }
}

INLINE int is_in_run(uint32_t point) {
    const uint8_t kind = kind_of(point);
    return (kind == 'l') | (kind == 'd');
}

INLINE int can_end_entry(Text text, const int16_t *gaps, Index at) {
    if (gaps[at] == JOIN) return 0;
    return !is_in_run(text.points[at]) || !is_in_run(text.points[at - 1]) || gaps[at] == CUT;
}

static int spares_graphemes(Text text, Index at) {
    uint8_t before = kind_of(text.points[at - 1]), after = kind_of(text.points[at]);
    return !is_mark(after) && after != 'r' && before != 'z' && before != 'q';
}

INLINE int is_firm_cut(int16_t gap) { return (gap >= SOFT_INSIDE) & (gap != CUT); }

INLINE int16_t softly_cut(int16_t gap) { return gap > 0 ? gap : 1; }
INLINE int16_t softly_joined(int16_t gap) { return gap == CUT ? JOIN : gap > 0 ? -1 : gap; }

/* Make the entry's edits, unless it is soft and the model objects inside it. */
static int apply_split_entry(Text text, int16_t *gaps, int is_soft, Index start, const Cell *entry) {
    const Cell *splits = splits_of(entry);
    for (int writes = !is_soft; writes < 2; writes++)
        for (int i = 1, n_passed = 0; i < length_of(entry); i++) {
            const int is_split = n_passed < n_splits_of(entry) && splits[n_passed] == i;
            const int is_cut = is_split && spares_graphemes(text, start + i);
            int16_t *gap = gaps + start + i;
            n_passed += is_split;
            if (!writes && (is_cut ? *gap <= -SOFT_EDGE : is_firm_cut(*gap))) return 0;
            if (writes && is_soft) *gap = is_cut ? softly_cut(*gap) : softly_joined(*gap);
            if (writes && !is_soft) *gap = is_cut ? CUT : JOIN;
        }
    return 1;
}

/* Apply the longest entry that holds here, from the lead down. Returns its length, or 0. */
INLINE int apply_longest(Text text, int16_t *gaps, const Dictionary *dictionary, int strength,
                         const uint8_t *is_taken, Index start, int length, Key key) {
    const uint32_t *points = text.points + start;
    const int edge = strength == HARD ? JOIN : strength == FIRM ? -FIRM_EDGE : -SOFT_EDGE;
    const int shortest = strength == FIRM ? MIN_FIRM_CHARACTERS : 1;
    if (gaps[start] <= edge || !can_end_entry(text, gaps, start)) return 0;
    /* How long any entry can be, and one that is not split. */
    int n_free = is_taken ? 0 : length, n_unbroken = strength == SOFT ? 1 : length;
    while (n_free < length && !is_taken[start + n_free]) n_free++;
    while (n_unbroken < length && !is_firm_cut(gaps[start + n_unbroken])) n_unbroken++;
    for (; length >= shortest; key = shortened(key, points[--length])) {
        const Index end = start + length;
        if (length > n_free || gaps[end] <= edge || !can_end_entry(text, gaps, end) ||
            !may_be(dictionary, key, length > n_unbroken ? IS_SPLIT_ENTRY : IS_ENTRY))
            continue;
        const Cell *entry = find_entry(dictionary, points, length, key);
        if (!entry) continue;
        if (*entry & IS_SPLIT) {
            if (!apply_split_entry(text, gaps, strength == SOFT, start, entry)) continue;
        } else if (length > n_unbroken) {
            continue;
        } else {
            for (Index at = start + 1; at < end; at++)
                gaps[at] = strength == SOFT ? softly_joined(gaps[at]) : JOIN;
        }
        gaps[start] = strength == SOFT ? softly_cut(gaps[start]) : CUT;
        gaps[end] = strength == SOFT ? softly_cut(gaps[end]) : CUT;
        return length;
    }
    return 0;
}

INLINE int apply_layer(Text text, int16_t *gaps, const Dictionary *dictionary, int strength,
                       const uint8_t *is_taken, Spans *matches) {
    Leads leads;
    int starts[BLOCK_STARTS];
    for (Index block = 0, done = 0; block < text.length; block = GREATER(block + BLOCK_STARTS, done)) {
        const int n_starts = (int)LESSER(text.length - block, BLOCK_STARTS);
        find_leads(dictionary, text.points + block, n_starts, text.length - block, &leads);
        int n_leads = 0;
        for (int i = 0; i < n_starts; i++) {
            starts[n_leads] = i;
            n_leads += leads.lengths[i] != 0;
        }
        if (reserve_spans(matches, n_leads)) return -1;
        for (int i = 0; i < n_leads; i++) {
            const Index start = block + starts[i];
            if (start < done) continue;
            const int length = apply_longest(text, gaps, dictionary, strength, is_taken, start,
                                             leads.lengths[starts[i]], leads.keys[starts[i]]);
            if (!length) continue;
            done = start + length;
            matches->items[matches->n++] = (Span){(int32_t)start, (int32_t)done};
        }
    }
    return 0;
}

int apply_dictionaries(Text text, int16_t *gaps, const Layer *layers, Index n_layers, Spans *matches) {
    uint8_t *is_taken = NULL;
    Index n_marked = 0;
    int status = 0;
    for (const Layer *layer = layers; !status && layer < layers + n_layers; layer++) {
        if (matches->n && !is_taken && !(is_taken = calloc((size_t)text.length, 1))) return -1;
        for (; n_marked < matches->n; n_marked++) {
            Span match = matches->items[n_marked];
            memset(is_taken + match.start, 1, (size_t)(match.end - match.start));
        }
        /* The usual case gets a copy of its own, without the others' tests. */
        status = layer->strength == HARD && !is_taken
                     ? apply_layer(text, gaps, layer->dictionary, HARD, NULL, matches)
                     : apply_layer(text, gaps, layer->dictionary, layer->strength, is_taken, matches);
    }
    free(is_taken);
    return status;
}

int find_inner_entries(Text text, const int16_t *gaps, const Dictionary *dictionary, Span word,
                       Spans *found) {
    Leads leads;
    for (Index start = word.start; start < word.end; start++) {
        const uint32_t *points = text.points + start;
        const int i = (int)((start - word.start) % BLOCK_STARTS);
        const Index n_left = word.end - start;
        if (!i) find_leads(dictionary, points, (int)LESSER(n_left, BLOCK_STARTS), n_left, &leads);
        if (!leads.lengths[i] || !can_end_entry(text, gaps, start)) continue;
        Key key = leads.keys[i];
        for (int length = leads.lengths[i], n = 0; length > 1 && n < MAX_INNER_ENTRIES;
             key = shortened(key, points[--length])) {
            if (!can_end_entry(text, gaps, start + length) || !may_be(dictionary, key, IS_ENTRY))
                continue;
            const Cell *entry = find_entry(dictionary, points, length, key);
            if (!entry || *entry & IS_SPLIT) continue;
            if (add_span(found, start, start + length)) return -1;
            n++;
        }
    }
    return 0;
}

const Cell *find_tag(Text text, const Layer *layers, Index n_layers, Span word) {
    const uint32_t *points = text.points + word.start;
    const int length = word.end - word.start;
    for (Index i = 0; i < n_layers && length <= MAX_ENTRY_CHARACTERS; i++) {
        const Dictionary *dictionary = layers[i].dictionary;
        if (!dictionary->has_tags) continue;
        const Key key = key_of(points, length);
        if (!may_be(dictionary, key, IS_ENTRY)) continue;
        const Cell *entry = find_entry(dictionary, points, length, key);
        if (entry && *entry & IS_TAGGED) return tag_of(entry);
    }
    return NULL;
}
